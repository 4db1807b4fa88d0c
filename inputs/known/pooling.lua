-- Known defects of pooling.
local common = require "known.common"
local has = common.has

local function is_integer_average(p) return has(p.impl, "jit_int") and p.alg ~= "max" end

local function taps(p)
    local count = 1
    for _, window in ipairs(p.windows) do count = count * window.taps end
    return count
end

known {
    id = "pooling-max-starts-in-dst-range",
    versions = common.v3,
    driver = "pooling",
    reason = "a maximum below the range of dst's type is raised to it before the post-ops",
    problem = function(p)
        return p.impl == "ref:any" and p.alg == "max" and p.post_ops[1] and p.dst.is_integer
            and p.src.type ~= p.dst.type and p.src.type ~= "u8"
    end,
    element = function(e, p) return e.before(1) < convert(p.dst.type, -math.huge) end,
}

-- An access of up to `step` channels that a vector would carry past the end of the tensor is moved
-- back, so that it ends with those channels.
local function moves_before_start(t, step, vector)
    local channels = t.dims[2]
    if channels >= 32 or t.size >= 64 then return false end
    for pixel = 0, t.size - channels, channels do
        for channel = 0, channels - 1, step do
            local at, count = pixel + channel, math.min(step, channels - channel)
            if at + 32 > t.size and at + count < vector then return true end
        end
    end
    return false
end

known {
    id = "pooling-int8-reads-before-src",
    versions = common.all,
    driver = "pooling",
    reason = "near the end of a tensor an access is moved back, even past the tensor's start",
    symptom = "crash",
    problem = function(p)
        if p.impl ~= "jit_int:avx2" or p.src.bits ~= 8 then return false end
        if p.alg ~= "max" then
            return moves_before_start(p.src, 8, 32) or moves_before_start(p.dst, 8, 8)
        end
        return moves_before_start(p.src, 32, 32)
            or moves_before_start(p.dst, 32, p.dst.dims[2] > 16 and 32 or 16)
    end,
    crash = common.is_overrun,
}

local grows_fast = { exp = true, exp_dst = true, square = true, pow = true, mul = true, div = true }

known {
    id = "pooling-int-post-op-wraps",
    versions = common.all,
    driver = "pooling",
    reason = "a large result of an integer average's post-ops becomes the least integer",
    -- The limit is 2^31. It is 2^15 for u8 on AVX2, which narrows through 16 bits that it writes
    -- unsigned and reads signed.
    problem = function(p)
        return is_integer_average(p) and common.any(p.post_ops, function(op)
            return p.dst.type == "s32" or grows_fast[op.alg]
                or op.operand and op.operand.type == "s32"
                or op.kind == "eltwise" and math.max(math.abs(op.alpha), math.abs(op.beta)) > 64
        end)
    end,
    element = function(e, p)
        if p.dst.type == "s32" then return common.wrapped(e) end
        return e.got == convert(p.dst.type, -math.huge) and e.high == convert(p.dst.type, math.huge)
    end,
}

-- The first channel after a vector whose comparison overwrites the divisor. The register is saved
-- only where the operand is loaded into it, as it is for a vector that the kernel takes for a tail.
local function first_spoilt_channel(p, op)
    local width = p.impl == "jit_int:avx2" and 8 or p.impl == "jit_int:avx512_core" and 16
    if not (width and common.compares_with_f32(op)) then return math.huge end
    if op.operand.count == 1 then return width == 16 and width or math.huge end
    local channels = p.dst.dims[2]
    return channels % width == 0 and channels < 4 * width and 2 * width or width
end

local function is_spoilt(p, channel)
    return common.any(p.post_ops, function(op) return channel >= first_spoilt_channel(p, op) end)
end

known {
    id = "pooling-comparison-loses-divisor",
    versions = common.all,
    driver = "pooling",
    reason = "a comparison post-op overwrites the divisor of an integer average's later channels",
    problem = function(p) return is_integer_average(p) and is_spoilt(p, p.dst.dims[2] - 1) end,
    element = function(e, p)
        return is_spoilt(p, e.at[2])
            and (e.got == 0 or e.got == 1 or not common.compares(p.post_ops[#p.post_ops]))
    end,
}

known {
    id = "pooling-comparison-overread",
    versions = "3.11.1-3.12.1",
    driver = "pooling, resampling, reduction, softmax",
    reason = "on AVX-512, a comparison post-op reads a whole vector of its operand for a tail",
    symptom = "crash",
    problem = function(p)
        if not (p.impl:find("^jit.*avx512") or p.impl:find("^jit.*avx10")) then return false end
        local dim = p.driver == "softmax" and p.axis + 1 or 2
        return common.any(p.post_ops, function(op)
            return common.compares_with_f32(op) and op.operand.count > 1
                and (p.driver == "reduction" or p.dst.dims[dim] % 16 > 0 and p.dst.strides[dim] == 1
                    or p.driver == "resampling" and p.dst.padding > 0)
        end)
    end,
    crash = common.is_overrun,
}

-- Whether the post-op's operand has all of dst's sizes, and a layout of the caller's for which
-- `test` holds.
local function has_full_operand(p, test)
    return common.any(p.post_ops, function(op)
        return op.kind == "binary" and op.operand.count == p.dst.count and op.operand.count > 1
            and not common.is_open(op.operand) and test(op.operand)
    end)
end

known {
    id = "pooling-plain-operand-as-blocked",
    versions = common.v3,
    driver = "pooling",
    reason = "the AVX-512 kernel works on blocked copies of plain tensors, but not of an operand",
    symptom = "value, crash",
    problem = function(p)
        return (p.impl:find("^jit:avx512") or p.impl:find("^jit:avx10")) and p.post_ops[1]
            and common.is_row_major(p.dst) and p.src.strides[2] > 1
            and (p.dst.strides[2] > 1 or p.dst.dims[2] % 16 > 0)
            and has_full_operand(p, common.is_row_major)
    end,
    crash = common.is_stray_access,
}

known {
    id = "pooling-operand-layout-ignored",
    versions = common.v2,
    extra = "3.7.2",
    driver = "pooling",
    reason = "an operand of dst's sizes is read in dst's layout, whatever its own",
    symptom = "value, crash",
    problem = function(p)
        if not p.post_ops[1] then return false end
        local is_vector_blocked = p.dst.blocks[2] == (has(p.isa, "avx512") and 16 or 8)
        return (p.impl == "simple_nhwc:any" or has(p.impl, "jit")
                or p.impl == "ref:any" and is_vector_blocked)
            and has_full_operand(p, function(operand)
                for dim, size in ipairs(operand.dims) do
                    if size > 1 and operand.strides[dim] ~= p.dst.strides[dim] then return true end
                end
                return false
            end)
    end,
    crash = common.is_stray_access,
}

-- For plain tensors the optimized kernel works on f32 copies.
local function adds_gradients_in_bf16(p)
    local t = p.diff_src
    return has(p.impl, "jit") and t and t.type == "bf16" and (t.strides[2] == 1 or t.blocks[2] > 1)
end

known {
    id = "pooling-bf16-many-taps",
    versions = common.v2,
    extra = "3.7.2",
    driver = "pooling",
    reason = "from 256 taps on, the gradient of a bf16 maximum goes to the wrong tap",
    problem = function(p)
        return p.alg == "max" and adds_gradients_in_bf16(p) and taps(p) >= 256
    end,
}

known {
    id = "pooling-bf16-narrow-gradient",
    extra = "3.7.2",
    driver = "pooling",
    reason = "the gradients of a bf16 maximum are added in bf16, even under strict accumulation",
    problem = function(p)
        return p.alg == "max" and adds_gradients_in_bf16(p)
            and common.any(p.windows, function(window) return window.stride < window.taps end)
    end,
}

known {
    id = "pooling-comparison-not-built",
    extra = "3.7.2",
    driver = "pooling, binary, layer-norm",
    reason = "the AVX-512 kernels cannot be built to compare a tail with an f32 operand",
    symptom = "error",
    problem = function(p)
        return has(p.isa, "avx512") and p.impl == ""
            and common.any(p.post_ops, common.compares_with_f32)
            and p.src.dims[p.driver == "layer-norm" and #p.src.dims or 2] % 16 > 0
    end,
}

known {
    id = "pooling-sse41-unaligned-average",
    versions = common.v2,
    extra = "3.7.2",
    driver = "pooling",
    reason = "the SSE4.1 average adds src straight from memory, which must then be aligned",
    symptom = "crash",
    problem = function(p)
        return p.impl == "jit:sse41" and p.alg ~= "max" and p.src
            and (p.src.dims[2] >= 8 or p.src.dims[2] == 4 and p.src.padding == 0)
    end,
    crash = function(cause) return cause == "protection" end,
}

known {
    id = "pooling-sse41-eltwise-tail",
    versions = common.v2,
    driver = "pooling",
    reason = "building the SSE4.1 kernel crashes for eltwise on a tail of 1 to 4 channels",
    symptom = "crash",
    problem = function(p)
        return p.isa == "sse41" and p.impl == "" and p.post_ops[1] and p.src.type == "f32"
            and (p.src.dims[2] - 1) % 8 < 4 and (p.src.strides[2] == 1 or p.src.blocks[2] == 8)
    end,
}
