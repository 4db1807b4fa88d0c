-- The conformance set for matmul: dst = post-ops(scales * src . weights + bias) / scale.
local edges = require "shapes.edges"
local llama = require "shapes.llama"

provokes_known_issues()
required_since "2.3"
required_since("2.6", [[(add|sub|mul|div|min|max):|fpmath|sum:[^:+]*:|s8:bf16|bia-dt=bf16]])
required_since("3.11", [[prelu|tf32|acc-mode|deterministic|:true|host_scalar|wei:per_tensor]])
required_since("3.11", [[src:per_tensor|dim_1\+wei:per_oc|add:f32:12| 0x3x]])
not_required [[--dt=(b?f16|f8)]] -- These need a CPU that has the type.

local function product(m, k, n) return ("%dx%d:%dx%d"):format(m, k, k, n) end

local scaled = "src:common:0.3+wei:per_oc+dst:common:0.5"
local f32, bf16 = { dt = "f32" }, { dt = "bf16" }
local to_s32, to_s8 = { dt = "s8:s8:s32" }, { dt = "u8:s8:s8", attr_scales = scaled }
local to_f32 = { dt = "u8:s8:f32", attr_scales = "src:common:0.25+wei:per_oc" }
local kernels = each { f32, bf16, to_s32, to_s8 }
local biased = { bia_dt = "f32" }

-- Left to choose, the library packs the weights. Otherwise its kernels copy them as they go.
local plain = { stag = "abx", wtag = "abx", dtag = "abx" }
local transposed = { stag = "ab", wtag = "ba", dtag = "ab" }
local layouts = each { {}, plain }
local layout = edges.in_turn { {}, plain, transposed }

-- No size is a multiple of the vector length.
local odd, batched = "13x71:71x37", "3x13x35:3x35x19"

-- Each of K and N takes every remainder modulo 16, and M takes every value up to 16.
for i, k in ipairs(edges.tails(16)) do
    local dims = product(i * 5 % 16 + 1, k, i * 7 % 16 + 16 * (i % 5) + 1)
    matmul { name = "tails", dims = dims, kernels, layout(), biased }
end
matmul {
    name = "tiny", each { f32, to_s32 }, layouts,
    dims = each { "1x1:1x1", "1x3:3x2", "7x1:1x19" },
}
matmul {
    name = "vectors", dims = each { "1x67:67x131", "1x1031:1031x263", "131x67:67x1" },
    each { f32, bf16, to_f32 }, each { {}, plain, transposed },
}
-- These have enough rows and terms to get infinities and NaNs too.
matmul {
    name = "blocks", kernels, layouts,
    dims = each { "32x64:64x64", "64x256:256x128", "65x257:257x129", "263x67:67x19" },
}
matmul { name = "blocks", dims = "3x35:35x1031", kernels }
matmul {
    name = "long reduction", each { kernels, plain },
    dims = each { "3x1025:1025x17", "17x9001:9001x5", "2x65539:65539x3" },
}

matmul {
    name = "ranks", each { f32, bf16, to_s8 },
    dims = each {
        batched, "2x3x17x67:2x3x67x19", "2x3x2x5x7:2x3x2x7x11", "2x1x3x2x5x7:2x1x3x2x7x3",
    },
}
matmul { name = "ranks", dims = "2x1x2x1x1x2x1x1x1x3x5x7:2x1x2x1x1x2x1x1x1x3x7x4" }
matmul {
    name = "broadcast", each { f32, bf16, to_s32 }, layouts,
    dims = each {
        "5x13x67:1x67x19", "1x13x35:5x35x19", "2x3x7x35:1x3x35x19", "2x3x7x35:2x1x35x19",
        "2x1x7x35:1x3x35x19", "3x2x7x35:1x1x35x19", "7x1x35:1x35x19",
    },
}

matmul {
    name = "layouts", dims = each { odd, "67x131:131x71" }, each { f32, bf16, to_s32 },
    dtag = "ab", each { { stag = "ab", wtag = "ba" }, { stag = "ba", wtag = each { "ab", "ba" } } },
}
matmul {
    name = "layouts", dims = "3x13x64:3x64x19", each { f32, to_s32 },
    each {
        { stag = "acb" }, { wtag = "acb" }, { stag = "bac", wtag = "bac" }, { dtag = "bac" },
    },
}
-- Attention leaves the heads where the projections put them.
matmul {
    name = "layouts", dims = "2x3x17x64:2x3x64x19", each { f32, bf16, to_f32 },
    each { { stag = "acbd", wtag = "adbc", dtag = "abcd" }, { wtag = "acbd", dtag = "acbd" } },
}
matmul {
    name = "strides", each { f32, to_s8 },
    each {
        { dims = "13x64:64x37", strides = each { "80x1", ":48x1", ":1x80" } },
        { dims = odd, strides = "::48x1", attr_post_ops = each { "", "sum:0.5+relu" } },
        { dims = "3x13x64:3x64x19", strides = "1000x72x1:1400x20x1:300x21x1" },
    },
}

matmul {
    name = "run-time dims", plain, each { f32, bf16, to_f32 },
    each {
        { dims = "67x71:71x83", runtime_dims_masks = each { "1:0", "0:2", "2:1", "3:3" }, biased },
        { dims = batched, runtime_dims_masks = each { "1:1", "7:7" } },
        { dims = odd, runtime_dims_masks = "3:3", attr_post_ops = "sum:0.5+relu" },
    },
}

matmul {
    name = "bias", biased, each { f32, to_s32 },
    each {
        { dims = odd, bia_mask = each { 0, 1, 3 } },
        { dims = batched, bia_mask = each { 1, 2, 4, 5, 6, 7 } },
    },
}
matmul {
    name = "bias", dims = odd,
    each {
        { each { to_s32, to_s8 }, bia_dt = each { "bf16", "s32", "s8", "u8" } },
        { dt = each { "bf16", "bf16:bf16:f32" }, bia_dt = "bf16" },
    },
}

-- Without a scale an 8-bit dst mostly saturates, and a scale of one half makes rounding ties.
matmul {
    name = "int8", dims = "19x67:67x71",
    dt = { each { "u8", "s8" }, "s8", each { "f32", "s32", "s8", "u8" } },
    each { {}, { attr_scales = "src:common:0.5" }, { attr_scales = scaled, biased } },
}
matmul {
    name = "types", dims = "35x71:71x37", layouts,
    dt = each {
        "bf16:bf16:f32", "u8:s8:bf16", "f16", "f16:f16:f32", "f8_e5m2", "f8_e4m3",
        "f8_e4m3:f8_e4m3:f32", "f8_e5m2:f8_e4m3:f32",
    },
}

matmul {
    name = "scales", dims = odd, dt = each { "f32", "bf16", "u8:s8:f32", "s8:s8:u8" },
    attr_scales = each {
        "src:common:0.003", "wei:common:0.007", "wei:per_oc", "dst:common:300",
        "src:common:-0.02+wei:common:0.3+dst:common:0.7",
    },
}
matmul {
    name = "scales", dims = odd, dt = each { "f32", "u8:s8:f32" },
    attr_scales = "src:host_scalar:0.3+wei:host_scalar:0.7+dst:host_scalar:3",
}
matmul {
    name = "per channel", layouts, each { to_s8, { to_f32, attr_post_ops = "mul:f32:per_oc" } },
    dims = each { "3x35:35x17", "3x35:35x263", "3x35:35x1031", batched },
}
matmul {
    name = "zero points", dims = each { "19x67:67x71", batched }, layouts,
    dt = each { "u8:s8:s32", "s8:s8:f32" },
    attr_zero_points = each {
        "src:common:100", "wei:common:-3", "dst:common:7",
        "src:common:5+wei:common:2+dst:common:-9",
    },
}
matmul {
    name = "zero points", dims = odd, to_s8, biased,
    attr_zero_points = each {
        "src:common:128+dst:common:-5", "src:per_dim_1", "dst:per_dim_1",
        "src:per_dim_1+wei:per_oc",
        "src:host_scalar:3+wei:host_scalar:-2+dst:host_scalar:5",
    },
}
-- The corrections for these zero points are beyond 2^24.
matmul {
    name = "zero points", dims = "17x4096:4096x33", dt = "u8:s8:s32",
    attr_zero_points = each { "wei:common:100", "src:common:128+wei:common:-100" },
}
-- Dynamic quantization gives each token, or each group of its values, a scale.
matmul {
    name = "groups", dims = "5x128:128x48", dt = each { "s8:s8:f32", "u8:s4:f32" },
    each {
        { attr_scales = each { "src:per_ocic:f32:1x128+wei:per_oc", "wei:per_ocic:bf16:32x1" } },
        { attr_scales = "wei:per_oc", attr_zero_points = "wei:per_ocic:s8:32x1" },
        {
            attr_scales = "src:per_ocic:f16:1x32+wei:per_ocic:f16:64x1",
            attr_zero_points = "wei:per_ocic:s8:64x1",
        },
    },
}

-- Weight decompression. The math mode must say that it applies to integers.
local compressed = each {
    { dt = { "f32", each { "s8", "u8", "s4", "u4" }, "f32" }, attr_fpmath = "strict:true" },
    { dt = { "bf16", each { "s8", "u4" }, "bf16" }, attr_fpmath = "bf16:true" },
}
matmul {
    name = "decompression", dims = "5x192:192x80", compressed, wtag = each { "any", "ab", "ba" },
    each {
        { attr_scales = "wei:per_oc", attr_zero_points = "wei:common:3" },
        { attr_scales = "wei:per_ocic:f32:32x1", attr_zero_points = "wei:per_ocic:s8:32x1" },
    },
}
matmul {
    name = "decompression", dims = "35x256:256x38", compressed,
    each {
        {}, { attr_scales = "wei:common:0.3" }, { attr_zero_points = "wei:per_oc:s8" },
        { attr_scales = "wei:per_ocic:bf16:128x1", biased, attr_post_ops = "swish:1" },
    },
}
matmul {
    name = "scales beside groups", dims = "4x64:64x64", dt = "f32:s8:f32", wtag = "ab",
    attr_fpmath = "strict:true",
    attr_scales = each {
        "src:common:2+wei:per_ocic:f32:32x1", "wei:per_ocic:f32:32x1+dst:common:2",
    },
}

local function with_post_ops(name, types, chains)
    matmul { name = name, dims = odd, types, attr_post_ops = each(chains) }
end
with_post_ops("eltwise", each { f32, to_f32 }, {
    "relu", "relu:-0.25", "tanh", "logistic", "gelu_erf", "gelu_tanh", "swish:1.702",
    "clip:-1.5:6", "linear:-0.3:1.7",
})
with_post_ops("eltwise", each { bf16, to_s8 }, { "relu", "gelu_tanh" })
with_post_ops("sum", each { kernels, plain }, {
    "sum", "sum:-0.3", "sum:0.5+relu", "relu:0.25+sum:2",
})
with_post_ops("sum", { dt = "u8:s8:u8", attr_scales = scaled }, { "sum:0.5:128", "sum:1:0:s8" })
matmul {
    name = "sum", dims = each { "1x2051:2051x246", "246x2051:2051x1" }, each { plain, transposed },
    attr_post_ops = "sum", attr_scratchpad = "user",
}
with_post_ops("binary", each { f32, to_f32 }, {
    "add:f32", "sub:f32:per_oc", "mul:f32:per_dim_0", "div:f32:per_tensor", "min:s8:per_oc",
    "max:u8:per_tensor", "prelu:per_oc",
})
-- Attention masks are shared by heads, by rows or by both.
matmul {
    name = "binary", dims = "2x3x17x32:2x3x32x19", each { f32, bf16, to_f32 }, plain,
    attr_post_ops = { { "add", "f32", each { 2, 8, 9, 12, 13, 15 } } },
}
-- No two neighbouring post-ops commute, so a wrong order or a dropped step shows.
matmul {
    name = "chains", dims = each { odd, "67x1031:1031x131" }, each { f32, bf16, to_s8 }, biased,
    attr_post_ops = each {
        "sum:0.5+relu:0.25+add:f32:per_tensor+mul:f32:per_oc", "mul:f32:per_oc+linear:2:-3+abs",
    },
}

-- The error that a math mode permits grows with K, so a short sum tests the mode most tightly.
matmul {
    name = "modes", dims = each { "19x3:3x37", "19x263:263x37" },
    attr_fpmath = each { "bf16", "f16", "tf32", "any" },
}
matmul {
    name = "modes", dims = "19x263:263x37",
    each {
        { attr_acc_mode = each { "relaxed", "any" }, each { f32, bf16, to_s32 } },
        { attr_scratchpad = "user", kernels, layouts },
        { attr_deterministic = true },
    },
}

local gemm = { api = "gemm", dtag = "ab" }
local gemm_types = each { "f32", "bf16:bf16:f32", "u8:s8:s32", "s8:s8:s32" }
matmul {
    name = "gemm", gemm, dims = "35x71:71x37", dt = gemm_types,
    stag = each { "ab", "ba" }, wtag = each { "ab", "ba" },
}
matmul {
    name = "gemm", api = "gemm", dt = gemm_types,
    each {
        { dims = odd, strides = each { "80x1:48x1:40x1", "1x16:1x80:48x1" } },
        { dims = odd, plain, attr_post_ops = each { "sum", "sum:-2" } },
        { dims = "263x515:515x131", transposed },
    },
}
matmul {
    name = "gemm", gemm, dims = each { odd, "1x263:263x67", "67x263:263x1" }, stag = "ab",
    wtag = each { "ab", "ba" }, attr_scales = "src:common:0.3",
    attr_post_ops = each { "", "sum:-0.7" },
}
matmul {
    name = "gemm", api = "gemm", dims = odd, plain, dt = each { "u8:s8:s32", "s8:s8:s32" },
    attr_zero_points = each { "dst:common:7", "src:common:5+wei:common:-3+dst:common:7" },
}

matmul {
    name = "empty", plain,
    each {
        { dims = each { "0x19:19x5", "3x19:19x0", "0x3x19:1x19x5", "3x0:0x5" } },
        { dims = "0x19:19x5", runtime_dims_masks = "3:3", each { f32, to_s32 } },
    },
}

matmul { name = "bert", dims = "64x768:768x768", each { f32, bf16, to_s8 }, biased }
matmul { name = "bert", dims = "12x128x64:12x64x128", wtag = "acb", each { f32, to_f32 } }

-- The weights of a language model are beyond 32 MiB even in int8.
matmul {
    name = "llm",
    each {
        { dims = llama.projection(1), transposed },
        { dims = llama.expansion(1), to_f32 },
        { dims = each { llama.scores(1, 259), llama.values(1, 259) }, each { f32, bf16 } },
        {
            dims = "1x4096:4096x512", dt = "f32:u4:f32", attr_fpmath = "strict:true",
            attr_scales = "wei:per_ocic:f32:128x1", attr_zero_points = "wei:per_ocic:u4:128x1",
        },
    },
}
matmul { name = "beyond 32 MiB", dims = each { "4100x5:5x2051", "2051x4100:4100x5" } }
matmul {
    name = "threads", num_threads = each { 3, 7 }, kernels, layouts,
    dims = each { "2x1031:1031x5", "67x259:259x131", "5x19x35:1x35x37" },
}
matmul {
    name = "shared weights", num_threads = 2, stag = "abx", dtag = "abx",
    dims = each { "6x1x100x20:1x1x20x9", "1x6x100x20:1x1x20x9", "6x100x1x20:1x1x20x9" },
}
matmul {
    name = "stress", stress = true,
    each {
        { dims = "1x5:5x3", num_threads = 1 },
        { dims = "67x259:259x131", kernels },
        { dims = batched, plain, each { f32, to_s8 }, attr_post_ops = "sum:0.5+relu" },
    },
}
