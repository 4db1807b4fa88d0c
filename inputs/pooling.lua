-- The conformance set for max and average pooling, forward and backward.
local edges = require "shapes.edges"
local windows = require "shapes.windows"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "post-ops")
required_since("3.11", "dt=\\w+:")
not_required "dt=\\S*f16" -- These need a CPU that has the type.

local algorithms = each { "max", "avg_p", "avg_np" }
local both = each { "FWD_D", "BWD_D" }
local layouts = each { "abx", "axb", "aBx16b" }
local int8 = { dir = "FWD_I", tag = "axb" }

-- The two lists have coprime lengths, so every kernel meets every layout.
local kernel = edges.in_turn {
    { alg = "max" }, { alg = "avg_p" }, { alg = "max", dir = "BWD_D" }, { alg = "avg_np" },
    { alg = "avg_p", dir = "BWD_D" }, { alg = "max", dir = "FWD_I" },
    { alg = "avg_np", dir = "BWD_D" },
}
local layout = edges.in_turn { "abx", "axb", "aBx16b", "axb", "aBx8b" }
local int8_kernel = edges.in_turn {
    { int8, dt = "u8" }, { int8, dt = "s8", alg = "avg_np" }, { int8, dt = "s8" },
    { int8, dt = "u8", alg = "avg_p" }, { int8, dt = "s32", alg = "avg_p" },
}

pooling {
    name = "accuracy", dims = "mb2ic19ih13kh3sh2ph1", alg = algorithms, dir = both, tag = layouts,
}
for _, list in ipairs { windows.ranks, windows.strided, windows.dilated } do
    for _, window in ipairs(list) do
        for _ = 1, 2 do
            pooling { name = "windows", dims = "mb2ic19" .. window, tag = layout(), kernel() }
        end
        pooling { name = "windows", dims = "mb1ic35" .. window, int8_kernel() }
    end
end
for _, width in ipairs(windows.widths) do
    local dims = "mb1ic17ih3kh2iw" .. width .. "kw3pw1"
    pooling { name = "widths", dims = dims, tag = layout(), kernel() }
end

-- A vector holds 16 channels of f32, or 64 of int8.
for _, channels in ipairs(edges.tails(16)) do
    pooling { name = "tails", dims = "mb1ic" .. channels .. "ih5kh3sh2ph1", tag = "axb", kernel() }
end
for _, channels in ipairs { 1, 3, 8, 15, 16, 31, 33, 63, 64, 65, 131 } do
    pooling { name = "tails", dims = "mb2ic" .. channels .. "ih5kh3sh2ph1", int8_kernel() }
end

-- The last window overhangs, as in a framework's ceil mode, or stops short of the last column.
pooling {
    name = "ceil mode", dims = "mb1ic17ih8oh4kh3sh2ph0", alg = algorithms, dir = both, tag = "axb",
}
pooling { name = "unread edge", dims = "mb1ic17ih9kh2sh2", dir = both, tag = layouts }
pooling {
    name = "only padding", dims = "mb1ic17ih3kh2ph2", alg = each { "max", "avg_p" }, dir = both,
    tag = each { "abx", "axb" },
}
-- From 256 taps on, the workspace needs more than a byte for the winner.
pooling {
    name = "many taps", dims = each { "mb1ic17ih17kh15iw19kw17", "mb1ic17ih17kh16" }, dir = "BWD_D",
    tag = layouts,
}
pooling { name = "global", dims = "mb2ic35ih23kh23", alg = each { "max", "avg_np" }, tag = layouts }
pooling { name = "global", dims = "mb2ic35ih23kh23", int8, dt = each { "s8", "u8" }, alg = "avg_p" }
for _, dims in ipairs {
    "mb1ic1iw1kw1", "mb3ic1ih7kh3", "mb2ic17ih1kh3ph1", "mb1ic5ih9kh2iw1kw1",
} do
    pooling { name = "dims of 1", dims = dims, tag = each { "abx", "axb" }, kernel() }
end
for _, tag in ipairs { "bacd", "abdc", "aBx4b", "ABx16a16b", "abx:axb", "axb:aBx16b" } do
    pooling { name = "other layouts", dims = "mb3ic5ih5kh3ph1iw7kw2", tag = tag, kernel() }
end
pooling { name = "strides", dims = "mb2ic3iw9kw3", strides = "40x12x1:30x9x1", alg = algorithms }
pooling {
    name = "view", dims = "mb2ic3iw9kw3", views = "3x5x9@1x1x0:3x4x7@1x0x0", dir = "FWD_I",
    alg = algorithms,
}
pooling { name = "empty", dims = each { "mb0ic16ih5kh3", "mb2ic0ih5kh3" }, dir = both }

local overlapping = "mb1ic19ih9kh3ph1"
local narrow = { name = "16-bit", alg = each { "max", "avg_np" } }
pooling { narrow, dims = overlapping, dt = each { "bf16", "f16" }, dir = both, tag = layouts }
-- With windows that lie apart, f16 gradients are checked without a known issue's excuse.
pooling {
    narrow, dims = "mb1ic19ih8kh2sh2", dt = "f16", dir = "BWD_D", tag = each { "axb", "aBx16b" },
}
pooling {
    name = "relaxed", dims = overlapping, dt = each { "bf16", "f16" }, dir = "BWD_D", tag = "axb",
    attr_acc_mode = "relaxed",
}
pooling { name = "many taps", dims = "mb1ic17ih17kh16", dt = "bf16", dir = "BWD_D", tag = "axb" }
pooling {
    name = "mixed types", dims = "mb1ic19ih7kh2", int8, alg = each { "max", "avg_p" },
    dt = each { "s8:u8", "u8:s8", "s8:f32", "u8:f32", "f32:s8", "f32:u8" },
}
pooling { name = "plain", dims = "mb1ic5ih7kh2", dt = each { "s8", "s32" }, alg = algorithms }

local post_ops = each {
    "add:f32:per_oc", "mul:f32:per_tensor", "linear:0.5:2", "sub:s8+relu:0.25", "ge:f32:per_oc",
}
pooling {
    name = "post-ops", dims = "mb2ic19ih6kh2sh2", dir = "FWD_I", attr_post_ops = post_ops,
    each {
        { tag = "abx", alg = "avg_p" }, { tag = "axb" }, { tag = "aBx16b", alg = "avg_np" },
        { tag = "axb", dt = "s8", alg = "avg_p" }, { tag = "axb", dt = "u8" },
    },
}
pooling {
    name = "post-ops", dims = "mb2ic19ih6kh2sh2", dir = "FWD_I",
    each {
        { dt = "f32:u8", attr_post_ops = "linear:0.5:64" },
        { tag = each { "abx", "axb" }, attr_post_ops = "add:f32:per_tensor:abx" },
        { tag = "axb", dt = "u8", alg = "avg_np", attr_post_ops = "square" },
    },
}

local stem = "mb1ic64ih112kh3sh2ph1"
pooling { name = "resnet50", dims = stem, each { { tag = "aBx16b" }, { int8, dt = "u8" } } }
pooling { name = "resnet50", dims = "mb2ic2048ih7kh7", alg = "avg_np", tag = "axb", dir = both }
pooling { name = "inception", dims = "mb1ic192ih17kh3ph1", alg = "avg_p", tag = "axb", dir = both }

pooling { name = "beyond 32 MiB", dims = "mb2ic67ih256kh4sh4", tag = "axb" }
pooling {
    name = "threads", dims = "mb3ic35id5kd3sd2pd1", num_threads = each { 3, 7 }, dir = both,
    tag = each { "abx", "axb" },
}
pooling {
    name = "stress", stress = true, dims = "mb2ic19ih9kh3sh2ph1",
    each { { tag = "abx" }, { tag = "axb", dir = "BWD_D" }, { int8, dt = "u8" } },
}
