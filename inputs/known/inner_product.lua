-- Known defects of inner product on certain layouts, sizes and types.
local common = require "known.common"
local model = require "known.inner_product_model"
local has, entry = common.has, common.inner_product_entry
local row_length, as_modelled = model.row_length, model.explains

local function misplaces_a_view(p) return #model.misplaced_views(p) > 0 end

-- Layouts

entry {
    id = "ip-weights-spatial-order",
    versions = common.v3,
    reason = "channels-last src is multiplied by weights that are channels-first",
    problem = model.mixes_spatial_orders,
    element = as_modelled,
}

entry {
    id = "ip-view-offset-ignored",
    versions = common.v3,
    reason = "a view is taken to begin where its parent does",
    -- Padding is hit too: a NaN read from the parent, times a zero of padding, is NaN.
    symptom = "value, padding, stray",
    problem = misplaces_a_view,
    element = as_modelled,
}

entry {
    id = "ip-blocked-weights-offset-ignored",
    versions = common.v2,
    reason = "a view of blocked weights is taken to begin where its parent does",
    symptom = "value, stray",
    problem = misplaces_a_view,
    element = as_modelled,
}

entry {
    id = "ip-view-overruns-accumulator",
    versions = common.all,
    reason = "the buffer for partial sums takes the offset of a view, but has no memory for it",
    -- It overruns the heap, and so corrupts the library's own objects.
    symptom = "value, stray, error, crash, hang",
    problem = function(p)
        if p.impl:find("^brgemm_bwd_d:") then
            return p.diff_src.offset > 0 and p.threads > 1 and p.diff_dst.dims[2] > 128
        end
        local is_3 = p.release ~= common.v2
        local is_amx = is_3 and has(p.impl, "amx")
        if not (p.impl:find("^brgemm:") and p.dst.offset > 0) then return false end
        if p.wei.type ~= "f32" and not is_amx then return false end
        -- The buffer is used when threads split a long reduction, and on 3.x for a sum post-op. AMX
        -- also uses it if dst's type is not the accumulator's and the reduction takes several
        -- steps.
        local total = p.src.is_integer and "s32" or "f32"
        return p.threads > 1 and row_length(p.src) >= 1024
            or is_3 and common.has_sum(p)
            or is_amx and p.dst.type ~= total and (#p.src.dims > 2 or p.src.dims[2] > 32)
    end,
    element = function(e, p) return common.lands_nearby(p[e.tensor]) end,
    crash = function(cause, p)
        return cause ~= "null" or common.lands_nearby(p.diff_src or p.dst)
    end,
}

entry {
    id = "ip-gemm-takes-unlike-layouts",
    versions = common.all,
    reason = "strides are compared by integer division, so unlike layouts pass for two matrices",
    symptom = "value, padding",
    problem = model.has_unlike_layouts,
    element = as_modelled,
}

entry {
    id = "ip-gemm-transposed-diff-src",
    versions = common.all,
    reason = "with the batch innermost in diff_src, the product's sizes are in the wrong order",
    symptom = "value, stray, error, crash",
    problem = model.misplaces_diff_src,
    element = as_modelled,
    crash = common.is_stray_access,
}

entry {
    id = "ip-gemm-transposed-src-backward",
    versions = common.all,
    reason = "with the batch innermost in src, the wrong factor of diff_weights is transposed",
    symptom = "value, error, crash",
    problem = model.misreads_src_backward,
    element = as_modelled,
    crash = common.is_stray_access,
}

entry {
    id = "ip-int8-transposed-src",
    versions = common.all,
    reason = "an int8 src with the batch innermost is read by rows if it has one channel",
    problem = model.misreads_int8_src,
    element = as_modelled,
}

-- Sizes

entry {
    id = "ip-one-block-long-reduction",
    versions = common.v2,
    reason = "a diff_src of one block gets one thread, though its reduction is planned for several",
    symptom = "value, crash",
    problem = function(p)
        if not (p.impl:find("^brgemm_bwd_d:") and p.threads > 1) then return false end
        local mb, ic, oc = p.diff_src.dims[1], p.wei.dims[2], p.wei.dims[1]
        local is_one_block = ic <= 16 or ic == 32 or ic == 64 and p.wei.type ~= "f32"
        return is_one_block and mb <= 128 and oc > 16 * p.wei.blocks[1]
    end,
    element = function(e, p) return e.unwritten and p.diff_src.type == "bf16" end,
}

entry {
    id = "ip-amx-fpmath-divides-by-zero",
    versions = common.v3,
    reason = "with f32 computed as bf16, 17 to 31 channels are rounded down to a block of none",
    symptom = "crash",
    problem = function(p)
        return p.impl == "" and common.has_amx(p) and p.dst and p.src.type == "f32"
            and (p.attr_fpmath:find("^bf16") or p.attr_fpmath:find("^any"))
            and p.src.dims[2] > 16 and p.src.dims[2] < 32
    end,
    crash = common.is_division,
}

entry {
    id = "ip-amx-diff-weights-dirty-padding",
    versions = common.v3,
    reason = "with 33 to 48 channels, stale scratch memory becomes padding of bf16 diff_weights",
    symptom = "padding",
    problem = function(p)
        local wei = p.impl:find("^brgemm_bwd_w:.*amx") and p.diff_wei
        return wei and wei.type == "bf16" and wei.dims[2] > 32 and wei.dims[2] <= 48
    end,
}

-- Types

-- Whether any two products of a row of src with the weights, made unsigned, leave 16 bits.
local function may_saturate(e, p)
    local length, high, low = p.wei.count, 0, 0
    for k = 0, length - 1 do
        local product = e.input("src", e.at[1] * length + k) * (e.input("wei", k) + 128)
        if high + product > 32767 or low + product < -32768 then return true end
        high, low = math.max(high, product), math.min(low, product)
    end
    return false
end

-- This kernel has no masks for the tail of a 16-bit diff_bias.
local function overruns_diff_bias(p)
    return p.impl == "brgemm_bwd_w:avx2" and p.diff_bia and p.diff_bia.count % 8 > 0
end

-- Under a lower cap, the CPU may still have the instructions.
local function may_lack_bf16(p)
    return not (p.isa:find("^avx512_core_[abf]") or p.isa:find("^avx10"))
end

entry {
    id = "ip-s8-one-output-saturates",
    versions = common.all,
    reason = "with one output, src and weights swap roles, so 7-bit weights saturate too",
    problem = function(p)
        if p.impl ~= "x64:gemm_s8s8s32:jit" or p.isa ~= "avx512_core" then return false end
        local laid_out = model.hides_weights(p) and p.src or p.wei
        return p.dst.dims[2] == 1 and (p.dst.dims[1] > 1 or laid_out.strides[1] == 1)
    end,
    element = function(e, p) return p.ranges ~= "" or may_saturate(e, p) end,
}

entry {
    id = "ip-int8-dst-type-unchecked",
    versions = "3.13.4",
    reason = "the int8 kernel accepts a dst of 4 bits or of e8m0, and stores nothing",
    problem = function(p)
        return p.impl:find("^brgemm:") and p.dst and (p.dst.bits == 4 or p.dst.type == "e8m0")
    end,
    element = function(e) return e.unwritten end,
}

entry {
    id = "ip-diff-bias-type-unchecked",
    versions = common.all,
    reason = "diff_bias of any type is accepted; 2.x then stores f32 there, and 3.x stores nothing",
    symptom = "value, stray, crash",
    problem = function(p)
        local bias = p.diff_bia
        return bias and has(p.impl, "brg") and bias.type ~= "f32" and bias.type ~= "bf16"
            and (bias.type ~= "f16" or p.release:find("^2"))
    end,
    element = function(e) return e.tensor == "diff_bia" end,
    crash = common.is_overrun,
}

entry {
    id = "ip-diff-bias-bf16-instruction",
    versions = common.all,
    reason = "the f32 kernel converts diff_bias to bf16 with an instruction that its ISA lacks",
    symptom = "crash",
    problem = function(p)
        return p.diff_bia and p.diff_bia.type == "bf16" and p.src.type == "f32"
            and has(p.impl, "brg") and (may_lack_bf16(p) or overruns_diff_bias(p))
    end,
    crash = function(cause, p)
        return cause == "instruction" or cause == "overrun" and overruns_diff_bias(p)
    end,
}

entry {
    id = "ip-dst-bf16-instruction",
    versions = "3.13.4",
    reason = "with f32 src and bf16 weights, dst becomes bf16 by an instruction that the ISA lacks",
    symptom = "crash",
    problem = function(p)
        return p.impl == "brg_matmul:avx512_core" and p.dt == "f32:bf16:bf16" and may_lack_bf16(p)
    end,
    crash = common.is_instruction,
}

entry {
    id = "ip-diff-bias-f16-overrun",
    versions = common.v3,
    reason = "the AVX2 kernel stores a whole vector for the tail of an f16 diff_bias",
    symptom = "stray, crash",
    problem = function(p) return overruns_diff_bias(p) and p.diff_bia.type == "f16" end,
    crash = common.is_overrun,
}
