-- Known defects of reorders on certain layouts.
local common = require "known.common"
local model = require "known.quantize_model"

local function changes_layout(p)
    return p.src.tag ~= p.dst.tag or p.src.tag == "" or p.dst.parent
end

-- Only "may": whether the kernel transposes by tiles also depends on the threads and the cache
-- size.
local function may_transpose_tiles(p)
    return p.impl:find("^jit:[ub]") and p.isa ~= "sse41" and p.isa ~= "avx"
        and p.src.count % 64 == 0 and common.is_unscaled(p) and changes_layout(p)
end

local function without_zero_points(e, p) return model.explains(e, p, { no_zero_points = true }) end

known {
    id = "reorder-tile-drops-zero-points",
    versions = common.all,
    driver = "quantize",
    reason = "the kernel that transposes 8x8 tiles ignores zero points",
    problem = function(p) return common.has_zero_points(p) and may_transpose_tiles(p) end,
    element = without_zero_points,
}

known {
    id = "reorder-tile-rounds-s32",
    versions = common.all,
    driver = "quantize, concat",
    reason = "the kernel that transposes 8x8 tiles passes s32 through f32",
    problem = function(p)
        if p.sdt ~= "s32" or p.dst.type ~= "s32" then return false end
        return p.driver == "concat" and p.impl == "ref:any" or may_transpose_tiles(p)
    end,
    element = common.copied_through_f32,
}

-- 2.x has a fast path for four elements that are adjacent in src and apart in dst.
local function may_scatter(p)
    return p.impl == "jit:uni" and changes_layout(p)
        and common.has_one_scale(p) and not common.adds_old_dst(p)
end

known {
    id = "reorder-scatter-drops-zero-points",
    versions = common.v2,
    driver = "quantize",
    reason = "neighbours in src that lie apart in dst get no zero points",
    problem = function(p) return common.has_zero_points(p) and may_scatter(p) end,
    element = without_zero_points,
}

known {
    id = "reorder-scatter-zeroes-tail",
    versions = common.all,
    driver = "quantize",
    reason = "with zero points, a padded src's tail is masked wrongly if it lies apart in dst",
    problem = function(p)
        return common.has_zero_points(p) and p.impl == "jit:uni" and p.src.padding > 0
            and not common.is_dense(p.dst)
    end,
    element = function(e) return e.got == 0 end,
}

local function is_compensation(e) return e.tensor ~= "dst" end

-- A large transpose is blocked for the cache. It then follows src's order, unless src's neighbours
-- lie a multiple of 4 apart in dst.
local function may_follow_src(p)
    for dim, size in ipairs(p.dims) do
        local is_innermost = size > 1 and p.src.strides[dim] == 1
        if is_innermost and p.dst.blocks[dim] == 1 and p.dst.strides[dim] % 4 == 0 then
            return false
        end
    end
    return p.src.count > 16 * 16
end

known {
    id = "reorder-scatter-drops-compensation",
    versions = common.v2,
    driver = "quantize",
    reason = "neighbours in src that lie apart in dst are left out of the compensation",
    problem = function(p)
        return p.oflag ~= "" and may_scatter(p)
            and (not common.is_dense(p.dst) or may_follow_src(p))
    end,
    element = is_compensation,
}

known {
    id = "reorder-tile-drops-compensation",
    versions = common.v2,
    driver = "quantize",
    reason = "the kernel that transposes 8x8 tiles leaves the compensation at 0",
    problem = function(p) return p.oflag ~= "" and may_transpose_tiles(p) end,
    element = function(e) return is_compensation(e) and e.got == 0 end,
}

-- Whether dim `unit`, of size 1, has a stride that sorts its loop between the two loops of dim
-- `split`, which src divides into blocks.
local function parts_loops(p, unit, split)
    local stride, step = p.dst.strides[unit], p.dst.strides[split]
    return p.dims[unit] == 1 and p.src.blocks[split] > 1
        and step < stride and stride < step * p.dims[split]
end

known {
    id = "reorder-compensation-order",
    versions = common.v2,
    driver = "quantize",
    reason = "the compensation of groups is stored in the order of dst's layout, not by group",
    problem = function(p)
        local sums, dst = p.s8s8_comp or p.zp_comp, p.dst
        if not (sums and sums.mask == 3 and p.impl == "jit:uni") then return false end
        local function loops(dim) return p.dims[dim] * p.src.blocks[dim] * dst.blocks[dim] > 1 end
        return dst.blocks[1] > 1 or loops(1) and loops(2) and dst.strides[1] <= dst.strides[2]
            or p.dims[2] % p.src.blocks[2] > 0 or parts_loops(p, 1, 2) or parts_loops(p, 2, 1)
    end,
    element = is_compensation,
}

known {
    id = "reorder-compensation-loses-zero-point",
    versions = common.v2,
    driver = "quantize",
    reason = "summing the compensation overwrites the registers that hold the zero points",
    -- They are loaded again for each run of elements, and are intact for its first 8.
    problem = function(p)
        return common.has_zero_points(p) and p.oflag ~= "" and p.impl == "jit:uni"
            and p.dst.count + p.dst.padding + p.src.padding > 8
    end,
    -- That of src goes first. Read as a float, a sum is next to 0, or a NaN if it is negative.
    element = function(e, p)
        return is_compensation(e) or e.got == -128 or e.got == 127 or without_zero_points(e, p)
            or model.explains(e, p, { src = e.src + model.zero_point(e, p, "src_zero_points") })
    end,
}

known {
    id = "reorder-empty-compensation-underrun",
    versions = common.v2,
    driver = "quantize",
    reason = "empty weights have no room for a compensation, so it is written before their buffer",
    symptom = "value, stray, crash",
    problem = function(p)
        local sums = p.impl == "simple:any" and (p.s8s8_comp or p.zp_comp)
        return sums and sums.count > 0 and p.dst.count == 0
    end,
    element = function(e) return e.unwritten end,
    crash = common.is_overrun,
}

-- Whether dst holds the elements of a dense src in the same order, spaced by a multiple of 4.
local function spreads_evenly(src, dst)
    local step
    for dim, size in ipairs(src.dims) do
        if size > 1 then
            local ratio = dst.strides[dim] * src.blocks[dim] / src.strides[dim]
            if step and ratio ~= step then return false end
            step = ratio
        end
    end
    return step and step % 4 == 0 and common.is_dense(src)
end

-- The run must fill three quarters of L1. A sum may reorder its f32 accumulator instead of an
-- input.
local function is_one_long_run(p)
    return p.dst.count % 16 > 0 and common.any(p.inputs, function(src)
        local bytes = src.count * (p.driver == "sum" and 4 or src.bits // 8)
        return bytes > 24 * 1024 and spreads_evenly(src, p.dst)
    end)
end

known {
    id = "reorder-long-run-lost",
    versions = common.all,
    driver = "quantize, sum",
    reason = "blocking for the cache swaps the only loop for one that is left over",
    problem = function(p)
        return p.impl == (p.driver == "sum" and "ref:any" or "jit:uni") and is_one_long_run(p)
    end,
    element = function(e, p) return p.driver == "sum" or e.unwritten end,
}

known {
    id = "reorder-long-run-divides-by-zero",
    versions = common.v3,
    driver = "quantize, sum",
    reason = "with one dim, blocking for the cache swaps the only loop for one of no length",
    symptom = "crash",
    problem = function(p) return #p.dims == 1 and p.impl == "" and is_one_long_run(p) end,
    crash = common.is_division,
}

known {
    id = "reorder-transpose-ignores-step",
    versions = "3.12.1-3.13.4",
    driver = "quantize",
    reason = "the kernel for large transposes takes the least stride to be 1",
    symptom = "value, stray",
    problem = function(p)
        return p.impl == "brgemm_matmul_copy_reorder_t"
            and not (common.is_dense(p.src) and common.is_dense(p.dst))
    end,
}

local function level_count(t) return t and #t.dims + select(2, t.tag:gsub("%d+", "")) or 0 end

known {
    id = "reorder-many-blocks-smash-stack",
    versions = common.all,
    driver = "quantize, sum, eltwise",
    reason = "a layout with over 12 dims and blocks in all overruns an array on the stack",
    symptom = "crash",
    problem = function(p)
        local function is_too_deep(t) return level_count(t) > 12 end
        return #p.dims > 4 and (p.driver ~= "eltwise" or p.accumulate)
            and (is_too_deep(p.dst) or common.any(p.inputs, is_too_deep))
    end,
}

known {
    id = "reorder-sse41-unaligned-sum",
    versions = common.all,
    driver = "quantize",
    reason = "the SSE4.1 kernel reads an old s32 dst with an instruction that needs alignment",
    symptom = "crash",
    problem = function(p)
        return p.isa == "sse41" and p.impl == "jit:uni" and p.ddt == "s32"
            and common.adds_old_dst(p)
    end,
    crash = function(cause) return cause == "protection" end,
}

-- The number of elements is divided by the sizes of the dims up to the last that has scales.
local function has_empty_masked_dims(p)
    local src, dst = p.src_scales, p.dst_scales
    local mask = (src and src.mask or 0) | (dst and dst.mask or 0)
    for dim, size in ipairs(p.dims) do
        if size == 0 and mask >> (dim - 1) > 0 then return true end
    end
    return false
end

known {
    id = "reorder-empty-divides-by-zero",
    versions = "2.6.3, 3.11.1-3.12.1",
    driver = "quantize, concat",
    reason = "the scalar kernels divide by the sizes of an empty tensor",
    symptom = "crash",
    problem = function(p)
        if p.driver == "concat" then
            return p.impl == "ref:any" and common.any(p.inputs, function(t) return t.count == 0 end)
        end
        if p.impl == "rnn_data_reorder" then return p.dims[#p.dims] == 0 end
        return p.impl == "simple:any" and p.src.count == 0
            and (has_empty_masked_dims(p) or changes_layout(p) and not model.varying_scales(p))
    end,
    crash = common.is_division,
}

local function copies_directly(p)
    return p.impl == "jit_direct_copy:uni" or common.ends_in_reorder(p) and p.dst.bits > 4
end

known {
    id = "reorder-copy-ignores-gaps",
    versions = common.v3,
    driver = "quantize, sum, eltwise",
    reason = "between like blocked views, the direct copy takes the blocks to lie without gaps",
    symptom = "value, stray",
    problem = function(p)
        return copies_directly(p) and p.dst.parent and p.dst.tag:find("%d")
            and not common.is_dense(p.dst)
    end,
    element = function(e) return e.unwritten end,
}

known {
    id = "reorder-copy-ignores-strides",
    extra = "3.7.2",
    driver = "quantize, sum, eltwise",
    reason = "between like strides, the direct copy takes the elements to lie without gaps",
    symptom = "value, stray",
    problem = function(p)
        -- Without AVX-512, the last step of a sum into narrow floats takes another kernel.
        local has_kernel = p.driver == "quantize" or p.dst.is_integer or common.has(p.isa, "512")
        return copies_directly(p) and has_kernel and not common.is_dense(p.dst)
    end,
    element = function(e) return e.unwritten end,
}

local function tile_size(t)
    local tile = 1
    for _, block in ipairs(t.blocks) do tile = tile * block end
    return tile
end

-- The direct copy uses vectors that are no wider than a tile.
local function vector_width(p)
    local tile = tile_size(p.dst)
    return math.min(common.vector_width(p), tile >= 16 and 16 or tile >= 8 and 8 or 4)
end

known {
    id = "reorder-copy-tail-without-padding",
    versions = common.v3,
    driver = "quantize, sum, eltwise",
    reason = "the direct copy sizes its last vector by the elements alone, not with the padding",
    symptom = "value, padding, stray, crash",
    problem = function(p)
        local dst = p.dst
        if not copies_directly(p) or dst.padding == 0 then return false end
        local width = vector_width(p)
        return dst.padding % width > 0 and (dst.count + dst.padding) % width > 0
    end,
    element = function(e) return e.unwritten end,
    crash = common.is_overrun,
}

known {
    id = "reorder-copy-f8-small-tiles",
    versions = common.v3,
    driver = "quantize, sum, eltwise",
    reason = "the direct copy converts 8-bit floats 16 at a time, even where tiles are smaller",
    symptom = "value, padding, stray, error, crash",
    problem = function(p)
        local dst = p.dst
        if not (common.has_amx(p) and dst) then return false end
        local is_copy = p.driver == "quantize" and p.impl == "" and p.src.tag == dst.tag
            or copies_directly(p)
        return is_copy and tile_size(dst) > 1 and tile_size(dst) < 16
            and (common.is_f8(dst.type) or p.driver == "quantize" and common.is_f8(p.sdt))
    end,
}
