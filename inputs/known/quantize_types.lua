-- Known defects of reorders on certain data types.
local common = require "known.common"
local model = require "known.quantize_model"

local function copies_s32(p) return p.sdt == "s32" and p.ddt == "s32" and common.is_unscaled(p) end

known {
    id = "reorder-s32-wraps",
    versions = common.v2,
    driver = "quantize, sum, concat",
    reason = "between like layouts, an s32 result of 2^31 or more becomes the least integer",
    problem = function(p) return p.ddt == "s32" end,
    element = common.wrapped,
}

known {
    id = "reorder-scalar-rounds-s32",
    versions = common.all,
    driver = "quantize",
    reason = "the scalar kernel passes a plain copy of s32 through f32",
    problem = function(p) return p.impl == "simple:any" and copies_s32(p) end,
    element = common.copied_through_f32,
}

known {
    id = "reorder-s32-zero-point-wraps",
    versions = common.all,
    driver = "quantize",
    reason = "zero points are applied to an s32 src modulo 2^32, instead of saturating",
    problem = function(p)
        return p.sdt == "s32" and common.has_zero_points(p)
            and (p.impl == "simple:any" or copies_s32(p))
    end,
    element = function(e, p)
        if e.tensor ~= "dst" then return false end
        local x = e.src - model.zero_point(e, p, "src_zero_points")
        if p.impl ~= "simple:any" then x = x + model.zero_point(e, p, "dst_zero_points") end
        local turn = x >= 2 ^ 31 and -2 ^ 32 or x < -2 ^ 31 and 2 ^ 32
        return turn and model.explains(e, p, { src = e.src + turn })
    end,
}

-- Whether the optimized reorder, which a concat calls without naming it, takes the type of src.
local function has_jit_for_src(p)
    if p.sdt == "bf16" then return common.vector_width(p) == 16 end
    return p.isa == "avx512_core_fp16" or common.has_amx(p) or common.has(p.isa, "avx10")
end

known {
    id = "reorder-bf16-to-int8-wraps",
    versions = common.all,
    driver = "quantize, concat",
    reason = "a bf16 or f16 of 2^31 or more becomes the least value of an 8-bit integer type",
    problem = function(p)
        return (p.sdt == "bf16" or p.sdt == "f16") and (p.ddt == "s8" or p.ddt == "u8")
            and common.is_unscaled(p)
            and (p.impl == "jit:uni" or p.impl == "ref:any" and has_jit_for_src(p))
    end,
    element = function(e, p)
        return e.tensor == "dst" and common.source(e, p) >= 2 ^ 31 and e.is(-2 ^ 31)
    end,
}

known {
    id = "reorder-f8-sum-misread",
    versions = common.v3,
    driver = "quantize",
    reason = "a sum post-op loads too much of an old 8-bit float dst, or nothing of it",
    symptom = "value, crash",
    problem = function(p)
        return p.impl == "jit:uni" and common.is_f8(p.ddt) and common.adds_old_dst(p)
    end,
    crash = common.is_overrun,
}

local function copies_to_unknown_type(p)
    return p.impl == "jit_direct_copy:uni" and (p.dst.bits == 4 or p.ddt == "e8m0")
end

known {
    id = "reorder-writes-nothing",
    versions = common.v3,
    driver = "quantize",
    reason = "the direct copy accepts 4-bit and e8m0 outputs, and stores nothing",
    problem = copies_to_unknown_type,
    element = function(e) return e.unwritten end,
}

known {
    id = "reorder-writes-only-a-tail",
    versions = common.v3,
    driver = "quantize",
    reason = "below AVX2, that copy stores a byte of rubbish for each element of its last vector",
    symptom = "value, padding, stray, crash",
    problem = function(p)
        return copies_to_unknown_type(p) and (p.isa == "sse41" or p.isa == "avx")
            and p.dst.count % 4 > 0
    end,
    element = function(e, p) return e.place - p.dst.offset >= p.dst.count // 4 * 4 end,
    crash = common.is_overrun,
}

-- The tensor of a scalar reorder that has a 4-bit type, if there is one.
local function packed(p)
    if p.driver == "sum" then return p.dst.bits == 4 and p.dst end
    return p.impl == "simple:any" and (p.src.bits == 4 and p.src or p.dst.bits == 4 and p.dst)
end

known {
    id = "reorder-4-bit-drops-attributes",
    versions = common.v3,
    driver = "quantize",
    reason = "scales and a sum post-op are accepted and ignored on the way to a 4-bit type",
    problem = function(p) return p.dst.bits == 4 and not common.is_unscaled(p) end,
    element = function(e) return e.is(e.src) end,
}

-- How many elements lie in row-major order before the first one that does not.
local function first_run(t)
    local run = 1
    for dim = #t.dims, 1, -1 do
        if t.dims[dim] > 1 and t.strides[dim] ~= run then break end
        run = run * t.dims[dim]
    end
    return run
end

-- These two are for a dense tensor without blocks.
local function place_of(t, index)
    local place = 0
    for dim = #t.dims, 1, -1 do
        place, index = place + index % t.dims[dim] * t.strides[dim], index // t.dims[dim]
    end
    return place
end

local function index_at(t, place)
    local index = 0
    for dim, size in ipairs(t.dims) do
        index = index * size + (size > 1 and place // t.strides[dim] % size or 0)
    end
    return index
end

-- A reorder to a 4-bit type drops its attributes too, and may make anything of a NaN.
local function is_result_of(e, p, index)
    if p.driver == "sum" then return e.is_right_for({}, index) end
    local src = e.input("src", index)
    return src ~= src or e.is(src)
end

-- Each pair of row-major neighbours is read from, or written to, the byte that holds its first.
local function is_misplaced_pair(e, p)
    local t = packed(p)
    if t ~= p.dst then
        local place = place_of(t, e.index & ~1) & ~1 | e.index & 1
        return is_result_of(e, p, index_at(t, place))
    end
    for place = e.place & ~1, math.min(e.place | 1, t.count - 1) do
        local first = index_at(t, place)
        local index = (first + e.place % 2) % t.count
        if first % 2 == 0 and is_result_of(e, p, index) then return true end
    end
    return e.unwritten
end

known {
    id = "reorder-4-bit-pairs",
    versions = common.v3,
    driver = "quantize, sum",
    reason = "if the last stride is 1, row-major neighbours of 4 bits are taken to share a byte",
    problem = function(p)
        local t = packed(p)
        if not (t and t.strides[#t.dims] == 1 and common.is_dense(t)) then return false end
        -- With scales or zero points, a 4-bit src is first unpacked in the order of its memory.
        if t ~= p.dst and (p.src_scales or p.src_zero_points) then return false end
        return first_run(t) % 2 == 1 and first_run(t) < t.count
    end,
    element = is_misplaced_pair,
}

known {
    id = "reorder-4-bit-fills-gaps",
    versions = common.v3,
    driver = "quantize, sum",
    reason = "the gaps between the elements of a 4-bit dst are overwritten",
    symptom = "stray",
    problem = function(p)
        return packed(p) == p.dst and (p.dst.parent or p.dst.size * 2 > p.dst.count + 1)
    end,
}

known {
    id = "reorder-4-bit-view-offset",
    versions = common.v3,
    driver = "quantize, sum",
    reason = "to or from a 4-bit type, the offset of a view is added twice",
    symptom = "value, stray, crash",
    problem = function(p)
        if p.driver == "quantize" then return packed(p) and p.src.offset + p.dst.offset > 0 end
        return packed(p) and p.dst.offset > 0 or common.any(p.inputs, function(t)
            return t.bits == 4 and t.offset + p.dst.offset > 0
        end)
    end,
}

known {
    id = "reorder-4-bit-odd-offset",
    versions = common.v3,
    driver = "quantize",
    reason = "the kernel for matmul weights rounds the offset of a 4-bit view down to a whole byte",
    problem = function(p)
        return p.impl == "brgemm_matmul_copy_reorder_t" and p.src.bits == 4
            and p.src.offset % 2 == 1
    end,
    element = function(e) return e.index == 0 or e.is(e.input("src", e.index - 1)) end,
}

known {
    id = "reorder-f4-huge-gives-4",
    extra = "3.7.2",
    driver = "quantize",
    reason = "a huge value is as near to 4 as to 6 in f32, and so does not saturate",
    problem = function(p) return p.ddt == "f4_e2m1" end,
    element = function(e) return math.abs(e.src) >= 2 ^ 24 and e.got == (e.src > 0 and 4 or -4) end,
}

known {
    id = "reorder-f4-odd-count",
    versions = "3.11.1",
    driver = "quantize, sum",
    reason = "the last of an odd number of 4-bit floats is not written",
    problem = function(p) return packed(p) and p.ddt:find("^f4") and p.dst.count % 2 == 1 end,
    element = function(e) return e.unwritten end,
}
