-- The conformance set for prelu, forward and backward.
local edges = require "shapes.edges"

provokes_known_issues()
required_since "2.3"
not_required "dt=\\S*f16" -- These need a CPU that has the type.

local both = each { "FWD_D", "BWD_DW" }
local pass = edges.in_turn { "FWD_D", "BWD_DW", "FWD_I", "BWD_DW", "BWD_DW" }
local function per_channel(dims)
    local at = 0
    return dims .. ":" .. dims:gsub("%d+", function()
        at = at + 1
        return at ~= 2 and 1 or nil
    end)
end

-- With a weight for each element the bounds are tight, and long sums show a term that is dropped.
prelu { name = "accuracy", dims = each { "67x131:67x131", "5x1031:1x1031" }, dir = both }
prelu { name = "long sums", dims = each { "4099x3:1x3", "3x4099:1x1" }, dir = "BWD_DW" }

-- Kernels differ with whether the channels are the innermost dim in memory.
for _, length in ipairs(edges.tails(16)) do
    prelu { name = "channel tails", dims = per_channel("5x" .. length), dir = pass() }
    prelu { name = "row tails", dims = per_channel("2x3x" .. length), dir = pass() }
end
for _, length in ipairs(edges.tiny) do
    prelu { name = "tiny", dims = length .. ":" .. length, dir = both }
end
for _, dims in ipairs { table.unpack(edges.ranks, 1, 5) } do -- oneDNN takes no more dims.
    prelu { name = "ranks", dims = per_channel(dims), stag = "axb:any", dir = both }
end

-- Every choice of the dims that the weights lack.
for mask = 0, 15 do
    local weights = { 3, 19, 5, 7 }
    for dim = 1, 4 do weights[dim] = mask >> (dim - 1) & 1 == 1 and weights[dim] or 1 end
    local dims = "3x19x5x7:" .. table.concat(weights, "x")
    prelu { name = "broadcast", dims = dims, dir = both }
    prelu { name = "broadcast", dims = dims, stag = "axb:axb", dir = pass() }
end

-- Padding must stay zero, in diff_weights too.
local blocks = edges.in_turn { "aBx16b:aBx16b", "aBx8b:any", "aBx4b:any" }
for _, dims in ipairs(edges.channels) do
    prelu {
        name = "padding", dims = per_channel(dims), stag = each { "aBx8b:any", "aBx16b:any" },
        dir = both,
    }
    prelu { name = "padding", dims = dims .. ":" .. dims, stag = blocks(), dir = pass() }
end
prelu {
    name = "unlike layouts", dir = both,
    each {
        { dims = "3x19x5x7:3x19x5x7", stag = each { "abx:axb", "aBx16b:abx" } },
        { dims = each { "3x19x5x7:1x19x1x1", "3x19x5x7:1x1x1x1" }, stag = "aBx16b:abx" },
    },
}
-- A dim of 1 makes a permuted layout look like a plain one.
prelu {
    name = "permuted", dir = both,
    each {
        { dims = per_channel "5x19", stag = "ba:any" },
        { dims = per_channel "2x3x5x19", stag = "adbc:any" },
        {
            dims = each { per_channel "2x3x5x19", per_channel "2x3x1x19", per_channel "1x19x1x1" },
            stag = each { "acbd:any", "bacd:abcd" },
        },
    },
}

local layout = edges.in_turn { "abx:any", "axb:any", "abx:abx" }
for _, types in ipairs { "bf16", "bf16:f32", "f16", "f16:f32", "f32:bf16" } do
    prelu {
        name = "16-bit", dims = per_channel "3x67x19", sdt = types, stag = layout(), dir = both,
    }
end
for _, types in ipairs { "s8", "u8", "s8:f32", "u8:f32", "s8:bf16", "s32:f32" } do
    prelu {
        name = "integers", dims = each { per_channel "3x67x19", "37x67:37x67" }, sdt = types,
        stag = layout(), dir = "FWD_I",
    }
end

prelu {
    name = "strides", dims = per_channel "7x19", stag = "ab:ab", dir = both,
    strides = each { "32x1::32x1", ":40x2" },
}
prelu {
    name = "empty", dir = both,
    dims = each { "0:0", "0x16:1x16", "3x0x5:1x0x1", "2x17x4x0:1x1x1x1" },
}

prelu { name = "arcface", dims = per_channel "1x256x14x14", stag = "aBx16b:any", dir = both }
prelu { name = "mtcnn", dims = per_channel "4x28x22x22", stag = "axb:any", dir = "FWD_I" }

prelu { name = "beyond 32 MiB", dims = per_channel "2063x4096" }
prelu {
    name = "threads", num_threads = each { 3, 7 }, dir = both,
    each {
        { dims = each { per_channel "2x5", "3x71x9x11:1x1x1x1" } },
        { dims = per_channel "3x71x9x11", stag = each { "abx:any", "axb:any", "aBx16b:any" } },
    },
}
prelu {
    name = "stress", stress = true,
    each {
        { dims = "1x19:1x19", num_threads = 1 },
        { dims = per_channel "3x19x15x17", stag = each { "abx:any", "aBx16b:any" }, dir = both },
    },
}
