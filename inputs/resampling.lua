-- The conformance set for nearest and linear resampling, forward and backward.
local edges = require "shapes.edges"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "post-ops")
not_required "dt=b?f16" -- These need a CPU that has the type.

local algorithms = each { "nearest", "linear" }
local both = each { "FWD_D", "BWD_D" }
local layouts = each { "abx", "axb", "aBx16b" }

-- The two lists have coprime lengths, so every kernel meets every layout.
local kernel = edges.in_turn {
    { alg = "nearest" }, { alg = "linear" }, { alg = "nearest", dir = "BWD_D" },
    { alg = "linear", dir = "BWD_D" }, { alg = "linear", dir = "FWD_I" },
}
local layout = edges.in_turn { "abx", "axb", "aBx16b", "aBx8b" }

-- One of each rank. The dims differ in every size and ratio, so swapped dims show.
resampling {
    name = "ranks", alg = algorithms, dir = both, tag = layouts,
    dims = each { "mb2ic19iw13ow29", "mb2ic19ih5iw11oh12ow7", "mb1ic19id3ih7iw4od5oh3ow9" },
}

-- Halving puts every output halfway between two inputs, where nearest must take the later one.
for _, sizes in ipairs {
    "ih5oh10", "ih12oh6", "ih7oh7", "ih3oh9", "ih6oh9", "ih17oh3", "ih2oh19", "iw997ow1009",
} do
    for _ = 1, 3 do
        resampling { name = "ratios", dims = "mb1ic17" .. sizes, tag = layout(), kernel() }
    end
end

-- Plain kernels take vectors of columns, and the others vectors of channels.
for _, length in ipairs(edges.tails(16)) do
    resampling { name = "tails", dims = "mb1ic2ih2iw23oh3ow" .. length, kernel() }
    resampling { name = "tails", dims = "mb1ic" .. length .. "ih2oh3", tag = "axb", kernel() }
end
for _, channels in ipairs { 1, 3, 16, 71 } do
    local dims = "mb2ic" .. channels .. "ih3oh5"
    resampling { name = "padding", dims = dims, tag = each { "aBx8b", "aBx16b" }, kernel() }
end
for _, dims in ipairs { "mb1ic1iw1ow1", "mb2ic1ih5oh8", "mb2ic17ih5oh1", "mb2ic5ih4iw1oh7ow1" } do
    resampling { name = "dims of 1", dims = dims, tag = each { "abx", "axb" }, kernel() }
end
-- Pyramid pooling enlarges a single pixel, whose layout is both plain and channels-last.
resampling {
    name = "one pixel", dims = "mb2ic16ih1oh4", alg = algorithms,
    each { { tag = each { "abx", "abx:abx", "axb:axb" } }, { tag = "abx:abx", dir = "BWD_D" } },
}
for _, tag in ipairs { "bacd", "abdc", "aBx4b", "ABx16a16b", "abx:axb", "axb:abx", "axb:aBx16b" } do
    resampling { name = "other layouts", dims = "mb3ic5ih3iw5oh4ow7", tag = tag, dir = both }
end
resampling { name = "empty", dims = each { "mb0ic16ih3oh5", "mb2ic0ih3oh5" }, dir = both }

for _, type in ipairs { "bf16", "f16" } do
    local narrow = { dims = "mb1ic19ih4oh11", sdt = type, ddt = type }
    resampling { name = "16-bit", narrow, alg = algorithms, dir = both, tag = layouts }
    resampling {
        name = "mixed types", dims = "mb1ic19ih4oh7", alg = "linear", tag = "axb", dir = both,
        each { { sdt = type }, { ddt = type } },
    }
end
for _, types in ipairs {
    { "u8", "u8" }, { "s8", "s8" }, { "s32", "s32" }, { "s8", "u8" }, { "u8", "s8" },
    { "u8", "f32" }, { "f32", "s8" }, { "f32", "s32" },
} do
    resampling {
        name = "integers", dims = "mb1ic19ih4oh7", dir = "FWD_I", sdt = types[1], ddt = types[2],
        alg = algorithms, tag = layout(),
    }
end

resampling {
    name = "post-ops", dims = "mb2ic19ih3oh5", dir = "FWD_I",
    attr_post_ops = each {
        "add:f32:per_oc", "mul:f32:per_tensor", "linear:0.5:2", "sub:s8+relu:0.25+sum:0.5",
        "sum:2+sum:0.25",
    },
    each {
        { tag = "abx", alg = "linear" }, { tag = "axb" }, { tag = "aBx16b", alg = "linear" },
        { tag = "axb", alg = "linear", sdt = "u8", ddt = "s8" },
    },
}

resampling { name = "yolo", dims = "mb1ic256ih13oh26", tag = "axb", dir = both }
resampling { name = "deeplab", dims = "mb1ic21ih33oh129", alg = "linear", dir = both }
resampling { name = "3d u-net", dims = "mb1ic32id8od16", alg = "linear", tag = "aBx16b" }

-- Kernels store past the caches once the tensors exceed them.
resampling { name = "beyond 32 MiB", dims = "mb1ic64ih92oh368", tag = "axb" }
resampling {
    name = "threads", dims = "mb3ic35ih5oh9", alg = "linear", num_threads = each { 3, 7 },
    dir = both, tag = each { "abx", "axb" },
}
resampling {
    name = "stress", stress = true, dims = "mb2ic19ih5oh9",
    each { { tag = "abx" }, { tag = "axb", alg = "linear", dir = both } },
}
