-- A smallest problem for each known issue, named by its id. With --strict each fails on the
-- versions that docs/known-issues.md names. Some need a particular kernel, so run them all with
--     qbench --batch=inputs/regressions.lua --mode=check --isa=all --threads=1,7
-- A problem marked AVX-512 or AMX fails only on a CPU with that feature, and the tests expect it to
-- fail only there.
provokes_known_issues()
require "known.inner_product_regressions"
require "known.matmul_regressions"
require "known.convolution_regressions"
require "known.binary_regressions"
require "known.pooling_regressions"
require "known.f16_regressions"
require "known.normalization_regressions"

sum {
    name = "sum-view-overruns-scratchpad", dims = "2x8", sdt = "s8:s8", ddt = "s8", dtag = "ab",
    views = "::400000x8@300000x0",
}
sum { name = "sum-dst-inherits-offset", dims = 1, views = "2@1" }

eltwise { name = "eltwise-s32-wraps", dims = 1024, dir = "FWD_I", dt = "s32", alg = "relu" }
eltwise {
    name = "eltwise-int-dirty-padding", dims = "1x3x1", dir = "FWD_I", dt = "s8", tag = "aBc16b",
    alg = "linear", alpha = 2, beta = 1,
}
eltwise {
    name = "eltwise-u8-negative-clip", -- AVX-512
    dims = 1, dt = "u8", alg = "clip", alpha = -3, beta = -2,
}
eltwise { name = "gelu-erf-overflows", dims = 1024, alg = "gelu_erf" } -- AVX-512
-- This needs a CPU with AVX-512 but without AVX-NE-CONVERT.
eltwise { name = "eltwise-avx2-illegal-instruction", dims = 1, dt = "bf16", impl = "jit:avx2" }
eltwise {
    name = "eltwise-older-kernel-misreads", -- AMX
    dims = 64, dt = each { "f16", "f8_e4m3" }, impl = "jit:avx.",
}
eltwise { name = "soft-relu-overflows", dims = 1024, alg = "soft_relu", alpha = 5 }
eltwise { name = "elu-backward-tiny-src", dims = 1024, dir = "BWD_D", alg = "elu", alpha = 0.5 }
eltwise { name = "swish-backward-nan", dims = 1024, dir = "BWD_D", alg = "swish", alpha = 2 }
eltwise { name = "gelu-tanh-backward-nan", dims = 1024, dir = "BWD_D", alg = "gelu_tanh" }
eltwise { name = "mish-backward-large-src", dims = 1024, dir = "BWD_D", alg = "mish" }
eltwise { name = "eltwise-ref-five-dims", dims = "1x1x1x1x2x2", attr_post_ops = "add:f32" }
eltwise { name = "eltwise-ref-block-order", dims = "2x9", tag = "Ba8b", alg = "linear", beta = 1 }
eltwise { name = "eltwise-ref-one-dim", dims = 2, attr_post_ops = "add:f32" }
eltwise { name = "eltwise-sum-ignored", dims = "2x2", attr_post_ops = "sum" }

-- Transposing by tiles needs AVX2. The second problem is cut into tiles with 7 threads, but not
-- with 1.
local transposed = { dims = "8x8", stag = "ab", dtag = "ba" }
quantize {
    name = "reorder-tile-drops-zero-points",
    transposed, sdt = "u8", attr_zero_points = "src:common:1",
}
quantize {
    name = "reorder-tile-drops-zero-points", dims = "3x64x8", sdt = "u8", ddt = "s8", stag = "cba",
    dtag = "bac", attr_zero_points = "dst:common:1",
}
quantize { name = "reorder-tile-rounds-s32", transposed, sdt = "s32", ddt = "s32" }
quantize {
    name = "reorder-scatter-drops-zero-points",
    dims = 4, ddt = "u8", strides = ":2", attr_zero_points = "dst:common:1",
}
quantize {
    name = "reorder-copy-tail-without-padding",
    dims = "3x1", stag = "aB3b", dtag = "aB3b", ddt = "s8",
}
quantize { name = "reorder-copy-ignores-strides", dims = "2x2", ddt = "s8", strides = "3x1:3x1" }
quantize {
    name = "reorder-copy-ignores-gaps", dims = "2x8x1", stag = "aBc8b", dtag = "aBc8b",
    views = "2x16x1@0x0x0:2x16x1@0x0x0",
}
quantize {
    name = "reorder-copy-f8-small-tiles", -- AMX
    dims = "1x8x1", stag = "aBc8b", dtag = "aBc8b", ddt = "f8_e5m2",
}
quantize {
    name = "reorder-scatter-zeroes-tail", dims = 12, sdt = "s8", stag = "A16a", strides = ":2",
    attr_zero_points = "src:common:-1", attr_post_ops = "sum",
}
quantize { name = "reorder-long-run-lost", dims = "9x2223", strides = ":8892x4" }
quantize { name = "reorder-long-run-divides-by-zero", dims = 20001, strides = ":4" }
quantize {
    name = "reorder-transpose-ignores-step", -- AVX-512
    dims = "250x251", stag = "ba", strides = ":502x2",
}
quantize {
    name = "reorder-many-blocks-smash-stack",
    dims = "1x1x1x1x1x1x1x1x1x1", dtag = "ABCdefghij2a2b2c",
}

quantize {
    name = "reorder-first-zero-point",
    dims = 4, sdt = "u8", attr_zero_points = "src:per_dim_0",
}
quantize {
    name = "reorder-first-zero-point",
    dims = 4, ddt = "u8", attr_zero_points = "dst:per_dim_0",
}
quantize {
    name = "reorder-zero-points-refused-late",
    dims = 2, sdt = "u8", attr_zero_points = "src:per_dim_0",
}
quantize {
    name = "reorder-sum-skips-dst-scale",
    dims = 4, attr_scales = "dst:common:2", attr_post_ops = "sum:0.5",
}
quantize { name = "reorder-sum-zero-point-ignored", dims = 1, attr_post_ops = "sum:1:1" }
quantize { name = "reorder-scale-mask-gap", dims = "2x2x2x2", attr_scales = "src:11" }
quantize {
    name = "reorder-scale-mask-overread",
    dims = "2x2x3x1", dtag = "abCd4c", attr_scales = "src:5",
}
quantize { name = "reorder-dst-scale-mask-gap", dims = "3x2x2", attr_scales = "dst:5" }
quantize { name = "reorder-narrow-scale-as-f32", dims = 2, attr_scales = "src:common:0.5:bf16" }
quantize {
    name = "reorder-empty-parameters-read",
    dims = 0, ddt = "s8", attr_zero_points = "dst:per_dim_0",
}
quantize { name = "reorder-empty-divides-by-zero", dims = "0x2", dtag = "ba" }

quantize { name = "reorder-s32-wraps", dims = each { 4, 256 }, ddt = "s32" }
sum { name = "reorder-s32-wraps", dims = 256, sdt = "s32", ddt = "s32" }
quantize {
    name = "reorder-scalar-rounds-s32",
    dims = 16, sdt = "s32", ddt = "s32", runtime_dim_mask = 1,
}
quantize {
    name = "reorder-s32-zero-point-wraps", dims = 255, sdt = "s32", ddt = "s32",
    attr_zero_points = "src:common:7",
}
quantize {
    name = "reorder-bf16-to-int8-wraps", -- AVX-512
    dims = "15x17", sdt = "bf16", ddt = "s8", dtag = "ba",
}
quantize {
    name = "reorder-f8-sum-misread", -- AMX
    dims = each { 1, 4 }, ddt = "f8_e4m3", attr_post_ops = "sum",
}
-- This needs --isa=sse41.
quantize { name = "reorder-sse41-unaligned-sum", dims = 9, ddt = "s32", attr_post_ops = "sum" }

quantize {
    name = "reorder-4-bit-drops-attributes",
    dims = 16, ddt = "u4", attr_scales = "src:common:2",
}
quantize { name = "reorder-4-bit-pairs", dims = "4x4x1", sdt = "s4", stag = "bac" }
quantize { name = "reorder-4-bit-fills-gaps", dims = "2x2", ddt = "u4", views = ":2x4@0x0" }
quantize { name = "reorder-4-bit-view-offset", dims = 2, sdt = "u4", views = "8@2" }
sum { name = "reorder-4-bit-view-offset", dims = 2, sdt = "f4_e2m1", views = ":4@1" }
quantize {
    name = "reorder-4-bit-odd-offset", -- AVX-512
    dims = "1x16", sdt = "u4", dtag = "BA16a16b", views = "1x18@0x1",
}
quantize { name = "reorder-writes-nothing", dims = 16, sdt = "s8", ddt = each { "s4", "e8m0" } }
quantize { name = "reorder-f4-huge-gives-4", dims = 6, ddt = "f4_e2m1" }
quantize { name = "reorder-f4-odd-count", dims = 3, ddt = "f4_e2m1" }
quantize {
    name = "reorder-4-bit-zero-points-refused", dims = "2x3", sdt = "s8",
    attr_zero_points = "src:per_dim_01:u4",
}
-- This needs --isa=sse41.
quantize { name = "reorder-writes-only-a-tail", dims = 3, sdt = "s8", ddt = "u4" }

local compensated = { ddt = "s8", oflag = "zp_comp:1" }
quantize {
    name = "reorder-compensation-loses-zero-point", compensated, dims = "1x3x3",
    attr_zero_points = "dst:common:1",
}
quantize {
    name = "reorder-scatter-drops-compensation",
    compensated, dims = "2x4", strides = ":9x1",
}
quantize {
    name = "reorder-compensation-order",
    dims = "2x2", ddt = "s8", dtag = "ba", oflag = "zp_comp:3",
}
quantize {
    name = "reorder-compensation-order",
    dims = "17x1", ddt = "s8", stag = "Ab16a", strides = ":1x2", oflag = "zp_comp:3",
}
quantize {
    name = "reorder-compensation-order",
    dims = "1x32", ddt = "s8", stag = "aB16b", strides = ":2x1", oflag = "zp_comp:3",
}
-- Two defects at once: the entry for the scales must cope with elements of the compensation.
quantize {
    name = "reorder-scale-mask-gap",
    dims = "2x2x1x2", ddt = "s8", dtag = "bacd", oflag = "zp_comp:3", attr_scales = "src:11",
}
quantize {
    name = "reorder-empty-compensation-underrun",
    dims = "0x1", ddt = "s8", dtag = "BA16a64b4a", oflag = "s8s8_comp:2",
}
quantize { name = "reorder-tile-drops-compensation", compensated, dims = "8x8", stag = "ba" }

softmax {
    name = "softmax-transposed-operand", dims = "2x2", stag = "ba",
    attr_post_ops = "add:f32:per_oc",
}
softmax {
    name = "softmax-comparison-loses-tail", dims = "1x9", attr_post_ops = "gt:f32:per_tensor",
}
softmax { name = "softmax-view-offset-ignored", dims = "1x2", views = "2x2@1x0:2x2@1x0" }
softmax { name = "softmax-scale-ignored", dims = "1x2", attr_scales = "src:common:2" }

softmax { name = "softmax-sse41-padding-unwritten", dims = "1x3x1", stag = "aBc4b" }
quantize {
    name = "reorder-padding-beyond-six-dims", dims = "1x1x1x1x1x1x2", ddt = "bf16",
    dtag = "aBcdefg16b",
}
