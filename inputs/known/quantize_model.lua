-- A model of oneDNN's faulty reorder: which scales and zero points it picks for an element, and the
-- value that results. One problem can show several defects at once, so their entries share it.
local abs = math.abs
local model = {}

local function is_masked(t, dim) return t.mask >> (dim - 1) & 1 == 1 end

function model.varying_scales(p)
    return p.src_scales and p.src_scales.mask > 0 and p.src_scales
        or p.dst_scales and p.dst_scales.mask > 0 and p.dst_scales
end

-- Whether the mask has a gap: an unmasked dim between two masked ones.
function model.has_gap(p, scales)
    local mask = scales and scales.mask or 0
    return (mask + (mask & -mask)) & mask ~= 0 and p.impl == "jit:uni"
end

-- The number of scales that the first run of consecutive masked dims spans.
function model.first_run(scales)
    local count, dim = 1, 1
    while not is_masked(scales, dim) do dim = dim + 1 end
    while is_masked(scales, dim) do count, dim = count * scales.dims[dim], dim + 1 end
    return count
end

-- The strides with which the JIT kernel indexes the scales. Across a gap in the mask it steps over
-- the padded size of the inner dim, and further out it leaves that dim out.
local function scale_strides(p, scales)
    local strides, stride, dense = {}, 1, 1
    for dim = #p.dims, 1, -1 do
        strides[dim] = 0
        if is_masked(scales, dim) then
            if is_masked(scales, dim + 1) then
                dense = dense * p.dims[dim + 1]
                stride = dense
            end
            local size, block = p.dims[dim], p.dst.blocks[dim]
            strides[dim] = stride
            stride = stride * ((size + -size % block + -size % p.src.blocks[dim]) // block * block)
        end
    end
    return strides
end

function model.scale_index(p, at)
    local scales, index = model.varying_scales(p), 0
    scales.kernel_strides = scales.kernel_strides or scale_strides(p, scales)
    for dim, stride in ipairs(scales.kernel_strides) do index = index + at[dim] * stride end
    return index
end

function model.last_scale_index(p)
    local last = {}
    for dim, size in ipairs(p.dims) do last[dim] = size - 1 end
    return model.scale_index(p, last)
end

function model.has_wrong_strides(p)
    local scales = model.varying_scales(p)
    for dim, stride in ipairs(scale_strides(p, scales)) do
        if scales.dims[dim] > 1 and stride ~= scales.strides[dim] then return true end
    end
    return false
end

function model.takes_first(p, name)
    return p[name] and p[name].count > 1 and (name == "dst_zero_points" or p.impl == "jit:uni")
end

function model.zero_point(e, p, name)
    return p[name] and (model.takes_first(p, name) and e.input(name, 0) or e[name]) or 0
end

local function scale(e, p, name)
    local scales = p[name]
    local index = model.has_gap(p, scales) and model.scale_index(p, e.at)
    return scales and (index and index < scales.count and e.input(name, index) or e[name]) or 1
end

-- Whether the element is what the model predicts, to within a few roundings. `twist` may give
-- another `src`, or say that the kernel has `no_zero_points` or an `undivided_sum`.
function model.explains(e, p, twist)
    if e.tensor ~= "dst" then return false end
    local src, sum, dst_scale = twist.src or e.src, p.post_ops[1], scale(e, p, "dst_scales")
    local factor = scale(e, p, "src_scales") / dst_scale
    local src_zero = twist.no_zero_points and 0 or model.zero_point(e, p, "src_zero_points")
    local dst_zero = twist.no_zero_points and 0 or model.zero_point(e, p, "dst_zero_points")
    local old = sum and sum.scale * e.old_dst / (twist.undivided_sum and 1 or dst_scale) or 0
    local size = (abs(src) + abs(src_zero)) * abs(factor) + abs(old) + abs(dst_zero)
    local underflow = 2 ^ -126 * math.max(1, 1 / abs(dst_scale))
    return e.is((src - src_zero) * factor + old + dst_zero, size * 2 ^ -21 + underflow)
end

return model
