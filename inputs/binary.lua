-- The conformance set for binary operations.
local bert = require "shapes.bert"
local edges = require "shapes.edges"
local resnet = require "shapes.resnet50"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "s32|sdt=u8:s8 \\d|post-ops=\\S*:[fs]\\d")
required_since("3.11", "select")
not_required "dt=\\S*f16" -- These need a CPU that has the type.

local arithmetic = { "add", "sub", "mul", "div", "min", "max" }
local comparisons = { "eq", "ne", "lt", "le", "gt", "ge" }
-- Most of these tell the two inputs apart.
local operation = edges.in_turn { "sub", "mul", "div", "add", "lt", "max", "ge" }
local function alike(dims) return dims .. ":" .. dims end

binary {
    name = "operations", dims = each { alike "67x131", "3x19x5x7:1x19x1x1" },
    each { { alg = each(arithmetic) }, { alg = each(comparisons) }, { alg = "select" } },
}
binary {
    name = "integers", dims = alike "37x67",
    each { { alg = each(arithmetic) }, { alg = each { "le", "ne", "select" } } },
    each { { sdt = "s8", ddt = "s8" }, { sdt = "u8", ddt = "u8" }, { sdt = "s32", ddt = "s32" } },
}
for _, type in ipairs { "bf16", "f16" } do
    binary {
        name = "16-bit", dims = alike "37x67", sdt = type, ddt = type,
        alg = each { "add", "mul", "div", "gt", "select" },
    }
end
for _, types in ipairs {
    { "u8:s8", "f32" }, { "s8:u8", "u8" }, { "u8:f32", "s8" }, { "f32:u8", "u8" }, { "f32", "s8" },
    { "f32:s32", "f32" }, { "f32", "s32" }, { "bf16:f32", "bf16" }, { "bf16", "f32" },
    { "f32", "bf16" }, { "f16:f32", "f16" },
} do
    binary { name = "mixed types", dims = alike "37x67", sdt = types[1], ddt = types[2] }
end

local type = edges.in_turn { {}, {}, { sdt = "u8:s8", ddt = "s8" } }
for _, length in ipairs(edges.tails(16)) do
    binary { name = "tails", dims = alike(length), alg = operation(), type() }
end
for _, length in ipairs(edges.tiny) do
    binary { name = "tiny", dims = ("37x%d:1x%d"):format(length, length), alg = operation() }
end
for _, dims in ipairs(edges.ranks) do
    binary { name = "ranks", dims = alike(dims), stag = "axb", alg = operation() }
end

-- Every choice of the dims that src1 lacks. Kernels have a path for each of several.
for mask = 0, 14 do
    local second = { 3, 19, 5, 7 }
    for dim = 1, 4 do second[dim] = mask >> (dim - 1) & 1 == 1 and second[dim] or 1 end
    local dims = "3x19x5x7:" .. table.concat(second, "x")
    binary { name = "broadcast", dims = dims, stag = each { "abx", "axb" }, alg = operation() }
end
binary {
    name = "broadcast src", dims = each { "1x19:7x19", "7x1:1x19", "3x1x5x1:1x7x5x19" },
    alg = each { "sub", "lt" },
}
binary { name = "shared condition", dims = "7x19:7x19:1x19", alg = "select" }

-- Padding must stay zero, though 0 / 0, 0 == 0 and 0 + a scalar are not.
for _, dims in ipairs(edges.channels) do
    local per_channel = dims:gsub("^%d+(x%d+).*", "%0:1%1x1x1")
    binary {
        name = "padding", dims = each { alike(dims), per_channel, dims .. ":1x1x1x1" },
        stag = each { "aBx8b", "aBx16b" }, alg = operation(),
    }
end
binary {
    name = "padding", dims = alike "2x3x5x7", ddt = "s8", stag = "aBx8b",
    each { { sdt = "s8", alg = each { "add", "div" } }, { attr_post_ops = "relu" } },
}
binary {
    name = "unlike layouts", dims = each { alike "3x19x5x7", alike "2x32x4x8" }, alg = "sub",
    each {
        { stag = each { "abx:axb", "axb:abx", "aBx16b:abx", "acbd:abcd" } },
        { stag = "abx", dtag = "axb" },
        { stag = "abx", dtag = "axb", sdt = "s8", ddt = "s8" },
        { stag = "axb:abx", sdt = each { "u8", "u8:f32" }, ddt = "u8" },
    },
}
-- Attention permutes its heads. A dim of 1 makes such a layout look like a plain one.
binary {
    name = "permuted", stag = each { "acbd:abcd", "acbd" }, alg = "mul",
    dims = each {
        "2x3x5x32:1x1x1x1", "2x12x1x32:1x1x1x1", "2x12x1x32:2x1x1x32", "2x1x5x32:1x1x1x1",
        alike "1x12x5x32",
    },
}
-- The primitive cache would give this faulty kernel to a sound problem of the same sizes.
binary { name = "permuted", dims = alike "3x12x1x32", stag = "acbd:abcd" }

binary {
    name = "scales", dims = each { alike "37x67", "3x19x5x7:1x19x1x1" },
    each { {}, { sdt = "u8:s8", ddt = "s8" } },
    each {
        { alg = "add", attr_scales = "src:common:0.3+src1:common:1.7" },
        { alg = "mul", attr_scales = "src:common:0.125" },
        { alg = "max", attr_scales = "src1:common:3" },
    },
}
binary {
    name = "post-ops", dims = "3x19x5x7:1x19x1x1", stag = each { "abx", "axb", "aBx16b" },
    attr_post_ops = each {
        "relu", "sum:0.5+linear:0.5:2", "mul:f32:per_oc", "sub:f32+add:s8:per_tensor",
        "add:f32:per_dim_3", "ge:f32:per_oc", "select:f32:per_tensor", "select:f32",
    },
}
binary {
    name = "post-ops", dims = alike "3x19x5x7", sdt = "s8", ddt = "s8",
    stag = each { "abx", "axb" }, attr_scales = "src:common:0.5+src1:common:0.25",
    attr_post_ops = each { "relu:0.25+sum:0.5", "add:f32:per_oc+clip:-50:90" },
}
binary { name = "mask", dims = alike "4x64", ddt = "u8", attr_post_ops = "gt:f32:per_tensor" }
binary {
    name = "finding the channel", attr_post_ops = "add:f32:per_oc",
    each {
        { dims = alike "5x19", stag = each { "ab", "ba" } },
        { dims = alike "3x19x1x1" },
        { dims = alike "2x19x1x1", stag = "axb" },
        { dims = each { alike "2x5x19", alike "1x5x19" }, stag = "bac" },
        { dims = alike "2x3x5x19", stag = "adbc" },
    },
}

binary {
    name = "in place", inplace = true, dims = each { alike "3x19x5x7", "3x19x5x7:1x19x1x1" },
    alg = "sub", each { { stag = each { "abx", "aBx16b" } }, { sdt = "u8", ddt = "u8" } },
}
binary {
    name = "strides", dims = alike "7x19", alg = "sub",
    strides = each { "32x1:32x1:32x1", "24x1::19x1", ":40x2", "::1x8" },
}
binary {
    name = "views", dims = alike "7x19", stag = "ab", dtag = "ab", alg = "sub",
    views = each { "9x24@1x2", ":9x24@2x5", "::9x24@2x5" },
}
binary { name = "empty", dims = each { "0:0", "0x16:1x16", "3x0x5:3x1x5", "2x17x4x0:1x17x1x1" } }

binary { name = "resnet50", dims = alike(resnet.residuals[4]), attr_post_ops = "relu" }
binary { name = "squeeze and excite", dims = "2x96x14x14:2x96x1x1", stag = "axb", alg = "mul" }
binary { name = "bert", dims = bert.attention_scores .. ":1x1x1x128" }
binary { name = "bert", dims = bert.hidden .. ":1x1x768" }

binary { name = "beyond 32 MiB", dims = "2063x4096:1x4096" }
binary {
    name = "threads", num_threads = each { 3, 7 }, alg = "sub",
    each {
        { dims = each { alike "2x5", "3x71x9x11:1x71x9x11", "3x71x9x11:1x71x1x1" } },
        { dims = alike "2x71x9x11", stag = each { "abx:axb", "axb:abx" } },
    },
}
binary {
    name = "stress", stress = true,
    each {
        { dims = alike "1x19", num_threads = 1 },
        { dims = "3x19x15x17:1x19x1x1", stag = each { "abx", "aBx16b" } },
        { dims = alike "131x67", sdt = "u8", ddt = "u8", attr_scales = "src:common:0.5" },
    },
}
