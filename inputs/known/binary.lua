-- Known defects of binary operations.
local common = require "known.common"

local function by_kernel(p) return p.impl == "jit:uni" end

local function is_per_channel(op)
    local t = op.kind == "binary" and op.operand
    return t and t.count > 1 and t.count == t.dims[2]
end

-- The kernel goes by strides, so a dim of 1 has a place in the order too.
local function has_channels_second(t)
    return #t.dims > 2 and t.blocks[2] == 1
        and t.strides[1] >= t.strides[2] and t.strides[2] >= t.strides[3]
end

-- The kernel has loops for channels that are second, last or in blocks.
local function has_loop(t)
    return #t.dims < 2 or has_channels_second(t) or t.strides[2] == 1 or t.blocks[2] > 1
        or #t.dims == 2 and t.strides[1] >= t.strides[2]
end

known {
    id = "binary-permuted-writes-nothing",
    versions = common.all,
    driver = "binary",
    reason = "if src is permuted, and src1 or an operand is broadcast, nothing is written",
    problem = function(p) return by_kernel(p) and not has_loop(p.src) end,
    element = function(e) return e.unwritten end,
}

-- Whether the element is right if each operand by channel is read at this channel.
local function has_operands_of(e, p, channel)
    local changes = {}
    for n, op in ipairs(p.post_ops) do
        if is_per_channel(op) then
            changes["post_op" .. n - 1] = common.read_at(op.operand, channel)
        end
    end
    return e.is_right_for(changes)
end

local function broadcasts_channel(p)
    return by_kernel(p) and has_channels_second(p.dst) and p.dst.count > p.dst.dims[2]
        and common.any(p.post_ops, is_per_channel)
end

known {
    id = "binary-one-pixel-operand",
    versions = common.all,
    driver = "binary",
    reason = "on images of one pixel, a vector of channels gets the operand of its first",
    problem = function(p) return broadcasts_channel(p) and p.dst.strides[2] == 1 end,
    element = function(e, p)
        return has_operands_of(e, p, e.at[2] - e.at[2] % common.vector_width(p))
    end,
}

known {
    id = "binary-inner-batch-operand",
    versions = common.all,
    driver = "binary",
    reason = "if a batch of 1 lies inside the channels, all get the first channel's operand",
    problem = function(p) return broadcasts_channel(p) and p.dst.strides[1] == p.dst.strides[2] end,
    element = function(e, p) return has_operands_of(e, p, 0) end,
}

known {
    id = "binary-permuted-operand",
    versions = common.all,
    driver = "binary",
    reason = "if a later dim lies outside the channels, an operand by channel is read past its end",
    symptom = "value, crash",
    problem = function(p)
        return broadcasts_channel(p) and common.has_dim_outside_channels(p.dst)
    end,
    crash = common.is_overrun,
}

local function is_per_column(op)
    local t = op.kind == "binary" and op.operand
    return t and #t.dims > 2 and t.count > 1 and t.count == t.dims[#t.dims]
end

known {
    id = "binary-column-operand-by-channel",
    versions = common.v3,
    driver = "binary",
    reason = "a vector of one column's channels gets the operands of different columns",
    problem = function(p)
        return by_kernel(p) and common.any(p.post_ops, is_per_column)
            and p.dst.strides[#p.dst.dims] > 1 and p.dst.dims[2] > 1 and has_loop(p.src)
    end,
}

-- If their strides differ, the kernel runs through the rows of src, and gathers src1's elements.
local function gathers(p)
    return by_kernel(p) and p.src.count == p.src1.count
        and table.concat(p.src.strides, " ") ~= table.concat(p.src1.strides, " ")
end

-- The number of elements in one image of a batch, and in one of those rows.
local function image_and_row(src)
    local image, channels = src.count // src.dims[1], src.dims[2] or 1
    return image, src.strides[2] == 1 and channels or image // channels
end

known {
    id = "binary-alike-inputs-transposed",
    versions = common.all,
    driver = "binary",
    reason = "src1 is read as transposed if it differs from src only in the stride of a dim of 1",
    problem = function(p) return gathers(p) and common.is_laid_out_alike(p.src, p.src1) end,
    element = function(e, p)
        local image, row = image_and_row(p.src)
        local at = e.place % image
        local place = e.place - at + at // row + at % row
        return e.is_right_for { src1 = common.read_at(p.src1, place) }
    end,
}

known {
    id = "binary-first-gather-lost",
    versions = common.all,
    driver = "binary",
    reason = "beside an 8-bit src, the first vector of a 32-bit src1 in another layout is not read",
    problem = function(p)
        return gathers(p) and p.src.bits == 8 and p.src1.bits == 32 and p.dst.bits == 8
            and select(2, image_and_row(p.src)) >= common.vector_width(p)
    end,
    -- A thread begins at an image, or after as many rows as a vector has elements.
    element = function(e, p)
        local width, image, row = common.vector_width(p), image_and_row(p.src)
        return e.place % image % (row * width) < width
    end,
}

known {
    id = "binary-int8-dst-layout-ignored",
    versions = common.all,
    driver = "binary",
    reason = "an 8-bit dst is written in the layout of src",
    symptom = "value, padding, stray, crash",
    problem = function(p)
        return by_kernel(p) and p.dst.bits == 8 and not common.is_laid_out_alike(p.src, p.dst)
    end,
    -- With blocks or a post-op's operand, the wrong value takes more than strides to describe.
    element = function(e, p)
        return p.src.tag:find("%d") or p.dst.tag:find("%d") or #p.post_ops > 0
            or e.is_right_for { dst = { strides = p.src.strides } }
    end,
    crash = function(cause, p)
        return cause == "overrun" and (p.src.padding > p.dst.padding or #p.post_ops > 0)
    end,
}

known {
    id = "binary-int8-lacks-tail-kernel",
    versions = common.all,
    driver = "binary",
    reason = "for post-ops on a partial block of an 8-bit dst, a kernel that was not built is run",
    symptom = "crash",
    problem = function(p)
        if not by_kernel(p) or p.dst.bits > 8 or #p.post_ops == 0 then return false end
        local block = p.src.blocks[2] or 1
        local width = p.release == common.v2 and common.vector_width(p) or block
        return block > 1 and p.src.dims[2] % width > 0
    end,
    crash = common.is_null,
}

known {
    id = "binary-int8-dirty-padding",
    versions = common.all,
    driver = "binary",
    reason = "the padding of an 8-bit dst is computed like its elements, as 0 / 0 in a division",
    symptom = "padding",
    problem = function(p)
        return by_kernel(p) and p.dst.bits == 8 and p.alg == "div" and p.dst.padding > 0
    end,
}

known {
    id = "binary-block-unlike-vector",
    versions = common.v2,
    driver = "binary",
    reason = "the kernel for the last block of channels takes a block to be one vector",
    symptom = "value, padding, stray, crash",
    problem = function(p)
        if not by_kernel(p) or p.dst.bits == 8 or #p.dst.dims < 2 then return false end
        local block, width = p.dst.blocks[2], common.vector_width(p)
        return block > 1 and block ~= width and p.dst.dims[2] % width > 0
            and (common.compares(p) or #p.post_ops > 0)
    end,
    crash = common.is_overrun,
}

local function compares_f32(p, test)
    return common.any(p.post_ops, function(op)
        return common.compares_with_f32(op) and test(op)
    end)
end

local function is_broadcast_channel(op, p)
    return is_per_channel(op) and has_channels_second(p.dst) and op.operand.count < p.dst.count
end

known {
    id = "binary-comparison-not-built",
    versions = common.v2,
    driver = "binary",
    reason = "the code that compares a partial vector with a channel's operand cannot be built",
    symptom = "error",
    problem = function(p)
        return p.impl == "" and common.vector_width(p) == 16 and compares_f32(p, function(op)
            return is_per_channel(op) and has_channels_second(p.src) and p.src.strides[2] % 16 > 0
        end)
    end,
}

-- The kernel takes the whole tensor as one row, unless it broadcasts or gathers.
local function may_have_tail(p)
    if p.src.count % 16 > 0 then return true end
    return (p.src1.count < p.src.count or gathers(p) or common.any(p.post_ops, is_per_channel))
        and common.any(p.src.dims, function(size) return size % 16 > 0 end)
end

known {
    id = "binary-comparison-overreads-operand",
    versions = "3.11.1-3.12.1",
    driver = "binary",
    reason = "a comparison post-op reads a whole vector at the end of its operand",
    symptom = "crash",
    problem = function(p)
        return by_kernel(p) and common.vector_width(p) == 16 and compares_f32(p, function(op)
            return op.operand.count > 1 and not is_broadcast_channel(op, p) and may_have_tail(p)
        end)
    end,
    crash = common.is_overrun,
}

known {
    id = "binary-comparison-saturates-at-1",
    versions = common.all,
    driver = "binary",
    reason = "a comparison post-op leaves 1 in the register that holds the least u8",
    problem = function(p)
        return by_kernel(p) and p.ddt == "u8" and common.vector_width(p) == 8
            and compares_f32(p, function(op) return op.operand.count > 1 end)
    end,
    element = function(e) return e.got == 1 and e.high < 1 end,
}
