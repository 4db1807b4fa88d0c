-- Known defects of resampling.
local common = require "known.common"
local has = common.has

local function by_jit(p) return has(p.impl, "jit") end
local function has_avx512(p) return has(p.isa, "avx512") or has(p.isa, "avx10") end

local function is_one_pixel(t) return t.count == t.dims[1] * t.dims[2] end

known {
    id = "resampling-one-pixel-layout",
    versions = common.v3,
    driver = "resampling",
    reason = "a src of one pixel fits two layouts, and the kernel follows a mixture of both",
    symptom = "value, stray, crash",
    problem = function(p)
        local src, dst = p.src or p.diff_src, p.dst or p.diff_dst
        if not (is_one_pixel(src) and src.dims[2] > 1 and src.blocks[2] == 1) then return false end
        -- The optimized kernels take it for channels-last, and the simple one for plain.
        local step = src.strides[#src.dims]
        return by_jit(p) and step ~= src.dims[2]
            or p.impl == "simple:any" and step ~= 1 and not is_one_pixel(dst)
    end,
    crash = common.is_stray_access,
}

known {
    id = "resampling-one-pixel-operand",
    versions = common.all,
    driver = "resampling",
    reason = "if dst is one pixel of one image, every vector gets the first channels' operands",
    symptom = "value, crash",
    problem = function(p)
        return by_jit(p) and p.post_ops[1] and p.dst.count == p.dst.dims[2]
            and common.any(p.post_ops, function(op) return op.operand and op.operand.count > 1 end)
    end,
    element = function(e) return e.index > 0 end,
    crash = common.is_overrun,
}

known {
    id = "resampling-unaligned-stream",
    versions = common.all,
    driver = "resampling",
    reason = "tensors beyond the last cache are stored by an instruction that needs an aligned dst",
    symptom = "crash",
    -- The limit is the threads' share of the last cache, which is taken to be at least 1 MiB.
    problem = function(p) return by_jit(p) and p.src and p.src.size + p.dst.size > 2 ^ 20 end,
    crash = function(cause) return cause == "protection" end,
}

-- The scales that the optimized kernels give to the sum post-ops: those that are not 0, in turn.
local function scales_in_turn(p)
    local scales, changes, count = {}, {}, 0
    for _, op in ipairs(p.post_ops) do
        if op.kind == "sum" and op.scale ~= 0 then scales[#scales + 1] = op.scale end
    end
    for n, op in ipairs(p.post_ops) do
        if op.kind == "sum" and scales[1] then
            changes[n], count = { scale = scales[count % #scales + 1] }, count + 1
        end
    end
    return count > #scales and changes, #scales
end

known {
    id = "resampling-zero-sum-takes-scale",
    versions = common.all,
    driver = "resampling, reduction",
    reason = "a sum post-op with a scale of 0 takes the scale of another one",
    problem = function(p) return by_jit(p) and scales_in_turn(p) end,
    -- With several scales, each vector begins where the one before left off.
    element = function(e, p)
        local changes, scales = scales_in_turn(p)
        return scales > 1 or e.is_right_for { post_ops = changes }
    end,
}

known {
    id = "resampling-8-blocks-not-built",
    versions = common.all,
    driver = "resampling",
    reason = "on AVX-512, the linear kernel for blocks of 8 cannot be built with some post-ops",
    symptom = "error",
    problem = function(p)
        return has_avx512(p) and p.impl == "" and p.alg == "linear" and p.post_ops[1]
            and p.src.blocks[2] == 8 and common.any(p.post_ops, function(op)
                return common.compares(op) or op.kind == "eltwise" and p.release == common.v2
            end)
    end,
}

known {
    id = "resampling-comparison-not-built",
    versions = common.v2,
    driver = "resampling, reduction",
    reason = "the AVX-512 kernels cannot be built to compare a tail with a single f32",
    symptom = "error",
    problem = function(p)
        return has_avx512(p) and p.impl == "" and common.any(p.post_ops, function(op)
            return common.compares_with_f32(op)
        end)
    end,
}

known {
    id = "resampling-dirty-padding",
    versions = common.v2,
    driver = "resampling",
    reason = "the reference kernel leaves the padding unwritten, and post-ops are applied to it",
    symptom = "padding",
    problem = function(p)
        if (p.dst or p.diff_src).padding == 0 then return false end
        return p.impl == "ref:any" or by_jit(p) and common.any(p.post_ops, common.compares)
            or p.impl == "simple:any" and p.post_ops[1]
    end,
}

known {
    id = "resampling-operand-position",
    versions = common.v2,
    driver = "resampling",
    reason = "the simple kernel finds an operand's element as if dst were row-major",
    problem = function(p)
        return p.impl == "simple:any" and p.post_ops[1] and not common.is_row_major(p.dst)
            and common.any(p.post_ops, function(op) return op.operand and op.operand.count > 1 end)
    end,
    element = function(e) return e.place ~= e.index end,
}

known {
    id = "resampling-ref-sum-reads-byte",
    versions = common.v2,
    driver = "resampling",
    reason = "the reference kernel's sum post-op reads the old dst as unsigned bytes",
    problem = function(p)
        return p.impl == "ref:any" and common.has_sum(p) and p.dst.type ~= "u8"
    end,
}
