-- The shapes of ResNet-50 on one 224x224 image. Set `mb`, where the driver has it, for a larger
-- batch.
return {
    image = "1x3x224x224",
    stem = "1x64x112x112",
    -- The tensors that each stage's skip connections add.
    residuals = { "1x256x56x56", "1x512x28x28", "1x1024x14x14", "1x2048x7x7" },
    -- The activations inside each stage's blocks.
    bottlenecks = { "1x64x56x56", "1x128x28x28", "1x256x14x14", "1x512x7x7" },
    -- The weights of the stem, and of each stage's 3x3 convolution.
    filters = { "64x3x7x7", "64x64x3x3", "128x128x3x3", "256x256x3x3", "512x512x3x3" },
    -- The convolutions that take most of its time: the stem, the 3x3 of each stage, and three 1x1.
    convolutions = {
        "mb1ic3oc64ih224kh7sh2ph3", "mb1ic64oc64ih56kh3ph1", "mb1ic128oc128ih28kh3ph1",
        "mb1ic256oc256ih14kh3ph1", "mb1ic512oc512ih7kh3ph1", "mb1ic64oc256ih56kh1",
        "mb1ic256oc1024ih14kh1", "mb1ic1024oc256ih14kh1",
    },
    classifier = "mb1ic2048oc1000",
}
