-- Known defects of softmax.
local common = require "known.common"

local function is_per_channel(op) return op.kind == "binary" and op.operand.mask == 2 end

-- The optimized kernels take no notice of offsets.
local function without_offsets() return { src = { offset = 0 }, dst = { offset = 0 } } end

known {
    id = "softmax-transposed-operand",
    versions = common.v3,
    driver = "softmax",
    reason = "an operand for each channel is misindexed if the channels are the outermost dim",
    symptom = "value, crash",
    problem = function(p)
        return p.impl ~= "" and common.by_jit(p) and p.dst and #p.dims > 1
            and p.dst.strides[2] > p.dst.strides[1] and p.dims[1] > 1
            and common.any(p.post_ops, is_per_channel)
    end,
    -- A vector of neighbours in dst gets the operands of successive channels.
    element = function(e, p)
        for lane = 0, math.min(e.place - p.dst.offset, 15) do
            local changes, strides = without_offsets(), {}
            local channel = (e.place - p.dst.offset - lane) // p.dst.strides[2] + lane
            for dim = 1, #p.dims do strides[dim] = 0 end
            for n, op in ipairs(p.post_ops) do
                if is_per_channel(op) then
                    changes["post_op" .. n - 1] = { offset = channel, strides = strides }
                end
            end
            if e.is_right_for(changes) ~= false then return true end
        end
        return false
    end,
    crash = common.is_stray_access,
}

-- The mask is saved wherever the operand is first loaded into a register. So it is lost only to a
-- whole vector of f32, which is compared straight from memory.
local function overwrites_tail_mask(op)
    return common.compares_with_f32(op)
        and op.operand.count > 1
end

known {
    id = "softmax-comparison-loses-tail",
    versions = common.v3,
    driver = "softmax",
    reason = "after a comparison post-op, the last partial vector of a row is not stored",
    problem = function(p)
        return p.impl == "jit:avx2" and common.any(p.post_ops, overwrites_tail_mask)
            and (p.dims[p.axis + 1] > 8 or p.dst.strides[p.axis + 1] > 1)
    end,
    -- An f32 dst may hold an intermediate result: src less its row's maximum, or the exp of that.
    -- Other types are stored without the mask, but after a comparison with an operand of 0.
    element = function(e, p)
        local length = p.dims[p.axis + 1]
        return e.at[p.axis + 1] >= length - length % 8
            and (p.dst.type ~= "f32" or e.unwritten or e.got <= 1)
    end,
}

known {
    id = "softmax-view-offset-ignored",
    versions = common.v3,
    driver = "softmax",
    reason = "the optimized kernels take a view to begin where its parent does",
    symptom = "value, stray",
    problem = function(p)
        return common.by_jit(p) and p.src and (p.src.offset > 0 or p.dst.offset > 0)
    end,
    element = function(e) return e.is_right_for(without_offsets()) end,
}

known {
    id = "softmax-scale-ignored",
    versions = common.v2,
    driver = "softmax",
    reason = "the kernels below AVX-512 accept an output scale for f32, and do not apply it",
    problem = function(p)
        return (p.impl == "jit:avx2" or p.impl == "jit:sse41") and (p.src_scales or p.dst_scales)
    end,
    element = function(e)
        -- Apart from the missing scale, the result must be as accurate as any other.
        local undo = (e.dst_scales or 1) / (e.src_scales or 1)
        local bound = math.max(e.high - e.right, e.right - e.low)
        return e.is(e.right * undo, bound * math.abs(undo))
    end,
}
