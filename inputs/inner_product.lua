-- The conformance set for inner product: dst = post-ops(scales * src . weights + bias) / scale, and
-- its backward passes.
local bert = require "shapes.bert"
local edges = require "shapes.edges"
local resnet = require "shapes.resnet50"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "(add|sub|mul|div|min|max|eq|ne|lt|le|gt|ge):")
required_since("2.6", "fpmath|strides=:?80|sum:[^:+]*:")
required_since("3.11", [[prelu|hardsigmoid|tf32|acc-mode|deterministic|sum:\S*:[su]8]])
required_since("3.0", [[dst:common.*(\+[^+]+){31}]]) -- On 2.x, a dst scale takes a post-op.
not_required [[(dt=|add:)\S*f16]] -- These need a CPU that has the type.
not_required "zero-points" -- No release runs these.
not_required "views" -- 3.x gets these wrong, and may mend that by declining them.

local scaled = "src:common:0.3+wei:per_oc+dst:common:0.5"
local f32, bf16 = { dt = "f32" }, { dt = "bf16" }
local to_s32, to_s8 = { dt = "s8:s8:s32" }, { dt = "u8:s8:s8", attr_scales = scaled }
local to_f32 = { dt = "u8:s8:f32", attr_scales = "src:common:0.25+wei:per_oc" }
local kernels = each { f32, bf16, to_s32, to_s8 }
local backward = each { "BWD_D", "BWD_WB" }

-- Left to choose, the library uses blocked layouts and its own kernels. Plain layouts go to a GEMM.
local plain = { stag = "abx", wtag = "abx", dtag = "ab" }
local layouts = each { {}, plain }

-- No size is a multiple of the vector length.
local odd = "mb13ic71oc37"

-- Each of ic and oc takes every remainder modulo 16, and mb takes every value up to 16.
for i, ic in ipairs(edges.tails(16)) do
    local dims = { mb = i * 5 % 16 + 1, ic = ic, oc = i * 7 % 16 + 16 * (i % 5) + 1 }
    inner_product {
        name = "tails", dims = dims,
        each { kernels, { plain, each { f32, to_f32 } }, { dir = backward } },
    }
end
inner_product {
    name = "tiny", each { f32, to_s32, { dir = backward } },
    dims = each { "mb1ic1oc1", "mb1ic3oc2", "mb7ic1oc19", "mb19ic35oc1", "mb1ic67oc131" },
}
inner_product {
    name = "blocks", each { kernels, { dir = backward } },
    dims = each {
        "mb16ic64oc64", "mb64ic256oc128", "mb65ic257oc129", "mb263ic35oc19", "mb3ic35oc1031",
        "mb1031ic19oc71",
    },
}

inner_product {
    name = "long reduction",
    dims = each { "mb3ic1025oc17", "mb2ic4099oc19", "mb17ic9001oc5", "mb1ic65539oc3" },
    each { kernels, { dt = "u8:s8:s32" }, plain },
}
inner_product { name = "sums near 2^24", dims = "mb2ic262147oc3", dir = "FWD_I", dt = "u8:s8:s32" }
inner_product {
    name = "long reduction", dt = each { "f32", "bf16" },
    each {
        { dims = "mb5ic19oc4099", dir = "BWD_D" },
        { dims = each { "mb4099ic19oc5", "mb70001ic2oc3" }, dir = "BWD_WB" },
    },
}

inner_product {
    name = "spatial",
    dims = each {
        "mb3ic19iw5oc21", "mb5ic17ih3iw2oc33", "mb2ic5id2ih3iw4oc19", "mb2ic32ih7iw7oc16",
    },
    each {
        kernels, { dir = backward },
        { each { plain, { stag = "axb", wtag = "axb" } }, each { f32, to_s32 } },
    },
}
inner_product {
    name = "layouts", dims = "mb5ic19ih3iw2oc21",
    each {
        { stag = "aBx8b", wtag = "aBx8b", dir = each { "FWD_B", backward } },
        { stag = "aBx16b", wtag = each { "aBx16b", "any" } },
        { stag = "axb", wtag = each { "xba", "abx" }, each { f32, to_s32 } },
    },
}
inner_product {
    name = "layouts", dims = odd, each { f32, to_s32, { dir = backward } },
    each { { plain }, { stag = "ab", wtag = "ba", dtag = "ab" }, { stag = "ba" }, { dtag = "ba" } },
}

-- Without a scale an 8-bit dst mostly saturates, and a scale of one half makes rounding ties.
inner_product {
    name = "int8", dims = "mb19ic67oc71",
    dt = { each { "u8", "s8" }, "s8", each { "f32", "s32", "s8", "u8" } },
    each {
        { dir = "FWD_I" }, { dir = "FWD_I", attr_scales = "src:common:0.5" },
        { attr_scales = scaled },
    },
}
inner_product {
    name = "types", dims = odd,
    each {
        { dt = each { "bf16:bf16:f32", "u8:s8:bf16", "f16", "f16:f16:f32" } },
        { dt = each { "f32", "bf16" }, dir = each { "FWD_D", "FWD_I", "BWD_W" } },
        { dt = "f32:bf16:bf16", dir = "BWD_D" },
        { dt = "bf16:f32:bf16", dir = "BWD_WB" },
    },
}
inner_product {
    name = "bias", dims = odd, dir = "FWD_I",
    each {
        { each { to_s32, to_s8, to_f32 }, bia_dt = each { "f32", "bf16", "s32", "s8", "u8" } },
        { dt = each { "bf16", "bf16:bf16:f32" }, bia_dt = "bf16" },
    },
}
inner_product { name = "bias", dims = odd, dir = "BWD_WB", bf16, bia_dt = "bf16" }
inner_product {
    name = "scales", dims = odd, dt = each { "u8:s8:f32", "s8:s8:u8" },
    attr_scales = each {
        "src:common:0.003", "wei:common:0.007", "wei:per_oc", "dst:common:300",
        "src:common:-0.02+wei:common:0.3+dst:common:0.7",
    },
}
inner_product {
    name = "per channel", dims = { mb = 3, ic = 35, oc = each { 17, 71, 263, 1031 } }, layouts,
    each { to_s8, { to_f32, attr_post_ops = "mul:f32:per_oc" } },
}
inner_product {
    name = "zero points", dims = odd, dt = "u8:s8:s32",
    attr_zero_points = each { "src:common:128", "wei:common:-3", "dst:common:7" },
}

local function with_post_ops(name, types, chains)
    inner_product { name = name, dims = odd, types, attr_post_ops = each(chains) }
end
with_post_ops("eltwise", each { f32, to_f32 }, {
    "relu", "relu:-0.25", "elu:0.7", "tanh", "logistic", "gelu_erf", "gelu_tanh", "swish:1.702",
    "mish",
    "soft_relu:1", "hardswish:0.16666667:0.5", "hardsigmoid:0.2:0.5", "clip:-1.5:6", "clip_v2:-2:3",
    "linear:-0.3:1.7", "abs", "square", "round", "pow:0.5:2", "abs+sqrt", "abs+linear:1:1+log",
    "clip:-20:20+exp",
})
with_post_ops("eltwise", each { bf16, to_s8, { dt = "s8:s8:u8", attr_scales = scaled } }, {
    "relu", "gelu_tanh", "clip:-1.5:6",
})
with_post_ops("sum", each {
    kernels, plain }, { "sum", "sum:-0.3", "sum:0.5+relu", "relu:0.25+sum:2",
})
inner_product {
    name = "sum", dims = odd, attr_scales = scaled, layouts,
    each {
        {
            dt = "u8:s8:u8",
            attr_post_ops = each { "sum:0.5:128", "sum:1:0:s8", "sum:0.25:-7:s8+relu" },
        },
        { dt = "s8:s8:s8", attr_post_ops = each { "sum:1:-20", "sum:0.5:0:u8" } },
    },
}
with_post_ops("binary", each { f32, to_f32, plain }, {
    "add:f32", "sub:f32:per_oc", "mul:f32:per_dim_0", "div:f32:per_tensor", "min:s8:per_oc",
    "max:u8:per_tensor",
    "add:f32:per_tensor:ba", "prelu", "prelu:per_oc",
})
with_post_ops("binary", f32, { "add:s32:per_oc", "add:bf16:per_tensor", "prelu:per_tensor" })

-- With ic = 1 the result often equals the operand, which eq and ne need. A long sum seldom does.
inner_product {
    name = "comparisons", dims = "mb67ic1oc71", dir = "FWD_I",
    attr_post_ops = { { each { "eq", "ne", "lt", "le", "gt", "ge" }, "s8", "per_tensor" } },
}

-- No two neighbouring post-ops commute, and none hides the ones before it, so a wrong order or a
-- dropped step shows.
local steps = { "add:f32:per_oc", "relu:0.5", "sub:s8:per_tensor", "linear:-1:3" }
local longest = {}
for i = 1, 32 do
    longest[i] = steps[i % 4 + 1]
end
with_post_ops("chains", each { f32, bf16, to_s8, plain }, {
    "relu+linear:2:-3", "linear:2:-3+relu", "add:f32:per_oc+relu+mul:f32:per_tensor",
    "mul:f32:per_oc+sum:0.5+abs",
    "sum+prelu:per_oc+sub:f32:per_tensor+clip:-30:50+linear:0.5:1", longest,
})
inner_product {
    name = "chains", dims = each { "mb67ic1031oc131", "mb1ic263oc263" }, each { f32, to_s8 },
    layouts,
    attr_post_ops = "sum:0.5+relu:0.25+add:f32:per_tensor+mul:f32:per_oc",
}

-- The error that a math mode permits grows with the length of the reduction, so a short reduction
-- tests the mode most tightly.
inner_product {
    name = "modes", attr_fpmath = each { "bf16", "f16", "tf32", "any" },
    each {
        { dims = each { "mb19ic3oc37", "mb19ic263oc37" } }, { dims = "mb19ic37oc3", dir = "BWD_D" },
    },
}
inner_product {
    name = "modes", dims = "mb19ic263oc37",
    each {
        { attr_acc_mode = each { "relaxed", "any" }, each { f32, bf16, to_s32 } },
        { attr_scratchpad = "user", each { kernels, { dir = backward } } },
        { attr_deterministic = true },
    },
}
inner_product {
    name = "strides", dims = odd, each { f32, to_s8 },
    each {
        { strides = "::48x1", attr_post_ops = each { "", "sum:0.5+relu", "add:f32:per_tensor" } },
        { strides = each { "80x1", ":80x1" } },
    },
}
inner_product {
    name = "views", dims = odd, plain, each { f32, to_s32 },
    views = each { "16x71@2x0", ":40x71@3x0", "::16x37@1x0", "::16x48@2x5" },
}
inner_product { name = "empty", dims = "mb0ic19oc5", each { f32, to_s32, { dir = backward } } }

inner_product {
    name = "resnet50", dims = resnet.classifier, mb = each { 1, 32 }, each { f32, to_f32 },
}
inner_product {
    name = "bert", dims = bert.projection, mb = 64, each { f32, bf16, to_s8, { dir = backward } },
}
inner_product { name = "bert", dims = bert.expansion, mb = 64, attr_post_ops = "gelu_erf" }
inner_product { name = "bert", dims = bert.contraction, mb = 32, to_f32, attr_post_ops = "sum" }
inner_product { name = "bert", dims = bert.pooler, attr_post_ops = "tanh" }

-- A layer of a language model. Its weights are beyond 32 MiB in every type.
inner_product {
    name = "llm",
    each {
        { dims = "mb4ic4096oc4096", each { f32, { dir = backward } } },
        { dims = "mb4ic4096oc4352", bf16 },
        { dims = "mb1ic4096oc11008", to_f32 },
    },
}
inner_product { name = "beyond 32 MiB", dims = each { "mb4100ic5oc2051", "mb2051ic4100oc5" }, f32 }
inner_product {
    name = "threads", dims = each { "mb1ic1031oc5", "mb67ic259oc131" }, num_threads = each { 3, 7 },
    each { kernels, { dir = backward } }, layouts,
}
inner_product {
    name = "stress", stress = true,
    each {
        { dims = "mb1ic5oc3", num_threads = 1, f32 },
        { dims = "mb67ic259oc131", each { kernels, { dir = backward } } },
        { dims = "mb67ic259oc131", plain, each { f32, to_s8 }, attr_post_ops = "sum:0.5+relu" },
    },
}
