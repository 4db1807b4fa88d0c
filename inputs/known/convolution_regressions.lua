-- A smallest problem for each known issue of convolution.lua and deconvolution.lua. It is a part of
-- regressions.lua.
provokes_known_issues()

local plain = { stag = "abx", dtag = "abx" }
local channels_last = { stag = "axb", dtag = "axb" }

-- These need --isa=sse41.
convolution {
    name = "conv-sse41-unaligned-add", attr_post_ops = "sum",
    dims = each { "mb1ic3oc8iw2kw2", "mb1ic8oc8iw2kw1", "g16mb1ic16oc16ih3kh3" },
}
convolution {
    name = "conv-padded-columns-lack-kernel", dims = "mb1ic64oc1ih1kh1iw1ow2kw3pw0", channels_last,
    num_threads = 2,
}
convolution {
    name = "conv-depthwise-operand-tail", dims = "g2mb1ic2oc2ih3kh2", dt = "u8:s8:f32",
    attr_post_ops = "add:f32:per_oc",
}
convolution {
    name = "conv-gemm-operand-position", dims = "mb1ic2oc2iw2kw1", channels_last, wtag = "cba",
    attr_post_ops = "add:f32:per_tensor",
}
convolution {
    name = "conv-gemm-int8-channels-first", dims = "mb1ic1oc2iw2kw1", dt = "u8:s8:f32", plain,
}
deconvolution {
    name = "conv-gemm-int8-channels-first", dims = "mb1ic2oc1iw2kw1", dt = "u8:s8:f32", plain,
}
convolution {
    name = "conv-amx-one-strided-column", -- AMX
    dims = "mb1ic16oc16ih9kh3iw5kw3sw3", dt = "u8:s8:f32", num_threads = 1,
}
convolution {
    name = "conv-amx-zero-point-3d-edges", -- AMX
    dims = "mb1ic17oc19id2kd2ih1kh1iw3kw3pw1", dt = "u8:s8:s32", attr_zero_points = "src:common:1",
}
convolution {
    name = "conv-winograd-unaligned-store", -- AVX-512
    dims = "mb1ic16oc16ih3kh3", dir = "BWD_W", alg = "wino",
}

deconvolution { name = "deconv-empty-divides-by-zero", dims = "mb0ic1oc1iw1kw2", dt = "u8:s8:f32" }
deconvolution {
    name = "deconv-int8-rows-without-taps", dims = "mb1ic1oc1ih2kh1sh2iw1kw1", dt = "u8:s8:f32",
}
deconvolution {
    name = "deconv-first-zero-point-twice", dims = "mb1ic2oc1iw1kw1", dt = "u8:s8:f32",
    attr_zero_points = "src:per_dim_1",
}
deconvolution {
    name = "deconv-compensation-row-overflows", -- AVX-512
    dims = "mb1ic16oc16iw3kw7sw4pw3", dt = "u8:s8:f32", attr_zero_points = "src:common:1",
    attr_scratchpad = "user",
}
deconvolution {
    name = "deconv-holes-get-stale-correction", -- AVX-512
    dims = "mb1ic16oc16ih9kh1sh2", dt = "s8:s8:f32", attr_scratchpad = "user",
}
