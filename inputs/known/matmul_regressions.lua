-- A smallest problem for each known issue of matmul.lua. It is a part of regressions.lua.
provokes_known_issues()

matmul {
    name = "matmul-row-sum-overruns-buffer", -- The guard page of a user's scratchpad always tells.
    dims = "1x1025:1025x246", wtag = "ba", attr_post_ops = "sum", attr_scratchpad = "user",
}
matmul {
    name = "matmul-src-scale-dropped",
    dims = "1x64:64x2", dt = "f32:s8:f32", wtag = "ab", attr_fpmath = "strict:true",
    attr_scales = "src:common:2+wei:per_ocic:f32:32x1",
}
matmul { name = "matmul-merged-batches-row-stride", dims = "6x1x100x2:1x1x2x9" }
matmul { name = "matmul-empty-sum-unwritten", dims = "2x0:0x3", stag = "ab", wtag = "ab" }
matmul { name = "matmul-empty-divides-by-zero", dims = "0x1:1x1", attr_post_ops = "relu" }
matmul {
    name = "matmul-repeated-post-op-parameters",
    dims = "1x1:1x1", attr_post_ops = "linear:2+linear:3",
}
matmul {
    name = "matmul-first-dst-scale",
    dims = "1x1:1x8", attr_scales = "dst:per_oc", impl = each { "gemm:", "ref" },
}
matmul {
    name = "matmul-first-batch-scale",
    dims = "2x1x1:2x1x2", dt = "u8:s8:f32", attr_scales = "wei:5", impl = "gemm:",
}
matmul {
    name = "matmul-interleaved-dst-operand",
    dims = "1x2x2x1:1x2x1x2", dtag = "acbd", attr_post_ops = "add:f32:8",
}
-- This needs a CPU without AVX-512.
matmul {
    name = "matmul-zero-points-instruction",
    dims = "1x1:1x2", dt = "f32:s8:f32", wtag = "ab", attr_fpmath = "strict:true",
    attr_zero_points = "wei:per_oc",
}
matmul {
    name = "matmul-amx-stale-weights-padding", -- AMX
    dims = "19x67:67x33", dt = "s8:s8:f32", wtag = "ab", attr_scratchpad = "user", num_threads = 2,
}
matmul {
    name = "matmul-amx-shared-matrix-operand", -- AMX
    dims = "2x2x17x32:2x2x32x2", dt = "u8:s8:f32", attr_post_ops = "add:f32:12",
}
