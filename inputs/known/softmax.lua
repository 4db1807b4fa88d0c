-- Known defects of softmax.
local common = require "known.common"

local function has_binary(p, test)
    return common.any(p.post_ops, function(op) return op.kind == "binary" and test(op) end)
end

known {
    id = "softmax-transposed-operand",
    versions = common.v3,
    driver = "softmax",
    reason = "an operand for each channel is misindexed if the channels are the outermost dim",
    symptom = "value, crash",
    problem = function(p)
        return p.impl ~= "" and common.by_jit(p) and p.dst and #p.dims > 1
            and p.dst.strides[2] > p.dst.strides[1] and p.dims[1] > 1
            and has_binary(p, function(op) return op.operand.mask == 2 end)
    end,
}

local compares = { eq = true, ne = true, lt = true, le = true, gt = true, ge = true }

known {
    id = "softmax-comparison-loses-tail",
    versions = common.v3,
    driver = "softmax",
    reason = "after a comparison post-op, the last partial vector of a row is not stored",
    problem = function(p)
        return p.impl == "jit:avx2" and has_binary(p, function(op) return compares[op.alg] end)
    end,
    element = function(e, p)
        local length = p.dims[p.axis + 1]
        return e.at[p.axis + 1] >= length - length % 8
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
