-- Known defects of matmul.
local common = require "known.common"
local repeated_parameters = require("known.inner_product_model").repeated_parameters

local function entry(t)
    t.driver = "matmul"
    known(t)
end

local function by_brgemm(p) return common.has(p.impl, "brg_matmul") end
local function by_amx(p) return by_brgemm(p) and common.has(p.impl, "amx") end

local function rows(t) return t.dims[#t.dims - 1] end
local function columns(t) return t.dims[#t.dims] end

local function is_decompression(p) return not p.src.is_integer and p.wei.is_integer end

-- Whether these scales or zero points of the weights have the bit of K.
local function has_bit_of_k(t) return t and t.mask >> (#t.dims - 2) & 1 == 1 end

-- The variant in which every element reads the first of these scales.
local function first_alone(p) return common.read_at(p.dst, 0) end

-- Whether the element is the right one times `factor`, and as accurate as any other.
local function is_right_times(e, factor)
    return e.is(e.right * factor, math.max(e.high - e.right, e.right - e.low) * math.abs(factor))
end

entry {
    id = "matmul-row-sum-overruns-buffer",
    versions = "3.11.1-3.12.1",
    reason = "for one row times transposed weights, the buffer of partial sums has one element",
    symptom = "value, crash, hang",
    problem = function(p)
        return p.impl == "brg_matmul:avx2" and common.has_sum(p) and p.wei.type == "f32"
            and rows(p.dst) == 1 and columns(p.dst) > 1 and rows(p.wei) > 1024
            and p.wei.strides[#p.wei.dims - 1] == 1
    end,
}

entry {
    id = "matmul-src-scale-dropped",
    versions = "3.11.1-3.12.1",
    reason = "beside weight scales that vary along K, the scale of a float src is not applied",
    problem = function(p)
        return by_brgemm(p) and is_decompression(p) and p.src_scales and has_bit_of_k(p.wei_scales)
    end,
    element = function(e, p)
        local is_bare = not p.bia and #p.post_ops == 0 and not p.dst_zero_points and e.src_scales
        return not is_bare or is_right_times(e, 1 / e.src_scales)
    end,
}

entry {
    id = "matmul-first-dst-scale",
    versions = common.v3,
    reason = "dst may have a scale for each channel, but only the first is used",
    problem = function(p) return p.dst_scales and p.dst_scales.count > 1 end,
    -- The kernels that call a GEMM multiply by it, and do not divide.
    element = function(e, p)
        if not common.has(p.impl, "gemm:") then
            return e.is_right_for { dst_scales = first_alone(p) }
        end
        local is_bare = not p.dst.is_integer and not p.dst_zero_points
        return not is_bare or is_right_times(e, e.dst_scales * e.input("dst_scales", 0))
    end,
}

entry {
    id = "matmul-first-batch-scale",
    versions = common.v3,
    reason = "of weight scales for each matrix and channel, the GEMM kernels use only the first",
    problem = function(p)
        local last = 1 << #p.dst.dims - 1
        local mask = common.has(p.impl, "gemm:") and p.wei_scales and p.wei_scales.mask or 0
        return mask > last and not has_bit_of_k(p.wei_scales) and p.wei_scales.count > 1
    end,
    element = function(e, p) return e.is_right_for { wei_scales = first_alone(p) } end,
}

entry {
    id = "matmul-zero-points-instruction",
    versions = common.v3,
    reason = "the AVX2 kernel loads a row of s32 zero points with an instruction of AVX-512",
    symptom = "crash",
    problem = function(p)
        local t = p.impl == "brg_matmul:avx2" and is_decompression(p) and p.wei_zero_points
        return t and t.type == "s32" and t.mask >> #t.dims - 1 == 1
    end,
    crash = common.is_instruction,
}

entry {
    id = "matmul-interleaved-dst-operand",
    versions = common.all,
    reason = "a shared operand is not found if the rows of dst's matrices are interleaved",
    symptom = "crash",
    problem = function(p)
        return p.impl ~= "" and common.by_jit(p) and #p.dst.dims == 4
            and p.dst.strides[2] < p.dst.strides[3] and p.dst.strides[2] > 1
            and common.any(p.post_ops, function(op)
                return op.operand and op.operand.count > 1 and op.operand.count < p.dst.count
            end)
    end,
    crash = function(cause) return cause == "bad-address" or cause == "protection" end,
}

entry {
    id = "matmul-merged-batches-row-stride",
    versions = "3.12.1",
    reason = "if batches share their weights and dim 1 is 1, blocks of rows land far beyond dst",
    symptom = "value, crash",
    problem = function(p)
        return by_brgemm(p) and #p.dst.dims == 4 and p.dst.dims[1] > 1 and p.dst.dims[2] == 1
            and p.wei.dims[1] == 1 and rows(p.dst) > 1 and common.is_row_major(p.dst)
    end,
    -- The first block is in its place. It has at least 16 rows.
    element = function(e, p) return e.index >= 16 * columns(p.dst) end,
    crash = common.is_stray_access,
}

entry {
    id = "matmul-empty-sum-unwritten",
    versions = common.all,
    reason = "if K is 0, the sums are left as the memory was, and not set to 0",
    problem = function(p)
        return rows(p.wei) == 0 and (p.release ~= common.v2 or common.by_jit(p))
    end,
    -- 2.x goes on to apply the attributes to that memory.
    element = function(e, p)
        local has_epilogue = p.bia or #p.post_ops > 0 or p.src.is_integer
        return e.unwritten or p.release == common.v2 and has_epilogue
    end,
}

entry {
    id = "matmul-empty-divides-by-zero",
    versions = common.v2,
    reason = "the work of an empty tensor is divided into blocks of size 0",
    symptom = "crash",
    problem = function(p)
        local is_empty = p.src and (p.src.count == 0 or p.wei.count == 0)
        local is_blocked = #p.post_ops > 0 or p.bia or p.isa:find("^avx512")
        return is_empty and (is_blocked or #p.dst.dims > 2 and columns(p.dst) == 0)
    end,
    crash = common.is_division,
}

known {
    id = "matmul-repeated-post-op-parameters",
    versions = common.v2,
    driver = "matmul, binary, resampling, reduction",
    reason = "an eltwise post-op takes alpha and beta from the first one with its algorithm",
    problem = function(p) return next(repeated_parameters(p)) end,
    element = function(e, p) return e.is_right_for { post_ops = repeated_parameters(p) } end,
}

entry {
    id = "matmul-amx-stale-weights-padding",
    versions = common.v3,
    reason = "the copy of int8 weights is padded along K with zeros in only 32 of each 64 columns",
    problem = function(p)
        return by_amx(p) and p.src.is_integer and rows(p.wei) > 64 and rows(p.wei) % 64 > 0
            and columns(p.wei) > 32 and common.is_row_major(p.wei)
    end,
    -- The padding meets the start of src's next row, which the last row lacks.
    element = function(e, p)
        return e.at[#e.at] % 64 >= 32 and e.index < p.dst.count - columns(p.dst)
    end,
}

entry {
    id = "matmul-amx-shared-matrix-operand",
    versions = common.v3,
    reason = "of an operand that two batch dims share, every vector reads the first 16 elements",
    symptom = "value, crash",
    problem = function(p)
        return by_amx(p) and #p.dst.dims == 4 and p.dst.dims[1] > 1 and p.dst.dims[2] > 1
            and common.any(p.post_ops, function(op)
                local t = op.operand
                return t and rows(t) > 1 and columns(t) > 1 and t.count == rows(t) * columns(t)
            end)
    end,
    element = function(e) return e.at[3] > 0 or e.at[4] >= 16 end,
    crash = common.is_overrun,
}
