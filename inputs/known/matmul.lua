-- Known defects of matmul.
local common = require "known.common"

local function entry(t)
    t.driver = "matmul"
    known(t)
end

-- The name of the implementation is empty before the kernel is created.
local function by_brgemm(p) return common.has(p.impl, "brg_matmul") end

local function rows(t) return t.dims[#t.dims - 1] end
local function columns(t) return t.dims[#t.dims] end

local function has_sum(p)
    return common.any(p.post_ops, function(op) return op.kind == "sum" end)
end

local function is_decompression(p) return not p.src.is_integer and p.wei.is_integer end

-- Whether these scales or zero points of the weights have the bit of K.
local function has_bit_of_k(t) return t and t.mask >> (#t.dims - 2) & 1 == 1 end

entry {
    id = "matmul-row-sum-overruns-buffer",
    versions = "3.11.1-3.12.1",
    reason = "for one row times transposed weights, the buffer of partial sums has one element",
    symptom = "value, crash, hang",
    problem = function(p)
        return p.impl == "brg_matmul:avx2" and has_sum(p) and p.wei.type == "f32"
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
    -- Without other attributes, the result must be as accurate as any other.
    element = function(e, p)
        if p.bia or #p.post_ops > 0 or p.dst_zero_points or not e.src_scales then return true end
        local bound = math.max(e.high - e.right, e.right - e.low)
        return e.is(e.right / e.src_scales, bound / math.abs(e.src_scales))
    end,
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
        return rows(p.wei) == 0 and (p.release ~= common.v2 or common.has(p.impl, "gemm"))
    end,
    -- 2.x goes on to apply the attributes to that memory.
    element = function(e, p)
        local has_epilogue = p.bia or #p.post_ops > 0 or p.src.is_integer
        return e.unwritten or p.release == common.v2 and has_epilogue
    end,
}
