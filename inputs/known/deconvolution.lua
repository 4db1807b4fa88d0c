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

-- Whether a stride longer than the kernel leaves rows or planes inside dst without a tap.
local function has_holes(p)
    for d = 1, #p.windows - 1 do
        local w = p.windows[d]
        if w.taps < w.stride and w.right_padding >= 0 then return true end
    end
    return false
end

local function is_in_hole(e, p)
    for d = 1, #p.windows - 1 do
        local w = p.windows[d]
        if (e.at[2 + d] + w.left_padding) % w.stride >= w.taps then return true end
    end
    return false
end

-- Whether the strided kernel corrects its sums, for a zero point or for an s8 src that it shifts.
local function has_corrections(p)
    return has(p.impl, "brgconv_strided")
        and (p.src_zero_points or p.src.type == "s8" and not has(p.impl, "amx"))
end

known {
    id = "deconv-int8-rows-without-taps",
    versions = common.v2,
    driver = "deconvolution",
    reason = "with u8 src, a row of dst that no tap reaches gets a tap from beyond the kernel",
    symptom = "value, crash",
    problem = function(p)
        return by_int8_kernel(p) and p.src.type == "u8" and not p.src_zero_points and has_holes(p)
    end,
    element = is_in_hole,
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

known {
    id = "deconv-compensation-row-overflows",
    versions = "3.13.4",
    driver = "deconvolution",
    reason = "a row of int8 corrections is not rounded up to a multiple of the stride",
    symptom = "value, crash",
    problem = function(p)
        return has_corrections(p) and p.dst.dims[#p.dst.dims] % p.windows[#p.windows].stride > 0
    end,
    -- The row has the columns of one remainder after another. Those past its end are lost, and on
    -- another thread they can overwrite the start of the next row.
    element = function(e, p)
        local width, stride = p.dst.dims[#p.dst.dims], p.windows[#p.windows].stride
        local steps, column = (width + stride - 1) // stride, e.at[#e.at]
        local place = column % stride * steps + column // stride
        return place >= width or p.threads > 1 and place < steps * stride - width
    end,
    crash = function(cause) return cause == "overrun" or cause == "other" end,
}

known {
    id = "deconv-holes-get-stale-correction",
    versions = "3.13.4",
    driver = "deconvolution",
    reason = "a row of dst that no tap reaches gets an int8 correction from stale memory",
    problem = function(p) return has_corrections(p) and not has(p.impl, "amx") and has_holes(p) end,
    element = is_in_hole,
}
