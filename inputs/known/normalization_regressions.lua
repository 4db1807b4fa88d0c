-- A smallest problem for each known issue of normalization.lua. It is a part of regressions.lua.
provokes_known_issues()
required_since("3.11", "^group-norm") -- 2.x has no such primitive.

layer_norm { name = "lnorm-rms-backward-subtracts-mean", dims = "1x4", dir = "BWD_D", flags = "M" }
layer_norm { name = "lnorm-dst-layout-ignored", dims = "2x2", tag = "ab:ba" }
layer_norm { name = "lnorm-gaps-ignored", dims = "2x2", strides = "3x1:3x1" }
layer_norm {
    name = "lnorm-permuted-operand",
    dims = "2x2x2", tag = "bac", attr_post_ops = "add:f32:per_dim_0",
}
layer_norm {
    name = "lnorm-permuted-channel-operand",
    dims = "2x2x2", tag = "bac", attr_post_ops = "add:f32:per_oc",
}
layer_norm { name = "lnorm-sum-ignored", dims = "1x2", attr_post_ops = "sum" }
layer_norm { name = "lnorm-ref-padding-unwritten", dims = "1x2x2", tag = "aBc16b" }
layer_norm {
    name = "norm-comparison-overreads-operand", -- AVX-512
    dims = "1x2", attr_post_ops = "ge:f32:per_oc",
}

batch_norm {
    name = "bnorm-fused-relu-leaks",
    dims = "mb2ic8ih1", dir = "FWD_I", tag = "aBx8b", flags = "R", attr_post_ops = "relu:0.5",
}

group_norm { name = "gnorm-no-image-has-width", dims = "g1mb1ic2" }
group_norm { name = "gnorm-no-image-has-width", dims = "g1mb1ic2", dir = "BWD_DW", flags = "H" }
group_norm { name = "gnorm-backward-by-channel", dims = "g1mb1ic2iw2", dir = "BWD_D" }
