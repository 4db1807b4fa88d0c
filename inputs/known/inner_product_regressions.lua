-- The inner product's part of regressions.lua: a smallest problem for each of its known issues.
provokes_known_issues()

inner_product {
    name = "ip-weights-spatial-order",
    dims = "mb1ic2iw2oc2", dir = "FWD_I", dt = "u8:s8:s32",
}
inner_product {
    name = "ip-view-offset-ignored",
    dims = "mb1ic2oc1", dir = "FWD_I", stag = "ab", wtag = "ab", views = "2x2@1x0",
}
inner_product {
    name = "ip-view-offset-ignored",
    dims = "mb1ic1ih1iw1oc1", dir = "BWD_D", wtag = "aBcd16b", views = "::2x1@1x0",
}
inner_product {
    name = "ip-blocked-weights-offset-ignored", -- AVX-512
    dims = "mb1ic16oc16", wtag = "AB16b16a", views = ":32x16@16x0",
}
-- These three need several threads.
inner_product {
    name = "ip-one-block-long-reduction", -- AVX-512
    dims = "mb1ic1oc2050", dir = "BWD_D", dt = "bf16",
}
inner_product {
    name = "ip-one-block-long-reduction", -- AVX-512
    dims = "mb1ic1oc1088", dir = "BWD_D",
}
inner_product {
    name = "ip-view-overruns-accumulator", -- AVX-512
    dims = "mb1ic128oc4096", dir = "BWD_D", views = "400000x128@390000x0", impl = "brgemm_bwd_d",
}
inner_product {
    name = "ip-view-overruns-accumulator", -- so narrow that even two threads share the reduction
    dims = "mb1ic16oc4096", dir = "BWD_D", views = "400000x16@390000x0", impl = "brgemm_bwd_d",
}
inner_product {
    name = "ip-gemm-takes-unlike-layouts",
    dims = "mb2ic2iw2oc2", stag = "bac", wtag = "bac",
}
inner_product {
    name = "ip-gemm-transposed-diff-src",
    dims = "mb1ic2oc2", dir = "BWD_D", stag = "ba", impl = "x64:gemm",
}
inner_product {
    name = "ip-gemm-transposed-src-backward",
    dims = "mb1ic2oc1", dir = "BWD_W", stag = "ba", wtag = "ab", impl = "x64:gemm",
}
inner_product {
    name = "ip-int8-transposed-src",
    dims = "mb2ic1iw2oc2", dt = "s8:s8:s32", stag = "cab", wtag = "cab",
}
inner_product {
    name = "ip-s8-one-output-saturates", -- AVX-512
    dims = "mb19ic35oc1", dt = "s8:s8:s32", impl = "x64:gemm",
}
inner_product {
    name = "ip-diff-bias-type-unchecked", -- AVX-512
    dims = "mb1ic1oc1", dir = "BWD_W", bia_dt = "s32",
}
inner_product {
    name = "ip-repeated-post-op-parameters",
    dims = "mb1ic1oc1", attr_post_ops = "linear:2+linear:3",
}
inner_product {
    name = "ip-repeated-sum-parameters", -- AVX-512
    dims = "mb1ic1oc2", attr_post_ops = "sum+sum:2",
}
inner_product {
    name = "ip-sum-zero-point-ignored",
    dims = "mb1ic1oc1", attr_post_ops = "sum:1:1",
}
inner_product {
    name = "ip-f16-operand-unchecked",
    dims = "mb1ic1oc1", attr_post_ops = "add:f16", impl = "x64:gemm",
}
inner_product {
    name = "ip-operand-padding-ignored",
    dims = "mb2ic1oc3", attr_post_ops = "add:f32:per_oc:AB8b16a2b",
}
-- These two need AVX-512 without its bf16 instructions.
inner_product { name = "ip-dst-bf16-instruction", dims = "mb1ic1oc1", dt = "f32:bf16:bf16" }
inner_product {
    name = "ip-diff-bias-bf16-instruction",
    dims = "mb1ic1oc1", dir = "BWD_W", bia_dt = "bf16",
}
inner_product {
    name = "ip-prelu-takes-earlier-mask",
    dims = "mb4ic1oc4", attr_post_ops = "prelu:per_oc+linear:-1+prelu:per_dim_0",
}
inner_product {
    name = "ip-int8-dst-type-unchecked", -- AVX-512
    dims = "mb2ic4oc16", dt = "s8:s8:u4",
}
inner_product {
    name = "ip-diff-bias-f16-overrun", -- AVX-512
    dims = "mb1ic1oc1", dir = "BWD_W", bia_dt = "f16", impl = "brgemm_bwd_w:avx2",
}
inner_product {
    name = "ip-sum-float-type-unchecked",
    dims = "mb2ic3oc5", dt = "s8", attr_post_ops = "sum:2:0:f8_e4m3",
}
inner_product {
    name = "ip-operand-order-ignored", -- AVX-512
    dims = "mb2ic1oc2", dt = "bf16", attr_post_ops = "add:f32:per_tensor:ba", impl = "x64:gemm",
}
inner_product {
    name = "gelu-erf-overflows", -- AVX-512
    dims = "mb24ic2oc8", dt = "s8", attr_post_ops = "exp_dst+gelu_erf+linear",
}
inner_product {
    name = "gelu-erf-overflows", -- AVX-512
    dims = "mb8ic2iw4oc15", wtag = "abx", attr_post_ops = "exp_dst+gelu_erf", impl = "x64:gemm",
}
inner_product {
    name = "ip-amx-fpmath-divides-by-zero", -- AMX
    dims = "mb2ic17oc1", attr_fpmath = "bf16", impl = "ref",
}
inner_product {
    name = "ip-vnni-operand-tail", -- AMX
    dims = "mb1ic1oc2", dt = "s8", attr_post_ops = "add:f32:per_oc", impl = "brgemm:avx2_vnni",
}
inner_product {
    name = "ip-e4m3-operand-not-built", -- AMX
    dims = "mb1ic1oc1", dt = "f16", attr_post_ops = "add:f8_e4m3",
}
inner_product {
    name = "ip-amx-f8-operand", -- AMX
    dims = "mb2ic1oc1", dt = "s8", attr_post_ops = "add:f8_e5m2",
}
inner_product {
    name = "ip-amx-diff-weights-dirty-padding", -- AMX
    dims = "mb2ic33oc1", dir = "BWD_W", dt = "bf16", attr_scratchpad = "user", impl = "brgemm_bwd",
}
inner_product {
    name = "ip-view-overruns-accumulator",
    dims = "mb2ic1iw2oc80", dt = "s8", views = "::400002x80@400000x0", impl = "brgemm:avx10",
}
