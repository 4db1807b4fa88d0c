-- A model of oneDNN's faulty inner product: the layouts and the post-op parameters that it takes
-- in place of the problem's. One problem can show several defects at once, so their entries share
-- it.
local common = require "known.common"
local has, by_gemm, by_jit = common.has, common.by_gemm, common.by_jit
local model = {}

-- 3.x hands most inner products to its matmul, and then reports the matmul's name.
local function by_matmul(p) return has(p.impl, "brg_matmul") or p.impl:find("^gemm:jit") end

-- The name of the tensor or of its gradient, whichever the pass has.
local function name_of(p, name) return p[name] and name or "diff_" .. name end

-- With ranges, the weights are repacked into a layout that an entry cannot see. For a gemm, that
-- layout follows the order of src.
function model.hides_weights(p) return p.ranges ~= "" and common.is_open(p.wei) end

-- The number of elements in a row of src or of the weights, padding included.
function model.row_length(t) return (t.count + t.padding) // math.max(t.dims[1], 1) end
local row_length = model.row_length

function model.is_batch_innermost(t) return t.strides[1] == 1 and row_length(t) > 1 end

local function change(changes, name, key, value)
    changes[name] = changes[name] or {}
    changes[name][key] = value
end

-- Reads the tensor as a matrix with these two strides, and with its columns in row-major order.
local function as_matrix(p, changes, name, row_stride, column_stride)
    local dims, strides = p[name].dims, { row_stride }
    for d = #dims, 2, -1 do strides[d], column_stride = column_stride, column_stride * dims[d] end
    change(changes, name, "strides", strides)
end

local function by_rows(p, changes, name) as_matrix(p, changes, name, row_length(p[name]), 1) end
local function by_columns(p, changes, name) as_matrix(p, changes, name, 1, p[name].dims[1]) end

-- Views

-- The names of the views that the kernel takes to begin where their parents do.
function model.misplaced_views(p)
    local names, found = {}, {}
    if p.impl:find("^brgemm") then
        names = { "wei" }
    elseif by_jit(p) and p.release ~= common.v2 then
        names = { "src", "wei", not (p.diff_wei and by_gemm(p)) and "dst" or nil }
    end
    for _, name in ipairs(names) do
        if p[name_of(p, name)].offset > 0 then found[#found + 1] = name_of(p, name) end
    end
    return found
end

local function drop_offsets(p, changes)
    for _, name in ipairs(model.misplaced_views(p)) do change(changes, name, "offset", 0) end
end

-- Layouts of the factors

function model.mixes_spatial_orders(p)
    local wei = p.wei
    if not (p.dst and by_matmul(p)) then return false end
    local oc, ic = wei.dims[1], wei.dims[2]
    local spatial = wei.count // math.max(oc * ic, 1)
    if ic < 2 or spatial < 2 then return false end
    if model.hides_weights(p) then return p.impl:find("^gemm:jit") end
    return wei.blocks[1] == 1 and wei.strides[2] == oc * spatial
end

-- The stride of each dim within a row, as text for comparing; or nil if the tensor cannot be seen
-- as a row-major or column-major matrix.
local function row_order(t)
    local rows, order = t.dims[1], ""
    local is_by_columns = t.strides[1] == 1
    if rows > 1 and not is_by_columns and (t.blocks[1] > 1 or t.strides[1] ~= row_length(t)) then
        return nil
    end
    for d = 2, #t.dims do
        if t.dims[d] > t.blocks[d] then
            order = order .. " " .. t.strides[d] // (is_by_columns and rows or 1)
        end
    end
    return order
end

function model.has_unlike_layouts(p)
    if not by_gemm(p) then return false end
    local order = row_order(p[name_of(p, "src")])
    return not order or not model.hides_weights(p) and order ~= row_order(p[name_of(p, "wei")])
end

function model.misreads_int8_src(p)
    return has(p.impl, "x64:gemm_s8") and model.is_batch_innermost(p.src) and p.src.dims[1] > 1
        and p.src.dims[2] == 1
end

-- The two backward passes below are right if the weights are transposed too, and the first only if
-- diff_dst is square as well.
function model.misplaces_diff_src(p)
    return by_gemm(p) and p.diff_src and model.is_batch_innermost(p.diff_src)
        and (p.wei.strides[1] ~= 1 or p.diff_dst.dims[1] ~= p.diff_dst.dims[2])
end

function model.misreads_src_backward(p)
    return by_gemm(p) and p.diff_wei and model.is_batch_innermost(p.src)
        and p.diff_wei.strides[1] ~= 1
end

-- A gemm sees two matrices, whatever the layouts. Returns false if the sum that it then forms has
-- other terms than the problem's, which no change of layouts can express.
local function read_as_matrices(p, changes)
    local src, wei = name_of(p, "src"), name_of(p, "wei")
    local is_transposed = p[src].strides[1] == 1 and not model.misreads_int8_src(p)
    local read_src = is_transposed and by_columns or by_rows
    local read_wei = p[wei].strides[1] == 1 and by_columns or by_rows
    read_src(p, changes, src)
    read_wei(p, changes, wei)
    local mb, oc = table.unpack(p[name_of(p, "dst")].dims)
    if model.misplaces_diff_src(p) then
        as_matrix(p, changes, "diff_dst", 1, oc)
        as_matrix(p, changes, wei, 1, row_length(p.wei))
        if mb ~= oc then return false end
    elseif model.misreads_src_backward(p) then
        as_matrix(p, changes, "diff_dst", 1, oc)
        as_matrix(p, changes, src, mb, 1)
    end
    return p[src].padding + p[wei].padding == 0
end

-- Post-ops

-- How many of the parameters alpha and beta each algorithm uses.
local parameter_counts = {
    relu = 1, relu_dst = 1, elu = 1, elu_dst = 1, swish = 1,
    linear = 2, clip = 2, clip_v2 = 2, clip_v2_dst = 2, pow = 2,
}

-- For each eltwise post-op that gets the parameters of an earlier one, those parameters.
function model.repeated_parameters(p)
    local first, taken = {}, {}
    for n, op in ipairs(by_jit(p) and p.post_ops or {}) do
        local count = op.kind == "eltwise" and parameter_counts[op.alg]
        if count then
            first[op.alg] = first[op.alg] or op
            local alpha, beta = first[op.alg].alpha, first[op.alg].beta
            if alpha ~= op.alpha or count == 2 and beta ~= op.beta then
                taken[n] = { alpha = alpha, beta = beta }
            end
        end
    end
    return taken
end

function model.ignores_sum_zero_point(p)
    return p.impl:find("^x64:gemm:") and p.dst and p.dst.type == "f32"
end

local function post_ops_of_v2(p)
    local taken, first_sum = model.repeated_parameters(p), nil
    for n, op in ipairs(p.post_ops) do
        if op.kind == "sum" and has(p.impl, "brgemm") then
            first_sum = first_sum or op
            taken[n] = { scale = first_sum.scale, zero_point = first_sum.zero_point }
        elseif op.kind == "sum" and model.ignores_sum_zero_point(p) then
            taken[n] = { zero_point = 0 }
        end
    end
    return taken
end

function model.ignores_blocks(p, t)
    local per_row, per_column = t.dims[1] > 1, t.dims[2] > 1
    return by_jit(p) and (per_column and t.blocks[1] > 1 or per_row and t.blocks[2] > 1)
end

function model.ignores_order(p, t)
    return p.release == common.v2 and by_gemm(p) and p.src.type == "bf16" and common.is_open(p.dst)
        and t.count == p.dst.count and not common.is_row_major(t)
end

local function misread_operands(p, changes)
    for n, op in ipairs(p.post_ops) do
        local t = op.operand
        if t and (model.ignores_blocks(p, t) or model.ignores_order(p, t)) then
            changes["post_op" .. n - 1] = { strides = { t.dims[2], 1 } }
        end
    end
end

-- The changes for e.is_right_for(), or false if they cannot be told.
local function changes_of(p)
    local changes = { post_ops = p.release == common.v2 and post_ops_of_v2(p) or nil }
    drop_offsets(p, changes)
    -- As a u8, the poison around a view is large enough to saturate a pair of products.
    if changes.src and p.src.type == "u8" then return false end
    misread_operands(p, changes)
    if p.release ~= common.v2 and model.mixes_spatial_orders(p) then
        by_rows(p, changes, "src")
        if not model.hides_weights(p) then by_columns(p, changes, "wei") end
    elseif model.has_unlike_layouts(p) or model.misreads_int8_src(p)
        or model.misplaces_diff_src(p) or model.misreads_src_backward(p) then
        return not model.hides_weights(p) and read_as_matrices(p, changes) and changes
    end
    return changes
end

-- Whether the element is what the model predicts, or the model can predict nothing. Beside a gemm,
-- diff_bias has a loop of its own, which has none of these defects.
function model.explains(e, p)
    if e.tensor == "diff_bia" and by_gemm(p) then return false end
    local output = p[e.tensor]
    if output.changes == nil then output.changes = changes_of(p) end
    return not output.changes or e.is_right_for(output.changes) ~= false
end

return model
