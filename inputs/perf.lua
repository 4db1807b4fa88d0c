-- Layers of real models, for timing. Each runs on oneDNN 2.6 and 3.x, on any ISA.
local bert = require "shapes.bert"
local resnet = require "shapes.resnet50"

required_since "2.3"

sum { name = "resnet50 residual", dims = each(resnet.residuals) }
sum {
    name = "resnet50 residual", dims = each { resnet.residuals[1], resnet.residuals[4] },
    sdt = "u8:s8", ddt = "s8", scales = { 0.4, 0.7 }, stag = "nhwc", dtag = "nhwc",
}
sum {
    name = "bert residual", dims = bert.hidden,
    each { { sdt = "f32:f32" }, { sdt = "bf16:bf16", ddt = "bf16" } },
}
sum { name = "bert gradients", dims = bert.weights[1], sdt = "f32:f32:f32:f32", scales = 0.25 }

eltwise { name = "resnet50 stem", dims = resnet.stem, dir = each { "FWD_D", "BWD_D" } }
eltwise { name = "resnet50 block", dims = each(resnet.bottlenecks), dir = "FWD_I", tag = "nhwc" }
eltwise { name = "resnet50 block", dims = resnet.residuals[2], dir = "FWD_I", dt = "s8" }
eltwise { name = "bert gelu", dims = bert.intermediate, alg = each { "gelu_erf", "gelu_tanh" } }
eltwise { name = "bert gelu", dims = bert.intermediate, alg = "gelu_erf", dir = "BWD_D" }
eltwise { name = "bert attention", dims = bert.attention_scores, alg = "exp" }
eltwise { name = "bert pooler", dims = "32x768", alg = "tanh" }

quantize {
    name = "resnet50 image", dims = resnet.image,
    ddt = "u8", dtag = "nhwc", attr_scales = "dst:common:0.02",
}
quantize { name = "resnet50 layout", dims = resnet.residuals[2], dtag = each { "nhwc", "nChw16c" } }
quantize {
    name = "resnet50 filter", dims = resnet.filters[4], ddt = "s8", attr_scales = "dst:per_dim_0",
}
quantize {
    name = "bert activations", dims = bert.intermediate,
    each {
        { ddt = "s8", attr_scales = "dst:common:0.05" },
        { sdt = "s8", attr_scales = "src:common:0.05" },
        { sdt = "s32", ddt = "u8", attr_scales = "src:common:0.001" },
        { ddt = "bf16" },
    },
}
quantize { name = "bert weights", dims = bert.weights[1], dtag = "ba" }

softmax {
    name = "bert attention", dims = bert.attention_scores, axis = 3,
    dir = each { "FWD_I", "BWD_D" },
}

local precisions = each {
    { dt = "f32" },
    { dt = "u8:s8:s8", attr_scales = "src:common:0.05+wei:per_oc+dst:common:0.25" },
}
inner_product {
    name = "resnet50 classifier", dims = resnet.classifier, mb = each { 1, 32 }, precisions,
}
inner_product { name = "bert projection", dims = bert.projection, precisions }
inner_product {
    name = "bert expansion", dims = bert.expansion, attr_post_ops = "gelu_erf", precisions,
}
inner_product { name = "bert projection", dims = bert.projection, dir = each { "BWD_D", "BWD_WB" } }

local convolution_precisions = each {
    { dt = "f32" },
    { dt = "u8:s8:u8", attr_scales = "src:common:0.05+wei:per_oc+dst:common:0.25" },
}
convolution {
    name = "resnet50", dims = each(resnet.convolutions), dir = "FWD_I", bia_dt = "f32",
    attr_post_ops = "relu", convolution_precisions,
}
convolution {
    name = "resnet50", dims = resnet.convolutions[4], mb = 8, dir = each { "BWD_D", "BWD_W" },
}
-- MobileNetV2: two depthwise layers, an expansion and a projection.
convolution {
    name = "mobilenet", dir = "FWD_I", bia_dt = "f32", attr_post_ops = "clip:0:6",
    dims = each {
        "g96mb1ic96oc96ih112kh3sh2ph1", "g144mb1ic144oc144ih56kh3ph1", "mb1ic16oc96ih112kh1",
        "mb1ic960oc160ih7kh1",
    },
    convolution_precisions,
}

matmul {
    name = "bert feed-forward", dims = each { "128x768:768x3072", "128x3072:3072x768" },
    bia_dt = "f32", precisions,
}
matmul { name = "bert attention", dims = "1x12x128x64:1x12x64x128", wtag = "abdc" }
matmul { name = "bert attention", dims = "1x12x128x128:1x12x128x64" }
-- A Llama decoder of a billion parameters, on a prompt of 128 tokens and on the next token. Its
-- weights are stored transposed, as PyTorch has them.
for _, tokens in ipairs { 128, 1 } do
    matmul {
        name = "llama", stag = "ab", wtag = "ba", dtag = "ab",
        dims = each { tokens .. "x2048:2048x8192", tokens .. "x8192:8192x2048" },
    }
end
