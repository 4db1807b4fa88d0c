-- Known defects that leave an output's padding unwritten.
local common = require "known.common"

known {
    id = "softmax-sse41-padding-unwritten",
    versions = common.v2,
    driver = "softmax",
    reason = "the SSE4.1 kernel stores only the elements of the last block of the axis",
    symptom = "padding",
    problem = function(p)
        return p.impl == "jit:sse41" and p.src and p.dst.blocks[p.axis + 1] > 1
            and p.dst.dims[p.axis + 1] % p.dst.blocks[p.axis + 1] > 0
    end,
}

local fast_block_sizes = { [4] = true, [8] = true, [16] = true }

known {
    id = "reorder-padding-beyond-six-dims",
    versions = common.all,
    driver = "quantize, sum",
    reason = "the routine that zeroes the padding of usual blocks looks at only six dims",
    symptom = "padding",
    problem = function(p)
        local dst, beyond = p.dst, 1
        for d = 7, #dst.dims do beyond = beyond * dst.dims[d] end
        return beyond > 1 and dst.padding > 0 and (p.impl == "simple:any" or p.impl == "ref:any")
            and (fast_block_sizes[dst.blocks[1]] or fast_block_sizes[dst.blocks[2]])
    end,
}
