-- Known defects of inner product in its post-ops.
local common = require "known.common"
local model = require "known.inner_product_model"
local has, by_jit, entry = common.has, common.by_jit, common.inner_product_entry
local as_modelled = model.explains

entry {
    id = "ip-repeated-post-op-parameters",
    versions = common.v2,
    reason = "an eltwise post-op takes alpha and beta from the first one with its algorithm",
    problem = function(p) return next(model.repeated_parameters(p)) end,
    element = as_modelled,
}

local function post_ops_of(p, kind)
    local found = {}
    for _, op in ipairs(p.post_ops) do
        if op.kind == kind then found[#found + 1] = op end
    end
    return found
end

entry {
    id = "ip-repeated-sum-parameters",
    versions = common.v2,
    reason = "every sum post-op takes its scale from the first",
    problem = function(p)
        local all = has(p.impl, "brgemm") and post_ops_of(p, "sum") or {}
        return common.any(all, function(op) return op.scale ~= all[1].scale end)
    end,
    element = as_modelled,
}

entry {
    id = "ip-sum-zero-point-ignored",
    versions = common.v2,
    reason = "the zero point of a sum post-op is accepted with an f32 dst, and ignored",
    problem = function(p)
        return model.ignores_sum_zero_point(p)
            and common.any(post_ops_of(p, "sum"), function(op) return op.zero_point ~= 0 end)
    end,
    element = as_modelled,
}

entry {
    id = "ip-sum-float-type-unchecked",
    versions = common.v3,
    reason = "a sum post-op may read an int8 dst as an 8-bit float, which no fast kernel can load",
    symptom = "value, crash",
    problem = function(p)
        return by_jit(p) and common.any(post_ops_of(p, "sum"), function(op)
            return op.type and op.type:find("^[fe]8") and p.dst.is_integer
        end)
    end,
}

-- Whether the element is right for some choice of the prelus from number `n` of the post-ops on
-- that meet a negative value. Those before have moved on to the weights of prelu number `layout`.
local function takes_some_mask(e, p, changes, n, layout)
    local op = p.post_ops[n]
    if not op then return e.is_right_for(changes) ~= false end
    if op.kind ~= "prelu" then return takes_some_mask(e, p, changes, n + 1, layout) end
    local row, column = e.at[1] % op.operand.dims[1], e.at[2] % op.operand.dims[2]
    local offset = row * post_ops_of(p, "prelu")[layout].operand.dims[2] + column
    changes["post_op" .. n - 1] = { offset = offset, strides = { 0, 0 } }
    if takes_some_mask(e, p, changes, n + 1, layout + 1) then return true end
    changes["post_op" .. n - 1] = nil
    return takes_some_mask(e, p, changes, n + 1, layout)
end

entry {
    id = "ip-prelu-takes-earlier-mask",
    versions = common.v3,
    reason = "a prelu that meets no negative value passes the layout of its weights to the next",
    symptom = "value, crash",
    problem = function(p)
        local all = has(p.impl, "ref") and post_ops_of(p, "prelu") or {}
        return common.any(all, function(op) return op.operand.mask ~= all[1].operand.mask end)
    end,
    element = function(e, p)
        -- Each prelu doubles the choices.
        return #post_ops_of(p, "prelu") > 6 or takes_some_mask(e, p, {}, 1, 1)
    end,
    crash = common.is_overrun,
}

local function any_operand(p, test)
    return by_jit(p)
        and common.any(p.post_ops, function(op) return op.operand and test(op.operand) end)
end

entry {
    id = "ip-f16-operand-unchecked",
    versions = common.v2,
    reason = "an f16 operand of a binary post-op is accepted, but never loaded",
    problem = function(p) return any_operand(p, function(t) return t.type == "f16" end) end,
}

entry {
    id = "ip-operand-padding-ignored",
    versions = common.all,
    reason = "the operand of a binary post-op is read as if it were not blocked",
    problem = function(p)
        return any_operand(p, function(t) return model.ignores_blocks(p, t) end)
    end,
    element = as_modelled,
}

entry {
    id = "ip-operand-order-ignored",
    versions = common.v2,
    reason = "with bf16 and a dst of any layout, a whole operand is read as if it were row-major",
    problem = function(p)
        return any_operand(p, function(t) return model.ignores_order(p, t) end)
    end,
    element = as_modelled,
}

entry {
    id = "ip-vnni-operand-tail",
    versions = common.v3,
    reason = "beside AVX-512, the AVX2 VNNI kernel loads an operand's tail by a mask it never set",
    symptom = "value, crash",
    problem = function(p)
        return p.impl == "brgemm:avx2_vnni" and p.isa:find("^avx512") and p.dst.dims[2] % 8 > 0
            and any_operand(p, function(t) return t.count > 1 end)
    end,
    element = function(e, p) return e.at[2] >= p.dst.dims[2] // 8 * 8 end,
    crash = common.is_overrun,
}

entry {
    id = "ip-e4m3-operand-not-built",
    versions = common.v3,
    reason = "a kernel with an f8_e4m3 operand is described, but neither it nor any later is built",
    symptom = "error",
    problem = function(p)
        local converts_f8 = p.isa == "avx512_core_fp16" or common.has_amx(p)
        return p.impl == "" and converts_f8 and p.dst and p.src.type ~= "f32"
            and any_operand(p, function(t) return t.type == "f8_e4m3" end)
    end,
}

entry {
    id = "ip-amx-f8-operand",
    versions = common.v3,
    reason = "the cost of post-ops is estimated without a converter for their 8-bit float operands",
    symptom = "crash",
    problem = function(p)
        return p.impl == "" and common.has_amx(p) and p.dst
            and (p.src.is_integer or p.src.type == "bf16")
            and any_operand(p, function(t) return common.is_f8(t.type) end)
    end,
}
