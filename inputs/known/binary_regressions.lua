-- The problems of regressions.lua for binary operations, concat, prelu and the select post-op.
provokes_known_issues()

local by_channel = { attr_post_ops = "add:f32:per_oc" }
binary {
    name = "binary-permuted-writes-nothing", dims = "2x2x1x2:1x1x1x1", stag = "acbd", alg = "mul",
}
binary { name = "binary-one-pixel-operand", dims = "2x2x1x1:2x2x1x1", by_channel }
binary { name = "binary-inner-batch-operand", dims = "1x2x2:1x2x2", stag = "bac", by_channel }
binary { name = "binary-permuted-operand", dims = "1x2x2x2:1x2x2x2", stag = "adbc", by_channel }
binary {
    name = "binary-column-operand-by-channel", dims = "1x2x2:1x2x2", stag = "acb",
    attr_post_ops = "add:f32:per_dim_2",
}
binary { name = "binary-alike-inputs-transposed", dims = "1x2x1x2:1x2x1x2", stag = "acbd:abcd" }
binary {
    name = "binary-first-gather-lost", dims = "1x2x16:1x2x16", sdt = "u8:f32", ddt = "u8",
    stag = "abc:acb",
}
binary {
    name = "binary-int8-dst-layout-ignored", dims = "2x2:2x2", sdt = "s8", ddt = "s8", dtag = "ba",
}
binary {
    name = "binary-int8-lacks-tail-kernel", dims = "1x3x1:1x3x1", ddt = "s8", stag = "aBc8b",
    attr_post_ops = "relu",
}
binary {
    name = "binary-int8-dirty-padding", dims = "1x3x1:1x3x1", sdt = "s8", ddt = "s8",
    stag = "aBc8b", alg = "div",
}
-- This needs --isa=avx2. On AVX-512, blocks of 8 have the defect.
binary { name = "binary-block-unlike-vector", dims = "1x3x2:1x3x2", stag = "aBc16b", alg = "lt" }
binary {
    name = "binary-comparison-not-built", -- AVX-512
    dims = "1x2x2:1x2x2", attr_post_ops = "gt:f32:per_oc",
}
binary {
    name = "binary-comparison-overreads-operand", -- AVX-512
    dims = "2:2", attr_post_ops = "gt:f32:per_tensor",
}
-- This needs --isa=avx2.
binary {
    name = "binary-comparison-saturates-at-1", dims = "64:64", ddt = "u8",
    attr_post_ops = "gt:f32:per_tensor",
}

binary { name = "select-negative-condition", dims = "16:16", attr_post_ops = "select:f32" }
binary {
    name = "select-condition-layout", dims = "1x3x5:1x3x5", stag = "acb",
    attr_post_ops = "select:f32",
}
layer_norm {
    name = "select-condition-restarts", dims = "2x16", dir = "FWD_I", num_threads = 2,
    attr_post_ops = "select:f32:per_oc",
}
softmax { name = "select-softmax-operand", dims = "2x19", attr_post_ops = "select:f32:per_tensor" }

concat { name = "concat-empty-lacks-buffer", dims = "0x1x1:0x1x1", dtag = "aBc16b" }
concat {
    name = "reorder-bf16-to-int8-wraps", -- AVX-512
    dims = "15x17:15x17", sdt = "bf16", ddt = "s8", dtag = "ab",
}
concat {
    name = "reorder-tile-rounds-s32", dims = "8x8:8x8", axis = 0, sdt = "s32", ddt = "s32",
    dtag = "ba",
}
concat { name = "reorder-empty-divides-by-zero", dims = "0x2", dtag = "ba" }
concat { name = "reorder-s32-wraps", dims = "256:256", axis = 0, ddt = "s32", dtag = "a" }

prelu { name = "prelu-backward-by-row-unwritten", dims = "1x1x2x2:1x1x2x1", dir = "BWD_DW" }
prelu { name = "prelu-permuted-channel", dims = "1x2x2x8:1x2x1x1", stag = "adbc:any" }
prelu { name = "prelu-tail-without-padding", dims = "1x1x3:1x1x3", stag = "aBc4b:any" }
prelu { name = "prelu-empty-sum-unwritten", dims = "0x2:1x2", dir = "BWD_DW" }
prelu { name = "prelu-empty-divides-by-zero", dims = "2x0:1x0", dir = "BWD_DW" }
