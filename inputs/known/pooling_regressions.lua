-- A smallest problem for each known issue of pooling.lua, resampling.lua and reduction.lua. It is a
-- part of regressions.lua.
provokes_known_issues()

local integers = { dir = "FWD_I", tag = "axb", alg = "avg_p" }

pooling {
    name = "pooling-max-starts-in-dst-range",
    dims = "mb1ic1iw8kw1", dir = "FWD_I", dt = "f32:u8", attr_post_ops = "abs",
}
-- This needs --isa=avx2.
pooling { name = "pooling-int8-reads-before-src", dims = "mb2ic16iw1kw1", integers, dt = "s8" }
pooling {
    name = "pooling-int-post-op-wraps",
    dims = "mb1ic32iw2kw1", integers, dt = "u8", attr_post_ops = "exp",
}
pooling {
    name = "pooling-comparison-loses-divisor",
    dims = "mb1ic64iw9kw2", integers, dt = "s8", attr_post_ops = "ge:f32:per_oc",
}
pooling {
    name = "pooling-comparison-overread", -- AVX-512
    dims = "mb1ic3iw2kw1", dir = "FWD_I", tag = "axb", attr_post_ops = "ge:f32:per_oc",
}
pooling {
    name = "pooling-plain-operand-as-blocked", -- AVX-512
    dims = "mb1ic4ih2kh1", attr_post_ops = "add:f32:per_tensor:abx",
}
pooling {
    name = "pooling-operand-layout-ignored",
    dims = "mb1ic2iw2kw1", tag = "axb", attr_post_ops = "add:f32:per_tensor:abx",
}
pooling {
    name = "pooling-bf16-many-taps", -- AVX-512
    dims = "mb1ic16iw256kw256", dir = "BWD_D", dt = "bf16", tag = "axb",
}
pooling {
    name = "pooling-bf16-narrow-gradient", -- AVX-512
    dims = "mb1ic16iw9kw3", dir = "BWD_D", dt = "bf16", tag = "axb",
}
pooling {
    name = "pooling-comparison-not-built", -- AVX-512
    dims = "mb1ic3iw2kw1", tag = "aBx16b", attr_post_ops = "ge:f32:per_oc",
}
-- These two need --isa=sse41.
pooling {
    name = "pooling-sse41-unaligned-average", dims = "mb1ic4iw2kw1", tag = "axb", alg = "avg_p",
}
pooling {
    name = "pooling-sse41-eltwise-tail", dims = "mb1ic3iw2kw1", tag = "axb", attr_post_ops = "relu",
}

resampling { name = "resampling-one-pixel-layout", dims = "mb1ic16iw1ow2" }
resampling {
    name = "resampling-one-pixel-operand", dims = "mb1ic2iw2ow1", attr_post_ops = "add:f32:per_oc",
}
-- This needs a CPU with less than 64 MiB of its last cache for each core.
resampling {
    name = "resampling-unaligned-stream", dims = "mb1ic64ih1oh512", tag = "axb", num_threads = 1,
}
resampling {
    name = "resampling-zero-sum-takes-scale", dims = "mb1ic1iw1ow1", attr_post_ops = "sum:0+sum",
}
resampling {
    name = "resampling-8-blocks-not-built", -- AVX-512
    dims = "mb1ic8iw1ow2", tag = "aBx8b", alg = "linear", attr_post_ops = "le:s8",
}
resampling {
    name = "resampling-comparison-not-built", -- AVX-512
    dims = "mb1ic1iw1ow1", attr_post_ops = "le:f32",
}
resampling { name = "resampling-dirty-padding", dims = "mb1ic3iw1ow2", tag = "aBx4b" }
resampling {
    name = "resampling-operand-position",
    dims = "mb1ic2iw2ow2", tag = "axb", attr_post_ops = "add:f32:per_tensor",
}
resampling {
    name = "resampling-ref-sum-reads-byte",
    dims = "mb1ic2iw2ow2", tag = "abx:axb", attr_post_ops = "sum",
}

reduction {
    name = "reduction-inner-batch-operand",
    dims = "1x2x2x2:1x2x2x1", dtag = "bacd", attr_post_ops = "add:f32:per_oc",
}
