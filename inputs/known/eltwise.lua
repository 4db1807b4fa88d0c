-- Known defects of eltwise functions, alone or as post-ops.
local common = require "known.common"
local has, is_flat = common.has, common.is_flat
local abs = math.abs

local FLT_MAX = 0x1.fffffep127

local function is_jit(p) return p.impl:find("^jit") end
local function is_nan(x) return x ~= x end

local function is_gelu_erf(f) return f.alg == "gelu_erf" end
local function is_steep_soft_relu(f) return f.alg == "soft_relu" and abs(f.alpha) > 1 end

local function applies(p, is_it)
    return p.dst and (p.driver == "eltwise" and is_it(p) or common.any(p.post_ops, is_it))
end

-- Whether a function for which `is_it` holds gets an argument that overflows. A post-op's argument
-- is known only to within the kernel's rounding, so it gets a margin.
local function meets_overflow(e, p, is_it, overflows)
    -- After further post-ops, the infinity can have become any value.
    local function spoils(n) return n < #p.post_ops or e.got == e.right * math.huge end
    if p.driver == "eltwise" and is_it(p) and overflows(e.src, p) then return spoils(0) end
    for n, op in ipairs(p.post_ops) do
        if is_it(op) and overflows(e.before(n) * (e.dst_scales or 1) * (1 + 2 ^ -10), op) then
            return spoils(n)
        end
    end
    return false
end

known {
    id = "eltwise-s32-wraps",
    versions = common.all,
    driver = "eltwise",
    reason = "an s32 result of 2^31 or more becomes the least integer",
    problem = function(p) return p.dt == "s32" and is_jit(p) end,
    element = common.wrapped,
}

known {
    id = "eltwise-int-dirty-padding",
    versions = common.all,
    driver = "eltwise",
    reason = "the integer kernel runs over the padding, even where f(0) is not 0",
    symptom = "padding",
    problem = function(p)
        if not (has(p.impl, "jit_int") and p.dst.padding > 0) then return false end
        local at_zero = p.alg == "linear" and p.beta
            or p.alg == "clip" and math.min(math.max(0, p.alpha), p.beta)
        return at_zero and convert(p.alg == "clip" and "s8" or p.dt, at_zero) ~= 0
    end,
}

known {
    id = "eltwise-u8-negative-clip",
    versions = common.v3,
    driver = "eltwise",
    reason = "the AVX-512 kernel stores a negative result of clip as the largest u8",
    problem = function(p)
        return p.dt == "u8" and p.alg == "clip" and p.beta < -0.5 and has(p.impl, "avx512")
    end,
    element = function(e) return e.got == 255 end,
}

known {
    id = "gelu-erf-overflows",
    versions = common.v3,
    driver = "eltwise, inner-product, binary, pooling, resampling, reduction",
    reason = "the AVX-512 kernel doubles src before it halves it",
    problem = function(p)
        -- Where the implementation's name does not say which ISA its post-ops use, take the CPU's.
        local is_unnamed = has(p.impl, "gemm") and not has(p.impl, "brg") or p.impl == "jit:uni"
        local isa = is_unnamed and p.isa or p.impl
        return (has(isa, "avx512") or has(isa, "avx10")) and applies(p, is_gelu_erf)
    end,
    element = function(e, p)
        return e.src == math.huge and is_nan(e.got)
            or meets_overflow(e, p, is_gelu_erf, function(x) return x >= 2 ^ 127 end)
    end,
}

known {
    id = "soft-relu-overflows",
    versions = common.v3,
    extra = "2.7.5",
    driver = "eltwise, inner-product, binary, pooling, resampling, reduction",
    reason = "where alpha * src overflows, the result is infinite instead of src",
    problem = function(p) return applies(p, is_steep_soft_relu) end,
    element = function(e, p)
        local function overflows(x, f) return f.alpha * x > FLT_MAX end
        return meets_overflow(e, p, is_steep_soft_relu, overflows)
    end,
}

known {
    id = "eltwise-ref-block-order",
    versions = common.v2,
    driver = "eltwise",
    reason = "padded channel blocks are taken to lie between the batch and the spatial dims",
    symptom = "value, padding",
    problem = function(p)
        local t = p.dst
        if not (t and has(p.impl, "ref") and t.padding > 0 and not p.post_ops[1]) then
            return false
        end
        local block, spatial = t.blocks[2], t.count // math.max(t.dims[1] * (t.dims[2] or 1), 1)
        return (block == 8 or block == 16) and t.dims[2] > block and t.strides[2] ~= spatial * block
    end,
    element = function(e) return e.unwritten end,
}

known {
    id = "elu-backward-tiny-src",
    versions = common.v2,
    driver = "eltwise",
    reason = "the slope is alpha, not 1, for a positive src so small that exp(src) rounds to 1",
    problem = function(p) return p.alg == "elu" and p.diff_src and p.alpha ~= 1 and is_jit(p) end,
    element = function(e, p)
        local x = p.alpha * e.diff_dst
        return e.src > 0 and e.src < 2 ^ -23 and e.is(x, abs(x) * 2 ^ -22)
    end,
}

known {
    id = "swish-backward-nan",
    versions = common.all,
    driver = "eltwise",
    reason = "where alpha * src overflows, the slope is NaN instead of 0 or 1",
    problem = function(p) return p.alg == "swish" and p.diff_src and abs(p.alpha) > 1 end,
    element = function(e, p) return abs(p.alpha * e.src) > FLT_MAX and is_nan(e.got) end,
}

known {
    id = "gelu-tanh-backward-nan",
    versions = common.all,
    driver = "eltwise",
    reason = "where the cube of src overflows, the slope is NaN instead of 0 or 1",
    problem = function(p) return p.alg == "gelu_tanh" and p.diff_src end,
    element = function(e) return abs(e.src) > 1.1e13 and is_nan(e.got) end,
}

known {
    id = "mish-backward-large-src",
    versions = common.all,
    driver = "eltwise",
    reason = "exp(src) is clamped but src is not, so far from 0 the slope grows without bound",
    problem = function(p) return p.alg == "mish" and p.diff_src and is_jit(p) end,
    element = function(e)
        if e.src > 2e12 then return is_nan(e.got) or e.got / e.diff_dst > 1 end
        return e.src < -FLT_MAX / 4 and is_nan(e.got)
    end,
}

-- Whether the reference implementation takes its general loop over the dims, and not its flat loop
-- for dense tensors.
local function walks_dims(p)
    local data, output = p.src or p.dst, p.diff_src or p.dst
    return p.impl == "ref:any" and (p.post_ops[1] or not is_flat(data) or not is_flat(output)
        or p.diff_dst and not is_flat(p.diff_dst))
end

known {
    id = "eltwise-ref-five-dims",
    versions = common.all,
    driver = "eltwise",
    reason = "the reference kernel walks five dims; of more, it skips some and misplaces the rest",
    symptom = "value, padding, stray, crash",
    problem = function(p)
        return #p.dims > 5 and math.max(table.unpack(p.dims, 3)) > 1 and walks_dims(p)
    end,
    -- src and dst are misplaced alike, so what is written is right. But it may be written twice,
    -- and the other inputs are read from other places.
    element = function(e, p)
        return e.unwritten or p.inplace or p.accumulate or p.diff_src
            or common.any(p.post_ops, function(op) return op.operand and op.operand.count > 1 end)
    end,
    crash = common.is_stray_access,
}

known {
    id = "eltwise-ref-one-dim",
    versions = common.v2,
    driver = "eltwise",
    reason = "the reference kernel finds no channels in a tensor of one dim, and writes nothing",
    problem = function(p) return #p.dims == 1 and walks_dims(p) end,
    element = function(e, p) return e.unwritten or p.accumulate end,
}

known {
    id = "eltwise-avx2-illegal-instruction",
    versions = common.v3,
    driver = "eltwise",
    reason = "kernels of AVX2 and below are offered for 16-bit types that they cannot convert",
    symptom = "crash",
    problem = function(p)
        local is_older = p.impl == "jit:avx2" or p.impl == "jit:avx" or p.impl == "jit:sse41"
        return is_older and (p.dt == "bf16" or p.dt == "f16")
    end,
    crash = function(cause, p) return cause == "instruction" or p.impl ~= "jit:avx2" end,
}

known {
    id = "eltwise-older-kernel-misreads",
    versions = common.v3,
    driver = "eltwise",
    reason = "older kernels are offered for f8, and those below AVX2 for f16, and get them wrong",
    symptom = "value, padding, stray, crash",
    problem = function(p)
        if p.dt == "f16" then return p.impl == "jit:avx" or p.impl == "jit:sse41" end
        return common.is_f8(p.dt) and is_jit(p) and not has(p.impl, "avx10")
    end,
}

known {
    id = "eltwise-sum-ignored",
    versions = common.v2,
    driver = "eltwise",
    reason = "a sum post-op is accepted, but the old dst is read as 0",
    problem = function(p)
        return common.any(p.post_ops, function(op) return op.kind == "sum" and op.scale ~= 0 end)
    end,
    element = function(e, p)
        local sums = {}
        for n, op in ipairs(p.post_ops) do
            -- The zero point is still subtracted, which no change of parameters can express.
            if op.kind == "sum" and op.zero_point ~= 0 then return true end
            if op.kind == "sum" then sums[n] = { scale = 0 } end
        end
        return e.is_right_for { post_ops = sums }
    end,
}
