-- Known defects of prelu.
local common = require "known.common"

known {
    id = "prelu-backward-by-row-unwritten",
    versions = common.v3,
    driver = "prelu",
    reason = "with weights of 1xCxHx1, the backward pass writes nothing",
    problem = function(p)
        local src, wei = p.src.dims, p.wei.dims
        return p.impl == "ref:any" and p.diff_src and #src == 4 and p.wei.count < p.src.count
            and wei[1] == 1 and wei[2] == src[2] and wei[3] > 1 and wei[4] == 1
    end,
    element = function(e) return e.unwritten end,
}

known {
    id = "prelu-permuted-channel",
    versions = common.all,
    driver = "prelu",
    reason = "the channels are taken to be the second dim in memory if they lie outside the third",
    problem = function(p)
        return p.impl == "jit_uni" and p.wei.count < p.src.count
            and common.has_dim_outside_channels(p.src) and p.src.strides[2] > 1
    end,
    element = function(e, p)
        if e.tensor == "diff_wei" then return true end
        local channels = p.src.dims[2]
        local channel = e.place // (p.src.count // (p.src.dims[1] * channels)) % channels
        return e.is_right_for { wei = common.read_at(p.wei, channel) }
    end,
}

-- The length of the last, partial vector, with the padding.
local function tail(p) return (p.src.count + p.src.padding) % common.vector_width(p) end

known {
    id = "prelu-tail-without-padding",
    versions = common.all,
    driver = "prelu",
    reason = "with a weight for each element, the last vector is sized without the padding",
    symptom = "value, padding, stray, crash",
    problem = function(p)
        return p.impl == "jit_uni" and p.wei.count == p.src.count and p.src.padding > 0
            and tail(p) > 0 and p.src.count + p.src.padding ~= p.src.blocks[2]
    end,
    -- Each thread follows its share with such a vector, and with the zeros of a block's padding.
    element = function(e, p)
        return e.got == 0 or e.place >= p.src.count + p.src.padding - tail(p)
    end,
    crash = common.is_overrun,
}

known {
    id = "prelu-empty-sum-unwritten",
    versions = common.all,
    driver = "prelu",
    reason = "for an empty src, diff_weights is not set to 0",
    problem = function(p) return p.diff_wei and p.src.count == 0 end,
    element = function(e) return e.unwritten end,
}

known {
    id = "prelu-empty-divides-by-zero",
    versions = common.all,
    driver = "prelu",
    reason = "the backward pass divides by the number of weights, even if there are none",
    symptom = "crash",
    problem = function(p)
        return p.impl == "" and p.diff_wei and p.wei.count == 0
            and table.concat(p.wei.dims, "x") ~= table.concat(p.src.dims, "x")
    end,
    crash = common.is_division,
}
