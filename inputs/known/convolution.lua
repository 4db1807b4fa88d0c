-- Known defects of convolution.
local common = require "known.common"
local has = common.has
require "known.deconvolution"

local function has_varying_operand(op) return op.kind == "binary" and op.operand.count > 1 end

known {
    id = "conv-sse41-unaligned-add",
    versions = common.all,
    driver = "convolution",
    reason = "the SSE4.1 kernels add the bias or dst from memory, which must then be aligned",
    symptom = "crash",
    problem = function(p)
        local adds_dst = common.has_sum(p)
        if p.impl == "jit:sse41" then return adds_dst and p.bia end
        -- The 1x1 kernel also adds to dst if it takes the channels in several steps.
        return p.impl == "jit_dw:sse41" and adds_dst
            or p.impl == "jit_1x1:sse41" and (adds_dst or p.src.dims[2] > 128)
    end,
    crash = function(cause) return cause == "protection" end,
}

known {
    id = "conv-padded-columns-lack-kernel",
    versions = "3.11.1-3.12.1",
    driver = "convolution",
    reason = "no kernel is built to finish a block of columns that lies in the right padding",
    symptom = "crash",
    problem = function(p)
        local w = p.windows[#p.windows]
        return has(p.impl, "brg_conv_fwd") and p.dst
            and w.right_padding > (w.taps - 1) * (w.dilation + 1)
    end,
    crash = function(cause) return cause == "null" end,
}

known {
    id = "conv-depthwise-operand-tail",
    versions = common.v2,
    driver = "convolution",
    reason = "in the last partial vector of int8 channels, only the first gets its binary operand",
    problem = function(p)
        return p.impl:find("^jit_uni_int8:") and p.wei.dims[1] == p.dst.dims[2]
            and p.src.dims[2] == p.dst.dims[2] and #p.wei.dims > #p.dst.dims
            and p.dst.dims[2] % (has(p.impl, "sse41") and 4 or 8) > 1
            and common.any(p.post_ops, has_varying_operand)
    end,
    element = function(e, p)
        local width = has(p.impl, "sse41") and 4 or 8
        return e.at[2] > p.dst.dims[2] // width * width
    end,
}

-- Where the GEMM kernel reads the operand for a channel: at the start of as many planes of dst.
local function misread_offset(operand, dst, channel)
    local rank, offset = #dst.dims, 0
    local index = channel * dst.dims[rank] * (rank > 3 and dst.dims[rank - 1] or 1)
    for dim = rank, 1, -1 do
        offset = offset + index % dst.dims[dim] % operand.dims[dim] * operand.strides[dim]
        index = index // dst.dims[dim]
    end
    return offset
end

known {
    id = "conv-gemm-operand-position",
    versions = common.v2,
    driver = "convolution",
    reason = "with channels last, a binary operand is indexed by the channel alone",
    problem = function(p)
        return p.impl == "x64:gemm:jit" and p.dst and p.dst.strides[2] == 1
            and common.any(p.post_ops, function(op)
                return has_varying_operand(op) and (op.operand.mask ~= 2 or #p.dst.dims == 5)
            end)
    end,
    element = function(e, p)
        local changes, strides = {}, {}
        for dim = 1, #p.dst.dims do strides[dim] = 0 end
        for n, op in ipairs(p.post_ops) do
            if has_varying_operand(op) then
                local offset = misread_offset(op.operand, p.dst, e.at[2])
                changes["post_op" .. n - 1] = { offset = offset, strides = strides }
            end
        end
        return e.is_right_for(changes)
    end,
}

known {
    id = "conv-gemm-int8-channels-first",
    versions = common.v3,
    driver = "convolution, deconvolution",
    reason = "if one side has one channel or position, NCHW on the other is taken for NHWC",
    problem = function(p)
        return has(p.impl, "x64:gemm_s8") and p.dst
            and common.any({ p.src, p.dst }, function(t)
                return t.dims[2] > 1 and t.strides[2] > 1
            end)
    end,
}

known {
    id = "conv-amx-one-strided-column",
    versions = "3.11.1-3.12.1",
    driver = "convolution",
    reason = "if dst has one column, the stride along it is applied to the rows",
    problem = function(p)
        local last = #p.windows
        return has(p.impl, "brg_conv_fwd") and has(p.impl, "amx") and p.dst and last > 1
            and p.dst.dims[2 + last] == 1 and p.windows[last].stride > 1
            and p.dst.dims[1 + last] > 1 and p.windows[last - 1].stride == 1
    end,
    element = function(e) return e.at[#e.at - 1] > 0 end,
}

-- Whether the window at this position of dst reaches outside src, in spatial dim d.
local function meets_padding(p, d, at)
    local w = p.windows[d]
    local first = at * w.stride - w.left_padding
    return first < 0 or first + (w.taps - 1) * (w.dilation + 1) >= p.src.dims[2 + d]
end

known {
    id = "conv-amx-zero-point-3d-edges",
    versions = common.v2,
    driver = "convolution",
    reason = "without padding in depth, the other edges are corrected wrongly for a zero point",
    problem = function(p)
        return p.impl == "jit:avx512_core_amx_int8" and p.src_zero_points and #p.windows == 3
            and p.windows[1].left_padding == 0 and p.windows[1].right_padding <= 0
    end,
    element = function(e, p)
        return meets_padding(p, 2, e.at[4]) or meets_padding(p, 3, e.at[5])
    end,
}

known {
    id = "conv-winograd-unaligned-store",
    versions = common.v2,
    driver = "convolution, deconvolution",
    reason = "Winograd's kernel stores diff_weights past the cache, which needs them aligned",
    symptom = "crash",
    problem = function(p) return has(p.impl, "jit_wino_4x3") and p.diff_wei end,
    crash = function(cause) return cause == "protection" end,
}
