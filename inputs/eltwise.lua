-- The conformance set for eltwise: dst = f(src), and diff_src = diff_dst * f'(src).
local bert = require "shapes.bert"
local edges = require "shapes.edges"
local resnet = require "shapes.resnet50"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "post-ops")
required_since("3.0", "hardsigmoid|hardswish --alpha=(?!0.166)|soft_relu --alpha=2|dt=[su].*clip")
not_required "dt=b?f16" -- These need a CPU that has the type.

-- Each algorithm's {alpha, beta}: first the usual pair, then pairs of the other sign, beyond 1, or
-- with a special case in the kernels.
local algorithms = {
    abs = { {} },
    clip = { { 0, 6 }, { -1.3, 2.7 }, { -5, -0.5 } },
    clip_v2 = { { -1, 1 }, { 0.3, 9.5 } },
    clip_v2_dst = { { -2, 3.5 } },
    elu = { { 1 }, { 0.3 }, { -1.5 } },
    elu_dst = { { 1 }, { 1.7 } },
    exp = { {} },
    exp_dst = { {} },
    gelu_erf = { {} },
    gelu_tanh = { {} },
    hardsigmoid = { { 1 / 6, 0.5 }, { -0.25, 0.3 } },
    hardswish = { { 1 / 6, 0.5 }, { 0.25, 0.75 }, { -0.2, 0.3 } },
    linear = { { 0.3, -1.7 }, { -2, 0 }, { 1, 0.5 }, { 0, 3 } },
    log = { {} },
    logistic = { {} },
    logistic_dst = { {} },
    mish = { {} },
    pow = {
        { 0.7, 2.5 }, { 1, 2 }, { -1.5, 3 }, { 2, 0.5 }, { 0.3, 1 }, { 3, 0 }, { 1, -1 },
        { 1, 1.5 }, { -2, -0.5 },
    },
    relu = { { 0 }, { 0.1 }, { -0.5 }, { 2 } },
    relu_dst = { { 0 }, { 0.1 } },
    round = { {} },
    soft_relu = { { 1 }, { -1 }, { 2.5 } },
    sqrt = { {} },
    sqrt_dst = { {} },
    square = { {} },
    swish = { { 1 }, { 1.702 }, { -0.5 } },
    tanh = { {} },
    tanh_dst = { {} },
}

local padded = edges.in_turn { "aBx16b", "aBx8b", "aBx16b", "ABx16a16b", "aBx4b" }
local channels = edges.in_turn { "2x3x5x7", "2x17x5x3", "2x71x3x5", "2x263x2x3" }
local rank = edges.in_turn(edges.ranks)
local tail = edges.in_turn(edges.tails(16))
local block = edges.in_turn(edges.blocks)

for alg, parameters in pairs(algorithms) do
    local both = alg == "round" and "FWD_D" or each { "FWD_D", "BWD_D" }
    local usual = { alg = alg, alpha = parameters[1][1], beta = parameters[1][2] }

    -- So many elements that an error on only a thousandth of the usual range of inputs still hits
    -- dozens of them.
    eltwise { name = "accuracy", dims = "3x131x337", dir = both, usual }
    for i = 2, #parameters do
        local alpha, beta = table.unpack(parameters[i])
        eltwise {
            name = "parameters", dims = "67x331", dir = both, alg = alg, alpha = alpha, beta = beta,
        }
    end
    if alg ~= "round" then
        eltwise { name = "16-bit", dims = "67x331", dir = both, dt = each { "bf16", "f16" }, usual }
    end
    -- Padding must stay zero even where f(0) is not.
    eltwise { name = "padding", dims = channels(), tag = padded(), dir = both, usual }
    eltwise { name = "in place", dims = tail(), inplace = true, dir = both, usual }
    if not alg:find "_dst" then
        eltwise {
            name = "inference", dir = "FWD_I", usual,
            each { { dims = rank(), tag = "axb" }, { dims = block() } },
        }
    end
end

local leaky = { alg = "relu", alpha = 0.25 }
local linear = { alg = "linear", alpha = 1.5, beta = -2.5 }
local kernel = edges.in_turn {
    leaky, { alg = "tanh" }, { leaky, dir = "BWD_D" }, linear, { alg = "logistic", dir = "BWD_D" },
}
for _, length in ipairs(edges.tails(64)) do
    eltwise { name = "tails", dims = length, kernel() }
end
eltwise {
    name = "tails", dims = each(edges.tails(16)),
    each { { leaky, dt = "bf16" }, { linear, dt = "s8" } },
}
eltwise {
    name = "tiny", dims = each(edges.tiny), each { { alg = "exp" }, { leaky, dir = "BWD_D" } },
}
eltwise {
    name = "large", dims = "3x349529",
    each { linear, { leaky, dir = "BWD_D" }, { leaky, dt = "bf16" }, { leaky, dt = "s8" } },
}
eltwise { name = "larger than the cache", dims = 4194319, leaky }
eltwise { name = "ranks", dims = each(edges.ranks), dir = "BWD_D", tag = "axb", leaky }
eltwise {
    name = "padding", dims = "2x17x5x3", tag = "aBx16b", linear,
    each {
        { dt = each { "bf16", "s32", "s8", "u8" } },
        { dt = each { "f32", "bf16" }, inplace = true },
    },
}

-- Factors of 0.5 and 1.5 make rounding ties, and factors beyond 1 saturate at both ends.
eltwise {
    name = "integers", dims = 4099, dir = "FWD_I", dt = each { "s32", "s8", "u8" },
    each {
        { alg = "relu", alpha = each { 0, 0.5, -1.5, 0.1 } },
        {
            alg = "linear",
            each {
                { alpha = 0.5, beta = 0 }, { alpha = 3, beta = -100.5 },
                { alpha = -0.3, beta = 20 },
            },
        },
        { alg = "clip", alpha = -20.5, beta = 100.5 },
        { leaky, inplace = true },
    },
}

local operand = edges.in_turn {
    "f32:per_oc", "f32:common", "f32:per_tensor", "s8:per_oc", "u8:per_tensor",
}
local layout = edges.in_turn { "abx", "axb" }
local binaries = { "add", "sub", "mul", "div", "min", "max", "eq", "ne", "lt", "le", "gt", "ge" }
for _, binary in ipairs(binaries) do
    eltwise {
        name = "binary", dims = "2x71x3x5", tag = layout(), leaky,
        attr_post_ops = binary .. ":" .. operand(),
    }
end
eltwise {
    name = "binary", dims = "2x263x2x3", tag = each { "abx", "aBx16b" }, linear,
    attr_post_ops = each {
        "add:f32:per_oc", "mul:f32:per_dim_01", "sub:f32:per_tensor+mul:f32:per_oc+max:f32",
    },
}
eltwise {
    name = "binary", dims = "2x19x5x7", dt = each { "bf16", "s8" }, leaky,
    attr_post_ops = "add:f32:per_oc",
}

eltwise {
    name = "strides", dims = "13x37", linear,
    each {
        { strides = each { "40x1:40x1", "1x16:1x16", "111x3:111x3" }, dt = each { "f32", "s8" } },
        { strides = "40x1:40x1:40x1", dir = "BWD_D" },
    },
}
eltwise {
    name = "views", leaky,
    each {
        {
            dims = "13x37", views = each { "20x37@5x0:20x37@5x0", "16x48@2x5:16x48@2x5" },
            dt = each { "f32", "s8" },
        },
        { dims = "13x37", views = "16x48@2x5:16x48@2x5:16x48@2x5", dir = "BWD_D" },
        { dims = "2x16x3x5", tag = "aBx8b", views = "2x32x3x5@0x8x0x0:2x32x3x5@0x8x0x0" },
    },
}
eltwise { name = "empty", dims = each(edges.empty), dir = each { "FWD_D", "BWD_D" } }

eltwise {
    name = "resnet50", dims = each(resnet.bottlenecks), tag = "aBx16b",
    dir = each { "FWD_I", "BWD_D" },
}
eltwise {
    name = "resnet50", dims = resnet.stem, tag = "axb", dir = "FWD_I", dt = each { "f32", "u8" },
    inplace = true,
}
eltwise { name = "bert", dims = bert.intermediate, alg = each { "gelu_erf", "gelu_tanh" } }
eltwise { name = "bert", dims = bert.attention_scores, alg = "exp" }

eltwise {
    name = "beyond 32 MiB", leaky,
    each {
        { dims = "2x4096x1031", dir = each { "FWD_I", "BWD_D" } },
        { dims = "9x4096x1031", dt = "s8" },
    },
}
eltwise {
    name = "threads", dims = each { 5, "3x71x33x35" }, num_threads = each { 3, 7 }, leaky,
    each { { dir = each { "FWD_D", "BWD_D" } }, { dt = "s8" } },
}
eltwise {
    name = "stress", stress = true,
    each {
        { dims = 19, num_threads = 1, leaky },
        { dims = "3x71x33x35", leaky, dir = each { "FWD_I", "BWD_D" } },
        { dims = "3x19x15x17", alg = each { "gelu_erf", "exp", "round" }, inplace = true },
        { dims = "3x19x15x17", leaky, dt = each { "bf16", "s8" } },
        { dims = "3x19x15x17", tag = "aBx16b", alg = "tanh", attr_post_ops = "add:f32:per_oc" },
    },
}
