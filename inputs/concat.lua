-- The conformance set for concat.
local edges = require "shapes.edges"

provokes_known_issues()
required_since "2.3"
required_since("3.11", "scales")
not_required "dt=b?f16" -- These need a CPU that has the type.

-- The sizes of the inputs: the pattern, with each length in place of its %d.
local function joined(pattern, ...)
    local shapes = {}
    for n, length in ipairs { ... } do shapes[n] = pattern:format(length) end
    return table.concat(shapes, ":")
end

local types = { "f32", "bf16", "f16", "s32", "s8", "u8" }
local type = edges.in_turn { "f32", "s8", "bf16", "f32", "u8" }

concat {
    name = "types", dims = joined("7x%dx5", 67, 19), sdt = each(types), ddt = each(types),
    dtag = "abx",
}
concat {
    name = "conversion and layout", dims = joined("3x%dx4x8", 19, 16), dtag = "axb",
    each {
        { sdt = "f32", ddt = each { "bf16", "s8", "u8" } },
        { sdt = "bf16", ddt = each { "f32", "s8", "u8" } },
        { sdt = each { "s32", "u8" }, ddt = "s32" },
    },
}

-- A copy has paths for whole vectors, for their tail, and for runs that are long or unaligned.
for _, length in ipairs(edges.tails(16)) do
    concat { name = "tails", dims = joined("5x%d", length, 3, length), sdt = type() }
end
for _, length in ipairs(edges.blocks) do
    concat { name = "long runs", dims = joined("2x%d", 1, length), sdt = type() }
end
for rank, dims in ipairs(edges.ranks) do
    for axis = 0, rank - 1 do
        local at = -1
        local other = dims:gsub("%d+", function()
            at = at + 1
            return at == axis and 2 or nil
        end)
        concat {
            name = "axes", dims = dims .. ":" .. other, axis = axis, sdt = type(),
            stag = each { "abx", "axb" },
        }
    end
end
for _, count in ipairs { 1, 3, 17, 64 } do
    local lengths = {}
    for n = 1, count do lengths[n] = n % 5 + 1 end
    concat {
        name = "counts", dims = joined("3x%dx7", table.unpack(lengths)),
        stag = each { "abx", "axb" },
    }
end

-- Inputs may end at the end of a block or inside one, and only dst's last block has padding.
concat {
    name = "blocks", stag = each { "aBx8b", "aBx16b" }, dtag = each { "undef", "aBx16b" },
    each {
        { dims = each { joined("2x%dx3x5", 16, 32), joined("2x%dx3x5", 16, 3) } },
        { dims = joined("2x%dx3x5", 8, 24) },
        { dims = joined("2x19x%dx5", 3, 4), axis = 2 },
        { dims = joined("%dx19x3x5", 1, 2), axis = 0 },
    },
}
concat {
    name = "split blocks", dims = joined("2x%dx3x5", 3, 17, 5), stag = each { "aBx8b", "aBx16b" },
    dtag = each { "undef", "aBx16b" },
}
concat {
    name = "unlike layouts", dims = joined("2x%dx3x5", 16, 19),
    stag = each { "abx:axb", "axb:aBx16b", "aBx8b:abx" }, dtag = each { "undef", "any", "axb" },
}
-- A dim of 1 makes strides equal, so that they no longer tell the order of the dims.
concat {
    name = "dims of 1", stag = each { "abx", "axb", "acbd", "abx:axb" },
    each {
        { dims = each { joined("2x%dx3x5", 1, 1), joined("2x%dx1x1", 5, 3) } },
        { dims = joined("2x3x%dx5", 1, 4), axis = 2 },
        { dims = joined("%dx1x3x1", 1, 1), axis = 0 },
    },
}

concat {
    name = "scales", dims = joined("7x%dx5", 67, 19, 16), dtag = each { "abx", "axb" },
    each { {}, { sdt = "u8", ddt = "s8" }, { sdt = "s8", ddt = "f32" }, { ddt = "u8" } },
    attr_scales = each { "msrc1:common:0.5", "msrc0:common:1.7+msrc2:common:0.3" },
}
concat {
    name = "strides", dims = joined("7x%d", 19, 5), dtag = "ab",
    strides = each { "32x1:8x1", "::40x1", ":12x2", "1x8::1x9" },
}
concat {
    name = "views", dims = joined("7x%d", 19, 5), dtag = "ab",
    views = each { "9x24@1x2", ":9x5@2x0", "::9x32@2x5" },
}
concat {
    name = "empty", stag = each { "abx", "axb" },
    dims = each {
        joined("3x%dx5", 0, 19), joined("3x%dx5", 7, 0, 3), joined("3x%dx5", 0, 0),
        joined("0x%dx5", 3, 4),
    },
}
concat { name = "empty", dims = joined("0x%dx5", 3, 4), dtag = "aBx16b" }

concat { name = "inception", dims = joined("1x%dx14x14", 192, 208, 48, 64), stag = "aBx16b" }
concat { name = "densenet", dims = joined("1x%dx14x14", 256, 32), stag = "axb", sdt = "u8" }
concat { name = "key cache", dims = joined("1x8x%dx128", 127, 1), axis = 2, sdt = "bf16" }

concat { name = "beyond 32 MiB", dims = joined("%dx4096", 2048, 15), axis = 0 }
concat {
    name = "threads", num_threads = each { 3, 7 },
    each {
        { dims = joined("2x%d", 2, 3) },
        { dims = joined("%dx4099", 5, 2), axis = 0 },
        { dims = joined("3x%dx9x11", 71, 19), stag = each { "abx", "abx:axb" } },
    },
}
concat {
    name = "stress", stress = true,
    each {
        { dims = joined("1x%d", 19, 3), num_threads = 1 },
        { dims = joined("3x%dx15x17", 16, 19), stag = each { "abx", "aBx16b", "abx:axb" } },
    },
}
