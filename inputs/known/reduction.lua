-- Known defects of reductions.
local common = require "known.common"

local function is_per_channel(op)
    return op.kind == "binary" and op.operand.count > 1 and op.operand.count == op.operand.dims[2]
end

-- A batch of 1 may have any stride. The optimized kernels ignore it when they accept dst, but their
-- post-ops find the channel by the remainder of a division by it.
known {
    id = "reduction-inner-batch-operand",
    versions = common.v3,
    driver = "reduction, resampling",
    reason = "if a batch of 1 lies just inside the channels, all get the first channel's operand",
    problem = function(p)
        local t = p.dst
        return common.has(p.impl, "jit") and common.any(p.post_ops, is_per_channel)
            and t.strides[1] == t.strides[2] and t.strides[2] > 1
    end,
    element = function(e, p)
        local changes, strides = {}, {}
        for dim = 1, #p.dst.dims do strides[dim] = 0 end
        for n, op in ipairs(p.post_ops) do
            if is_per_channel(op) then changes["post_op" .. n - 1] = { strides = strides } end
        end
        return e.is_right_for(changes)
    end,
}
