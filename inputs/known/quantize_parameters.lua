-- Known defects of reorders that take the wrong scale or zero point.
local common = require "known.common"
local model = require "known.quantize_model"

local function as_picked(e, p) return model.explains(e, p, {}) end

known {
    id = "reorder-first-zero-point",
    versions = common.v3,
    driver = "quantize",
    reason = "of zero points by channel, the first is applied everywhere",
    problem = function(p)
        return model.takes_first(p, "src_zero_points") or model.takes_first(p, "dst_zero_points")
    end,
    element = as_picked,
}

known {
    id = "reorder-zero-points-refused-late",
    extra = "3.7.2",
    driver = "quantize",
    reason = "zero points by channel are accepted, and refused at execution",
    symptom = "error",
    problem = function(p)
        return p.impl ~= "" and (model.takes_first(p, "src_zero_points")
            or model.takes_first(p, "dst_zero_points"))
    end,
}

-- A permutation between plain layouts goes to the general scalar kernel, which has no such defect.
local function permutes_plain(p)
    if (p.src.tag .. p.dst.tag):find("%d") then return false end
    for dim = 2, #p.dims do
        if p.dims[dim] > 1 and p.src.strides[dim] ~= p.dst.strides[dim] then return true end
    end
    return false
end

known {
    id = "reorder-sum-skips-dst-scale",
    versions = common.v3,
    driver = "quantize",
    reason = "the scalar copy does not divide the old dst by the dst scale",
    problem = function(p)
        return p.dst_scales and p.post_ops[1] and p.impl == "simple:any" and not permutes_plain(p)
    end,
    element = function(e, p) return model.explains(e, p, { undivided_sum = true }) end,
}

known {
    id = "reorder-sum-zero-point-ignored",
    versions = common.all,
    driver = "quantize",
    reason = "the zero point of a sum post-op is accepted and ignored",
    problem = function(p) return p.post_ops[1] and p.post_ops[1].zero_point ~= 0 end,
    element = as_picked,
}

known {
    id = "reorder-scale-mask-overread",
    versions = common.all,
    driver = "quantize",
    reason = "scales whose mask has a gap are read past their end if a masked dim is padded",
    symptom = "value, crash",
    problem = function(p)
        local scales = p.impl == "jit:uni" and model.varying_scales(p)
        return model.has_gap(p, scales) and model.last_scale_index(p) >= scales.count
    end,
    element = function(e, p)
        return e.tensor == "dst" and model.scale_index(p, e.at) >= model.varying_scales(p).count
    end,
    crash = common.is_overrun,
}

known {
    id = "reorder-dst-scale-mask-gap",
    versions = common.v3,
    driver = "quantize",
    reason = "dst scales are inverted only up to a gap in their mask; the rest is stale memory",
    -- Padding is hit too: a stale NaN, times a zero of padding, is NaN.
    symptom = "value, padding, crash",
    problem = function(p)
        local scales = p.impl == "jit:uni" and p.dst_scales
        return model.has_gap(p, scales) and model.first_run(scales) < scales.count
    end,
    element = function(e, p) return model.scale_index(p, e.at) >= model.first_run(p.dst_scales) end,
    crash = common.is_stray_access,
}

known {
    id = "reorder-scale-mask-gap",
    versions = common.all,
    driver = "quantize",
    reason = "scales whose mask has a gap are indexed with wrong strides",
    problem = function(p)
        return model.has_gap(p, model.varying_scales(p)) and model.has_wrong_strides(p)
    end,
    element = as_picked,
}

known {
    id = "reorder-narrow-scale-as-f32",
    versions = common.v3,
    driver = "quantize",
    reason = "a lone src scale is read as f32 whatever its type, and so past its end",
    symptom = "value, crash",
    problem = function(p)
        local scales = p.impl == "simple:any" and p.src_scales
        return scales and scales.count == 1 and scales.bits < 32
    end,
    -- The bytes after the scale are poison, which makes it a NaN.
    element = function(e, p) return e.got ~= e.got or p.dst.is_integer or p.dst.bits <= 8 end,
    crash = common.is_overrun,
}

known {
    id = "reorder-empty-parameters-read",
    versions = common.v3,
    driver = "quantize",
    reason = "the first scale and zero point are read even where there are none",
    symptom = "crash",
    problem = function(p)
        return p.impl == "simple:any" and common.any(
            { p.src_scales, p.dst_scales, p.src_zero_points, p.dst_zero_points },
            function(t) return t and t.count == 0 end)
    end,
    crash = common.is_overrun,
}

known {
    id = "reorder-4-bit-zero-points-refused",
    versions = "3.13.4",
    driver = "quantize",
    reason = "4-bit zero points in rows of odd length are accepted, and refused at execution",
    symptom = "error",
    problem = function(p)
        local t = p.impl == "simple:any" and p.src_zero_points
        if not (t and t.bits == 4) then return false end
        for dim, stride in ipairs(t.strides) do
            if t.dims[dim] > 1 and stride > 1 and stride % 2 == 1 then return true end
        end
        return false
    end,
}
