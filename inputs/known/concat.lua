-- Known defects of concat. It also shares some of the reorder's.
local common = require "known.common"

-- The inputs are then joined in a plain buffer first.
local function splits_a_block(p)
    local axis, joined = p.axis + 1, 0
    return common.any(p.inputs, function(src)
        joined = joined + src.dims[axis]
        return joined < p.dst.dims[axis] and joined % p.dst.blocks[axis] > 0
    end)
end

known {
    id = "concat-empty-lacks-buffer",
    versions = common.all,
    driver = "concat",
    reason = "empty inputs that split a block of dst are joined in a buffer that does not exist",
    symptom = "crash",
    problem = function(p) return p.impl == "ref:any" and p.dst.count == 0 and splits_a_block(p) end,
    crash = common.is_null,
}
