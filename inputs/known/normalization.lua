-- Known defects of layer, batch and group normalization.
local common = require "known.common"

local function is_backward(p) return p.dir:find "BWD" ~= nil end

-- The tensor that has the second of the problem's layouts.
local function dst_of(p) return p.dst or p.diff_dst end

local function bound_of(e, right) return math.max(e.high - right, right - e.low) end

-- What the library wrongly subtracts from a row of diff_src, and the rounding error of that.
local function term_through_mean(e, p, row)
    local length, sum, size = p.dims[#p.dims], 0, 0
    local input, has_scale = e.input, p.scale
    for c = 0, length - 1 do
        local term = input("diff_dst", row * length + c) * (has_scale and input("scale", c) or 1)
        sum, size = sum + term, size + math.abs(term)
    end
    local factor = 1 / length / math.sqrt(e.input("variance", row) + p.eps)
    return { row = row, value = sum * factor, error = size * factor * (length + 15) * 2 ^ -24 }
end

local function lacks(e, term)
    local right = e.right
    return e.is(right - term.value, bound_of(e, right) + term.error)
end

local last_term = {}

known {
    id = "lnorm-rms-backward-subtracts-mean",
    versions = common.v3,
    driver = "layer-norm",
    reason = "the gradient of RMS normalization has a term for the mean, which is never subtracted",
    problem = function(p)
        return common.has(p.flags, "M") and not common.has(p.flags, "G") and is_backward(p)
    end,
    -- The term is kept for the row's next element. It may be of other data, so a miss renews it.
    element = function(e, p)
        local dims = p.dims
        local row = e.index // dims[#dims]
        if e.tensor ~= "diff_src" then return false end
        if last_term.row == row and lacks(e, last_term) then return true end
        last_term = term_through_mean(e, p, row)
        return lacks(e, last_term)
    end,
}

-- The strides of a tensor without gaps whose dims lie in the same order as those of `t`.
local function packed_strides(t)
    local strides = {}
    for dim = 1, #t.dims do
        strides[dim] = 1
        for other, size in ipairs(t.dims) do
            if t.strides[other] < t.strides[dim] then strides[dim] = strides[dim] * size end
        end
    end
    return strides
end

local function has_strides(t, strides)
    for dim, size in ipairs(t.dims) do
        if t.blocks[dim] > 1 and t.padding > 0 then return false end
        if size > 1 and (t.strides[dim] ~= strides[dim] or t.blocks[dim] > 1) then return false end
    end
    return true
end

local function is_optimized(p) return p.impl ~= "" and common.by_jit(p) end

-- The optimized kernels of layer normalization walk through all tensors row after row.
local function as_packed_rows(p)
    local layout = { offset = 0, strides = packed_strides(p.src) }
    if p.dst then return { src = layout, dst = layout } end
    return { src = layout, diff_dst = layout, diff_src = layout }
end

local function is_right_for_packed_rows(e, p) return e.is_right_for(as_packed_rows(p)) end

local function has_gaps(t) return t.offset > 0 or not common.is_dense(t) end

known {
    id = "lnorm-dst-layout-ignored",
    versions = common.v3,
    driver = "layer-norm",
    reason = "the optimized kernels take dst and diff_dst to have the layout of src",
    symptom = "value, padding",
    problem = function(p)
        return is_optimized(p) and not has_gaps(p.src) and not has_gaps(dst_of(p))
            and not has_strides(dst_of(p), p.src.strides)
    end,
    element = is_right_for_packed_rows,
}

known {
    id = "lnorm-gaps-ignored",
    versions = common.all,
    driver = "layer-norm",
    reason = "the optimized kernels take no notice of gaps between rows, or of a view's offset",
    symptom = "value, stray",
    problem = function(p) return is_optimized(p) and (has_gaps(p.src) or has_gaps(dst_of(p))) end,
    element = is_right_for_packed_rows,
}

local function varies_by_row(op)
    return op.kind == "binary" and op.operand.count > op.operand.dims[#op.operand.dims]
end

known {
    id = "lnorm-permuted-operand",
    versions = common.v3,
    driver = "layer-norm",
    reason = "the operand of a post-op is indexed as if the rows of dst were in row-major order",
    problem = function(p)
        return p.impl == "simple:any" and common.any(p.post_ops, varies_by_row)
            and not common.is_row_major(p.src)
    end,
    element = function(e, p)
        local changes = as_packed_rows(p)
        for n, op in ipairs(p.post_ops) do
            if op.kind == "binary" then
                local operand, rest, fixed = op.operand, e.place, { offset = 0, strides = {} }
                for dim = #p.dims, 1, -1 do
                    local at = rest % p.dims[dim] % operand.dims[dim]
                    fixed.offset, fixed.strides[dim] = fixed.offset + at * operand.strides[dim], 0
                    rest = rest // p.dims[dim]
                end
                changes["post_op" .. n - 1] = fixed
            end
        end
        return e.is_right_for(changes)
    end,
}

local function varies_along_row(op)
    return op.kind == "binary" and op.operand.dims[#op.operand.dims] > 1
end

-- The code for post-ops knows three orders of the first dims, and takes the stride of the last dim
-- but one for the length of a row.
local function confuses_post_ops(p)
    local s, length = p.dst.strides, p.dims[#p.dims]
    local is_known_order = s[1] >= s[2] and s[2] >= (s[3] or 0) or s[1] == 1 or s[2] == 1
    return not is_known_order or s[#s - 1] > length and p.dst.count > length
        or s[#s - 1] < length and length > (common.has(p.isa, "avx512") and 16 or 8)
end

known {
    id = "lnorm-permuted-channel-operand",
    versions = common.v3,
    driver = "layer-norm",
    reason = "with the rows in another order, an operand for each channel gets a wild address",
    symptom = "value, crash",
    problem = function(p)
        return p.impl == "jit:uni" and common.any(p.post_ops, varies_along_row)
            and (confuses_post_ops(p) or not has_strides(p.dst, p.src.strides))
    end,
    element = function(e) return e.tensor == "dst" end,
    crash = function(cause) return common.is_stray_access(cause) or cause == "protection" end,
}

local function adds_old_dst(op) return op.kind == "sum" and op.scale ~= 0 end

known {
    id = "lnorm-sum-ignored",
    versions = "3.11.1-3.12.1",
    driver = "layer-norm",
    reason = "a sum post-op is accepted, but not applied",
    problem = function(p) return common.any(p.post_ops, adds_old_dst) end,
    variant = function(p)
        local sums = {}
        for n, op in ipairs(p.post_ops) do sums[n] = adds_old_dst(op) and { scale = 0 } or nil end
        return { post_ops = sums }
    end,
}

known {
    id = "lnorm-ref-padding-unwritten",
    versions = common.all,
    driver = "layer-norm",
    reason = "the reference kernel does not zero the padding of dst or of the statistics",
    symptom = "padding",
    problem = function(p)
        return common.has(p.impl, "ref") and p.dst
            and (p.dst.padding > 0 or p.dir == "FWD_D" and p.variance.padding > 0)
    end,
}

local function compares_with_tail(op)
    return common.compares_with_f32(op)
        and op.operand.count > 1 and op.operand.count % 16 > 0
end

known {
    id = "norm-comparison-overreads-operand",
    versions = "3.11.1-3.12.1",
    driver = "layer-norm, group-norm",
    reason = "a comparison post-op reads a whole vector at the end of its operand",
    symptom = "crash",
    problem = function(p)
        return common.has(p.impl, "jit") and common.has(p.isa, "avx512")
            and common.any(p.post_ops, compares_with_tail)
    end,
    crash = common.is_overrun,
}

known {
    id = "bnorm-fused-relu-leaks",
    versions = common.all,
    driver = "batch-norm",
    reason = "beside a leaky ReLU as a post-op, the fused ReLU is left out",
    problem = function(p)
        return common.has(p.impl, "jit") and common.has(p.flags, "R") and p.post_ops[1]
            and p.post_ops[1].alpha ~= 0
    end,
    element = function(e, p) return e.right == 0 and e.got * p.post_ops[1].alpha < 0 end,
}

local function has_operands(op) return op.kind == "binary" and op.operand.count > 1 end

local function overruns(p)
    return p.dst and (common.by_jit(p) or common.any(p.post_ops, has_operands))
end

-- The optimized kernels then run past their tensors. The reference kernel visits each element once
-- for each channel, which multiplies its sums and their errors, and in place also repeats its work.
known {
    id = "gnorm-no-image-has-width",
    versions = common.v3,
    driver = "group-norm",
    reason = "without spatial dims, the number of channels is taken for the width of an image too",
    symptom = "value, stray, crash",
    problem = function(p)
        return p.impl ~= "" and #p.src.dims == 2 and p.src.dims[2] > 1 and p.src.count > 0
    end,
    element = function(e, p)
        if overruns(p) or p.inplace and (e.tensor == "dst" or e.tensor == "diff_src") then
            return true
        end
        local channels = p.src.dims[2]
        local times = (e.tensor == "diff_scale" or e.tensor == "diff_shift") and channels or 1
        local bound = bound_of(e, e.right) + math.abs(e.right) * 2 ^ -24
        return e.is(e.right * times, bound * channels * times)
    end,
    crash = function(cause, p) return overruns(p) and common.is_stray_access(cause) end,
}

known {
    id = "gnorm-backward-by-channel",
    extra = "3.7.2",
    driver = "group-norm",
    reason = "diff_src follows from sums over a channel of all images, instead of over a group",
    problem = function(p)
        local t = p.diff_src
        return t and not common.has(p.flags, "G")
            and (t.dims[1] > 1 or p.variance.dims[2] < t.dims[2])
    end,
    element = function(e) return e.tensor == "diff_src" end,
}
