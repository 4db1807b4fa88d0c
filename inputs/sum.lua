-- The conformance set for sum: dst = the sum of 1 to 64 scaled inputs.
local bert = require "shapes.bert"
local edges = require "shapes.edges"
local resnet = require "shapes.resnet50"

provokes_known_issues()
required_since "2.3"
required_since("3.11", "f8_")

local types = { "f32", "bf16", "f16", "s32", "s8", "u8" }

-- Each of these types has a kernel of its own. The bf16 kernel needs scales that are exact in bf16.
local f32 = { sdt = "f32:f32", ddt = "f32", scales = { 0.3, -1.7 } }
local bf16 = { sdt = "bf16:bf16", ddt = "bf16", scales = { 0.5, -1.25 } }
local int8 = { sdt = "u8:s8", ddt = "s8", scales = { 0.5, 1.5 } }
local kernels = each { f32, bf16, int8 }

sum { name = "tails", dims = each(edges.tails(64)), f32 }
sum { name = "tails", dims = each(edges.tails(32)), each { bf16, int8 } }
sum { name = "tiny", dims = each(edges.tiny), kernels }
sum { name = "blocks", dims = each(edges.blocks), kernels }
sum { name = "ranks", dims = each(edges.ranks), kernels }
sum { name = "large", dims = "3x349529", kernels }
sum { name = "larger than the cache", dims = 4194319, f32 }

-- Multiples of 0.5 make rounding ties, and 0.3 makes inexact products. Scales of 1 let a kernel
-- skip the multiplication.
local scales = edges.in_turn {
    { 0.5, 1.5 }, { 0.3, -1.7 }, { -0.5, 0.25 }, { 2.5, 0.5 }, { 1.1, 0.9 },
}
for i, src in ipairs(types) do
    for j, other in ipairs(types) do
        sum {
            name = "types", dims = "3x37x41", sdt = { src, src }, ddt = other,
            scales = each { 1, scales() },
        }
        if i ~= j then
            sum {
                name = "mixed", dims = "3x37x41", sdt = { src, other },
                ddt = types[(i + j) % 6 + 1], scales = scales(),
            }
        end
    end
    sum { name = "ties", dims = 8209, sdt = { src, src, src }, ddt = src, scales = 0.5 }
    sum { name = "one input", dims = 1031, sdt = src, ddt = src, scales = each { 1, -0.75 } }
end
sum {
    name = "8-bit floats", dims = "3x37x41", scales = { 0.5, 1.5 },
    each {
        { sdt = "f8_e5m2:f8_e4m3" },
        { sdt = "f32:f32", ddt = each { "f8_e5m2", "f8_e4m3" } },
    },
}

-- Partial sums leave the range of dst, though the total is inside it, so saturating early shows.
sum {
    name = "saturation", dims = 4099,
    scales = each { { 1, 1, -1 }, { 3, -2, -1 }, { -1, -1, 0.5 } },
    sdt = each { "s8:s8:s8", "u8:u8:u8", "s32:s32:s32" }, ddt = each { "s8", "u8" },
}
sum {
    name = "scales", dims = 1031,
    scales = each {
        { 0, 1 }, { 1, 0 }, { 0, 0 }, { 1, -1 }, { -1, -1 }, { 1, 1.0001 }, { 1e-6, 3e-7 },
        { 1000, 0.001 },
    },
    each {
        { sdt = "f32:f32" }, { sdt = "bf16:bf16", ddt = "bf16" }, { sdt = "s8:u8", ddt = "s32" },
    },
}

-- Every input has a scale of its own, so a dropped or swapped one shows.
local function inputs(count, input_types, unit)
    local sdt, factors = {}, {}
    for i = 1, count do
        sdt[i] = input_types[(i - 1) % #input_types + 1]
        factors[i] = (i % 3 == 0 and -1 or 1) * (i * 37 % 64 + 8) * unit
    end
    return { sdt = sdt, scales = factors }
end
for _, count in ipairs { 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 48, 63, 64 } do
    sum {
        name = "many inputs", dims = 1024 + 3 * count,
        each {
            { inputs(count, { "f32" }, 0.03) },
            { inputs(count, { "bf16" }, 1 / 32), ddt = count % 2 == 0 and "bf16" or "f32" },
            { inputs(count, { "s8", "u8" }, 1 / 256), ddt = count % 3 == 0 and "s32" or "s8" },
        },
    }
end
sum {
    name = "many inputs", dims = each { "2x17x5x3", 20011 },
    each {
        inputs(9, types, 1 / 32),
        inputs(64, types, 1 / 32),
        inputs(33, { "f32" }, 1 / 32),
        { inputs(17, { "f16" }, 1 / 32), ddt = "f16" },
        { inputs(8, { "bf16" }, 0.03), ddt = "bf16" },
    },
}

local kernel = edges.in_turn {
    f32, bf16, int8, { sdt = "f32:f32" }, { sdt = "s8:s8", ddt = "f32" },
}
for _, tag in ipairs { "axb", "aBx4b", "aBx8b", "aBx16b", "ABx16a16b" } do
    for _, dims in ipairs(edges.channels) do
        sum { name = "layouts", dims = dims, stag = tag, dtag = tag, kernel() }
    end
    sum {
        name = "layouts", dims = each { edges.ranks[3], edges.ranks[5] }, stag = tag, dtag = tag,
        f32,
    }
end
sum {
    name = "mixed layouts", dims = each { "3x19x5x7", "2x71x9x11" }, kernels,
    each {
        { stag = "abx:axb", dtag = each { "abx", "any" } },
        { stag = "abx", dtag = each { "axb", "aBx16b" } },
        { stag = "aBx16b:aBx8b", dtag = "abx" },
        { stag = "axb:aBx16b", dtag = "aBx8b" },
        { stag = "bacd:dcba", dtag = "cdba" },
    },
}
sum {
    name = "mixed layouts", dims = edges.ranks[2], stag = "ab:ba", dtag = each { "ab", "ba" },
    kernels,
}
sum { name = "mixed layouts", dims = edges.ranks[6], stag = "abx:axb", dtag = "axb", kernels }

sum {
    name = "in place", inplace = true,
    each {
        { dims = each { 17, 4097, 65537 } }, { dims = "2x17x5x3", stag = each { "axb", "aBx16b" } },
    },
    each {
        f32, bf16, { sdt = "f32:f32" }, { sdt = "s8:u8", ddt = "s8", scales = { 0.5, 1.5 } },
        inputs(9, { "f32" }, 1 / 32),
    },
}

sum {
    name = "strides", dims = "13x37", kernels,
    each {
        { strides = "40x1:64x1:48x1" },
        { strides = "::41x1" },
        { strides = "1x16:80x2", dtag = "ab" },
        { strides = "::111x3" },
    },
}
sum {
    name = "views", dims = "13x37", dtag = "ab", kernels,
    views = each { "20x37@5x0:16x37@3x0", "16x48@2x5::16x48@0x0" },
}
-- For a dst type narrower than f32, the view is at the origin. At any other offset oneDNN overruns
-- its heap, after which anything may happen, even a hang. regressions.lua has that case.
sum {
    name = "views",
    each {
        { dims = "13x37", dtag = "ab", views = "::16x48@1x7", f32 },
        { dims = "13x37", dtag = "ab", views = "::16x48@0x0", each { int8, bf16 } },
        { dims = "13x37", dtag = "ab", views = "::15x37@1x0", f32 },
        {
            dims = "2x16x3x5", stag = "aBx8b", dtag = "aBx8b", f32,
            views = ":2x32x3x5@0x8x0x0:3x40x3x5@1x16x0x0",
        },
    },
}
sum { name = "empty", dims = each(edges.empty), each { f32, int8 } }
sum { name = "scratchpad", dims = "3x19x5x7", stag = "abx:axb", attr_scratchpad = "user", kernels }

sum {
    name = "resnet50",
    each {
        { dims = each(resnet.residuals), stag = "aBx16b" },
        { dims = resnet.residuals[3], stag = "axb", int8 },
    },
}
sum { name = "bert", dims = bert.hidden, each { { inplace = each { false, true } }, bf16 } }

sum { name = "beyond 32 MiB", dims = "2x4096x1031", f32 }
sum { name = "beyond 32 MiB", dims = "9x4096x1031", int8 }
sum { name = "threads", dims = each { 5, "3x71x33x35" }, num_threads = each { 3, 7 }, kernels }
sum {
    name = "stress", stress = true,
    each {
        { dims = 19, num_threads = 1, f32 },
        { dims = "3x71x15x17", kernels },
        { dims = "3x19x15x17", stag = "abx:aBx16b", dtag = "aBx8b", f32 },
        { dims = "3x19x15x17", inplace = true, f32 },
    },
}
