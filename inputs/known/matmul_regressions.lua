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
