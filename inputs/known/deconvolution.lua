-- Known defects of deconvolution.
local common = require "known.common"
local has = common.has

local function by_int8_kernel(p) return p.impl:find("^jit_.*deconv") or has(p.impl, "_int8") end

known {
    id = "deconv-empty-divides-by-zero",
    versions = common.all,
    driver = "deconvolution",
    reason = "the int8 kernels share out an empty batch, and divide by its size",
    symptom = "crash",
    problem = function(p) return by_int8_kernel(p) and p.src and p.src.dims[1] == 0 end,
    crash = common.is_division,
}

-- Whether a stride longer than the kernel leaves this row or plane of dst without a tap.
local function is_hole(w, at) return (at + w.left_padding) % w.stride >= w.taps end

known {
    id = "deconv-int8-rows-without-taps",
    versions = common.v2,
    driver = "deconvolution",
    reason = "with u8 src, a row of dst that no tap reaches gets a tap from beyond the kernel",
    symptom = "value, crash",
    problem = function(p)
        if not (by_int8_kernel(p) and p.src.type == "u8") or p.src_zero_points then return false end
        for d = 1, #p.windows - 1 do
            local w = p.windows[d]
            if w.taps < w.stride and w.right_padding >= 0 then return true end
        end
        return false
    end,
    element = function(e, p)
        local rows = #p.windows - 1
        return is_hole(p.windows[rows], e.at[2 + rows]) or is_hole(p.windows[1], e.at[3])
    end,
    crash = common.is_stray_access,
}

-- The sum of an output channel's weights, each times the zero point of its input channel.
local function compensation(e, p, channel)
    local length = p.wei.count // p.dst.dims[2]
    local inputs = p.wei.dims[#p.wei.dims - #p.windows]
    local first_input = channel // p.wei.dims[#p.wei.dims - #p.windows - 1] * inputs
    local sum = 0
    for k = 0, length - 1 do
        local zero_point = e.input("src_zero_points", first_input + k * inputs // length)
        sum = sum + e.input("wei", channel * length + k) * zero_point
    end
    return sum
end

known {
    id = "deconv-first-zero-point-twice",
    versions = common.v2,
    driver = "deconvolution",
    reason = "the correction for src's zero points by channel is multiplied by the first of them",
    problem = function(p)
        return p.impl ~= "" and not p.impl:find("^jit_.*deconv") and p.src_zero_points
            and p.src_zero_points.mask ~= 0
    end,
    element = function(e, p)
        -- A post-op or saturation hides the right sum.
        if #p.post_ops > 0 or p.dst.bits < 32 then return true end
        local scale = (e.src_scales or 1) * (e.wei_scales or 1) / (e.dst_scales or 1)
        local excess = compensation(e, p, e.at[2]) * (1 - e.input("src_zero_points", 0)) * scale
        return e.is(e.right + excess, (math.abs(e.right) + math.abs(excess)) * 2 ^ -21)
    end,
}
