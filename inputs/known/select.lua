-- Known defects of the select post-op, whose code the optimized kernels of all primitives share.
local common = require "known.common"

local drivers = "binary, convolution, deconvolution, group-norm, inner-product, layer-norm, "
    .. "matmul, pooling, reduction, resampling, softmax"

local function is_select(op) return op.kind == "binary" and op.alg == "select" end

-- The names of the conditions of a problem's selects.
local function conditions(p)
    local names = {}
    for n, op in ipairs(p.post_ops) do
        if is_select(op) then names[#names + 1] = "post_op" .. n - 1 .. "_condition" end
    end
    return names
end

-- These implementations apply post-ops in scalar code.
local scalar = { "^$", "ref", "simple", "^x64:gemm:jit$", "^conv:any" }

local function has_optimized_select(p)
    return #conditions(p) > 0
        and not common.any(scalar, function(pattern) return p.impl:find(pattern) end)
end

known {
    id = "select-negative-condition",
    versions = common.v3,
    driver = drivers,
    reason = "a select post-op takes a negative condition as false",
    problem = has_optimized_select,
    element = function(e, p)
        if e.tensor ~= "dst" then return false end
        local changes = {}
        for _, name in ipairs(conditions(p)) do
            if e[name] < 0 then changes[name] = false end
        end
        return e.is_right_for(changes)
    end,
}

-- This convolution computes with the channels last, and then transposes its result.
local function transposes(p) return common.has(p.impl, "ncsp") end

local function is_misread(p, name)
    return common.is_row_major(p[name])
        and (transposes(p) or not common.is_laid_out_alike(p[name], p.dst))
end

local function place_in_kernel(e, p)
    if not transposes(p) then return e.place end
    local place = e.at[1]
    for dim = 3, #p.dst.dims do place = place * p.dst.dims[dim] + e.at[dim] end
    return place * p.dst.dims[2] + e.at[2]
end

known {
    id = "select-condition-layout",
    versions = common.v3,
    driver = drivers,
    reason = "beside a scalar or a vector, a condition is laid out by rows, but read as dst lies",
    symptom = "value, crash",
    problem = function(p)
        return has_optimized_select(p)
            and common.any(conditions(p), function(name) return is_misread(p, name) end)
    end,
    element = function(e, p)
        if e.tensor ~= "dst" then return false end
        local changes, place = {}, place_in_kernel(e, p)
        for _, name in ipairs(conditions(p)) do
            local condition = e[name]
            if is_misread(p, name) then
                if place >= p[name].count then return true end
                condition, changes[name] = e.input(name, place), common.read_at(p[name], place)
            end
            if condition < 0 then changes[name] = false end
        end
        return e.is_right_for(changes)
    end,
    crash = function(cause, p) return cause == "overrun" and p.dst.padding > 0 end,
}

known {
    id = "select-condition-restarts",
    versions = common.v3,
    driver = "group-norm, layer-norm",
    reason = "each thread, or each group, reads a select's condition from its start",
    problem = function(p)
        return has_optimized_select(p) and (p.driver == "group-norm" or p.threads > 1)
    end,
    -- A variant can make a condition false, but not true.
    element = function(e, p)
        return e.tensor == "dst" and common.any(conditions(p), function(name)
            return e[name] == 0 or e.is_right_for { [name] = false }
        end)
    end,
}

local function selects_among_many(op) return is_select(op) and op.operand.count > 1 end

known {
    id = "select-softmax-operand",
    versions = common.v3,
    driver = "softmax",
    reason = "after a row's first vector, a select's operand is read from the wrong place",
    symptom = "value, crash",
    problem = function(p)
        local axis = p.axis + 1
        return has_optimized_select(p)
            and (p.dims[axis] > common.vector_width(p) or p.dst.strides[axis] > 1)
            and common.any(p.post_ops, selects_among_many)
    end,
    element = function(e, p)
        return common.any(conditions(p), function(name)
            return e[name] <= 0 or is_misread(p, name)
        end)
    end,
    crash = common.is_stray_access,
}
