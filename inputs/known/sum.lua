-- Known defects of sum.
local common = require "known.common"

known {
    id = "sum-view-overruns-scratchpad",
    versions = common.all,
    driver = "sum, eltwise",
    reason = "the f32 accumulator takes the offset of a dst view, but has no memory for it",
    -- It overruns the heap, and so corrupts the library's own objects.
    symptom = "value, stray, error, crash, hang",
    problem = function(p)
        return p.impl ~= "" and common.ends_in_reorder(p) and p.dst.offset > 0 and p.dst.count > 0
    end,
    element = function(_, p) return common.lands_nearby(p.dst) end,
    crash = function(cause, p) return cause ~= "null" or common.lands_nearby(p.dst) end,
}

known {
    id = "sum-dst-inherits-offset",
    versions = common.all,
    driver = "sum",
    reason = "the layout chosen for dst keeps the offset of a view in src, but its size does not",
    symptom = "value, stray, crash",
    problem = function(p) return p.dst.offset > 0 and not p.dst.parent end,
    crash = common.is_stray_access,
}
