-- The passes and the sizes that the sets of the three normalizations share.
local edges = require "shapes.edges"

local normalization = {}

-- Between them, these two read and write every tensor.
normalization.training = { dir = each { "FWD_D", "BWD_DW" }, flags = "CH" }

-- The same for an empty tensor, whose statistics have no value that could be checked.
normalization.on_nothing = { dir = each { "FWD_I", "BWD_DW" }, flags = "CH" }

-- Returns a function that cycles through the passes, and through the driver's own `extra` ones.
function normalization.passes_in_turn(extra)
    return edges.in_turn {
        { flags = "CH" }, { dir = "BWD_DW", flags = "CH" }, { dir = "FWD_I", flags = "GCH" },
        { dir = "BWD_D" }, { dir = "FWD_I", flags = "C" }, table.unpack(extra or {}),
    }
end

-- Every direction with every choice of G, C and H that it takes, each with the flags `more` too.
function normalization.every_pass(more)
    local passes = {}
    for _, flags in ipairs { "", "G", "C", "H", "CH", "GC", "GH", "GCH" } do
        for _, dir in ipairs { "FWD_D", "FWD_I", flags:find "[CH]" and "BWD_DW" or "BWD_D" } do
            passes[#passes + 1] = { dir = dir, flags = flags .. (more or "") }
        end
    end
    return passes
end

-- Turns "2x17x5x3" into the keys of a batch normalization, or with `groups` of a group one.
function normalization.sizes(shape, groups)
    local dims, keys = {}, { g = groups }
    for size in shape:gmatch "%d+" do dims[#dims + 1] = tonumber(size) end
    keys.mb, keys.ic = dims[1], dims[2]
    for back = 1, #dims - 2 do keys[({ "iw", "ih", "id" })[back]] = dims[#dims + 1 - back] end
    return keys
end

-- The scales bring the results into the range of an integer dst, and the third pair saturates it.
normalization.quantized = each {
    { dt = "f32:s8", attr_scales = "dst:common:0.03" },
    { dt = "f32:u8", attr_scales = "dst:common:0.015625" },
    { dt = "s8", attr_scales = "src:common:64+dst:common:0.3" },
    { dt = "u8:s8" },
    { dt = each { "s8:f32", "u8:f32" }, attr_scales = "src:common:7.3" },
}

return normalization
