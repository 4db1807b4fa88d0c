-- Known defects of f16 kernels, which need a CPU with AVX-512 fp16.
local common = require "known.common"

local may_narrow = { relaxed = true, any = true, f16 = true }

-- The most windows that a position of src lies in. The optimized kernel takes no dilation.
local function overlap(p)
    local count = 1
    for n, window in ipairs(p.windows) do
        count = count * math.min(math.ceil(window.taps / window.stride), p.diff_dst.dims[n + 2])
    end
    return count
end

-- Each window that the element lies in: its index in diff_dst, and what its gradient is divided by.
local function windows_over(e, p)
    local found = { { index = e.at[1] * p.diff_dst.dims[2] + e.at[2], divisor = 1 } }
    for n, window in ipairs(p.windows) do
        local outer, outputs = found, p.diff_dst.dims[n + 2]
        local position = e.at[n + 2] + window.left_padding
        local first = math.max((position - window.taps) // window.stride + 1, 0)
        found = {}
        for output = first, math.min(position // window.stride, outputs - 1) do
            local start = output * window.stride - window.left_padding
            local real = math.min(start + window.taps, p.diff_src.dims[n + 2]) - math.max(start, 0)
            local taps = p.alg == "avg_p" and window.taps or p.alg == "avg_np" and real or 1
            for _, w in ipairs(outer) do
                local index = w.index * outputs + output
                found[#found + 1] = { index = index, divisor = w.divisor * taps }
            end
        end
    end
    return found
end

known {
    id = "pooling-f16-narrow-gradient",
    versions = common.v3,
    driver = "pooling",
    reason = "the gradients of overlapping f16 windows are added in f16, even under strict "
        .. "accumulation",
    -- For plain tensors the kernel works on f32 copies. The first gradient of a maximum is exact in
    -- f16, so it takes three for the sum to be rounded twice.
    problem = function(p)
        local t = common.has(p.impl, "jit") and p.diff_src
        return t and t.type == "f16" and not may_narrow[p.attr_acc_mode]
            and (t.blocks[2] > 1 or not common.is_row_major(t))
            and overlap(p) > (p.alg == "max" and 2 or 1)
    end,
    -- Each addition may lose half a unit in the last place of a partial sum. That lies between the
    -- sum of the negative terms and the sum of the positive ones.
    element = function(e, p)
        local windows, positive, negative = windows_over(e, p), 0, 0
        for _, window in ipairs(windows) do
            local term = e.input("diff_dst", window.index) / window.divisor
            positive, negative = positive + math.max(term, 0), negative - math.min(term, 0)
        end
        local rounding = math.max(positive, negative) * 2 ^ -11 + 2 ^ -25
        return #windows > 1 and math.abs(e.got - e.right) <= #windows * rounding
    end,
}
