-- Helpers that the known issues of several drivers share.
local common = {}

-- The releases that the entries were confirmed on, and those between them.
common.v2 = "2.6.3"
common.v3 = "3.11.1-3.13.4"
common.all = common.v2 .. ", " .. common.v3

function common.has(text, part) return text:find(part, 1, true) ~= nil end

function common.any(list, test)
    for _, item in ipairs(list) do
        if test(item) then return true end
    end
    return false
end

function common.has_sum(p)
    return common.any(p.post_ops, function(op) return op.kind == "sum" end)
end

local compares = { eq = true, ne = true, lt = true, le = true, gt = true, ge = true }

-- Whether this binary problem or post-op is a comparison.
function common.compares(op) return compares[op.alg] == true end

function common.compares_with_f32(op) return common.compares(op) and op.operand.type == "f32" end

-- x86 converts a float of 2^31 or more to INT32_MIN. The largest float below 2^31 is 2^31 - 128.
function common.wrapped(e) return e.got == -2 ^ 31 and e.high >= 2 ^ 31 - 128 end

-- The input that a reorder or a concat copies to this element.
function common.source(e, p)
    if p.driver ~= "concat" then return e.src end
    local at, axis = e.at, p.axis + 1
    for n, src in ipairs(p.inputs) do
        if at[axis] < src.dims[axis] then
            local index = 0
            for dim, size in ipairs(src.dims) do index = index * size + at[dim] end
            return e.input(n == 1 and "src" or "src" .. n - 1, index)
        end
        at[axis] = at[axis] - src.dims[axis]
    end
end

function common.copied_through_f32(e, p)
    return e.got == math.min(convert("f32", common.source(e, p)), 2 ^ 31 - 128)
end

-- Whether the elements and their padding lie without gaps.
function common.is_dense(t)
    local span = 1
    for _, block in ipairs(t.blocks) do span = span * block end
    for dim, size in ipairs(t.dims) do
        span = span + (size - 1) // t.blocks[dim] * t.strides[dim]
    end
    return span == t.count + t.padding
end

function common.is_flat(t) return not t.parent and t.size * 8 == t.count * t.bits end

function common.is_row_major(t)
    local stride = 1
    for dim = #t.dims, 1, -1 do
        if t.dims[dim] > 1 and (t.strides[dim] ~= stride or t.blocks[dim] > 1) then return false end
        stride = stride * t.dims[dim]
    end
    return true
end

-- Whether two tensors of one shape have their elements in the same places.
function common.is_laid_out_alike(a, b)
    for dim, size in ipairs(a.dims) do
        if a.blocks[dim] ~= b.blocks[dim] then return false end
        if size > a.blocks[dim] and a.strides[dim] ~= b.strides[dim] then return false end
    end
    return true
end

-- Whether a later dim lies outside the channels in memory, as with adbc.
function common.has_dim_outside_channels(t)
    return #t.dims > 3 and t.dims[2] > 1 and t.blocks[2] == 1
        and t.strides[2] * t.dims[1] * t.dims[2] < t.count
end

-- A change for e.is_right_for: the tensor is read at this one place, whatever the element.
function common.read_at(t, place)
    local strides = {}
    for dim = 1, #t.dims do strides[dim] = 0 end
    return { offset = place, strides = strides }
end

function common.is_open(t) return t.tag == "any" or t.tag == "undef" end

function common.is_f8(type) return type == "f8_e4m3" or type == "f8_e5m2" end

function common.has_amx(p) return common.has(p.isa, "amx") end

-- The number of f32 in the widest vector.
function common.vector_width(p)
    return p.isa:find("^avx[51]") and 16 or p.isa:find("^avx2") and 8 or 4
end

-- Crashes

function common.is_overrun(cause) return cause == "overrun" end
function common.is_null(cause) return cause == "null" end
function common.is_division(cause) return cause == "division" end
function common.is_instruction(cause) return cause == "instruction" end

-- For an access that may land too far from its buffer to count as an overrun.
function common.is_stray_access(cause) return cause == "overrun" or cause == "bad-address" end

-- Whether a heap buffer of f32 that wrongly takes the offset of this view lands among the objects
-- of the same call. It can then cause any value and any crash. Further away it meets memory that is
-- not mapped, or that the call does not use.
function common.lands_nearby(view) return view.offset * 4 < 2 ^ 20 end

-- Inner products

function common.inner_product_entry(t)
    t.driver = "inner-product"
    known(t)
end

function common.by_gemm(p) return common.has(p.impl, "x64:gemm") end
function common.by_jit(p) return not common.has(p.impl, "ref") end

-- Reorders

function common.adds_old_dst(p) return p.post_ops[1] and p.post_ops[1].scale ~= 0 end

function common.has_one_scale(p)
    return (not p.src_scales or p.src_scales.count == 1)
        and (not p.dst_scales or p.dst_scales.count == 1)
end

-- Whether oneDNN may see neither a scale nor a sum post-op. On 2.x it is given the quotient of the
-- two scales, and ignores one that equals 1.
function common.is_unscaled(p)
    return not common.adds_old_dst(p) and (not (p.src_scales or p.dst_scales)
        or p.release == common.v2 and common.has_one_scale(p))
end

-- Whether the operation ends in a reorder, and so shares the reorder's defects. The reference sum
-- accumulates in f32, in dst's layout, and then reorders to dst. An eltwise with `accumulate` ends
-- in such a sum.
function common.ends_in_reorder(p)
    local has_sum = p.driver == "sum" and p.impl == "ref:any"
        or p.driver == "eltwise" and p.accumulate and not common.is_flat(p.dst)
    return has_sum and p.dst.type ~= "f32"
end

function common.has_zero_points(p) return p.src_zero_points or p.dst_zero_points end

return common
