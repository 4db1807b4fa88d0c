-- Sizes and layouts at which kernels switch code paths, for the conformance sets.
local edges = {}

-- One length for each remainder modulo `width`, with 1 to `width` whole vectors before the tail.
function edges.tails(width)
    local lengths = {}
    for remainder = 1, width do
        lengths[remainder] = remainder * (width + 1)
    end
    return lengths
end

-- Up to one vector of f32.
edges.tiny = { 1, 2, 3, 4, 7, 8, 15, 16 }

-- Lengths on either side of 16 KiB of f32, bf16 and int8, of a split between threads, and of 2^16.
edges.blocks = { 4095, 4096, 4097, 8191, 8193, 12289, 16383, 16384, 16385, 32769, 65535, 65537 }

-- One shape of each rank. Its sizes all differ, so swapped dims show.
edges.ranks = { "1031", "29x37", "5x19x11", "3x19x5x7", "2x19x3x5x7", "2x17x3x4x5x6" }

-- Channel counts that are less than a block, exactly one, or just over a multiple, up to past 256.
edges.channels = { "2x1x5x7", "2x3x5x7", "3x16x5x4", "2x17x5x3", "2x71x3x5", "2x263x2x3" }

edges.empty = { "0", "0x16", "3x0x5", "2x17x4x0" }

-- Returns a function that cycles through the list. Use it to vary a key from call to call, where
-- each {} would multiply the number of problems.
function edges.in_turn(list)
    local turn = 0
    return function()
        turn = turn % #list + 1
        return list[turn]
    end
end

return edges
