-- The conformance set for quantize (oneDNN's reorder): a conversion to another type or layout, with
-- dst = (src - src zero point) * src scale / dst scale + dst zero point.
local bert = require "shapes.bert"
local edges = require "shapes.edges"
local resnet = require "shapes.resnet50"

provokes_known_issues()
required_since "2.3"
required_since("3.11", "f8_|sdt=[su]4|sdt=f16 --ddt=[su]8|sdt=s8 --ddt=f16|per_dim_01:")
not_required "sdt=(bf16|s32|u8) --ddt=f16|sdt=(f16|s32) --ddt=bf16|sdt=b?f16 --ddt=s32|oflag"
-- Some releases get these wrong, and a later one may fix that by declining them.
not_required [[ddt=[su]4|f4_|e8m0|zero-points=\w+:per_dim_. |per_dim_1:s8|:(5|9|10|11|13)\b(?!x)]]

local types = { "f32", "bf16", "f16", "s32", "s8", "u8" }

-- A scale that is a power of two keeps rounding ties exact. Any other exercises the full mantissa.
local to_s8 = { ddt = "s8", attr_scales = "dst:common:0.25" }
local to_u8 = { ddt = "u8", attr_scales = "dst:common:0.3", attr_zero_points = "dst:common:117" }
local from_u8 = { sdt = "u8", attr_scales = "src:common:0.3", attr_zero_points = "src:common:131" }
local from_s8 = { sdt = "s8", attr_scales = "src:common:0.7" }
local requantize = { sdt = "s32", ddt = "s8", attr_scales = "src:common:0.375+dst:common:16" }
local to_bf16 = { ddt = "bf16" }
local kernels = { to_s8, from_u8, requantize, to_u8, from_s8, to_bf16, {} }
local kernel = edges.in_turn(kernels)

quantize { name = "tails", dims = each(edges.tails(16)), each { to_s8, from_u8 } }
for _, length in ipairs(edges.tails(64)) do
    quantize { name = "tails", dims = length, kernel() }
end
quantize { name = "tiny", dims = each(edges.tiny), each { to_u8, from_s8 } }
quantize { name = "blocks", dims = each(edges.blocks), each { to_s8, from_u8 } }
quantize { name = "large", dims = "3x349529", each { to_u8, from_s8, requantize, to_bf16 } }
quantize { name = "larger than the cache", dims = 4194319, to_s8 }

-- A copy, a scaled copy and a transposition each have kernels of their own.
local scales = edges.in_turn {
    "src:common:0.5", "dst:common:0.3", "src:common:1.7+dst:common:0.9", "dst:common:4",
    "src:common:-0.75",
}
for _, src in ipairs(types) do
    for _, dst in ipairs(types) do
        quantize {
            name = "types", dims = "72x136", sdt = src, ddt = dst,
            each { {}, { attr_scales = scales() }, { dtag = "ba" } },
        }
    end
end
quantize {
    name = "ties", dims = 8209, sdt = each { "f32", "s32", "s8", "u8" }, ddt = each { "s8", "u8" },
    attr_scales = "src:common:0.5", attr_zero_points = "dst:common:3",
}
quantize {
    name = "extreme scales", dims = 1031,
    attr_scales = each { "src:common:1e-7", "dst:common:3e-6" },
    each { { ddt = "s8" }, { ddt = "s32" }, { sdt = "s32" } },
}

quantize {
    name = "zero points", dims = "3x37x41",
    attr_scales = each { "", "src:common:0.6+dst:common:0.5" },
    each {
        { sdt = "s8", attr_zero_points = each { "src:common:-128", "src:common:127" } },
        { sdt = "u8", attr_zero_points = "src:common:255" },
        { ddt = "s8", attr_zero_points = "dst:common:-77" },
        { ddt = "u8", attr_zero_points = each { "dst:common:128", "dst:common:255" } },
        {
            sdt = "u8", ddt = "s8",
            attr_zero_points = each { "src:common:128", "src:common:3+dst:common:-5" },
        },
        { sdt = "s8", ddt = "u8", attr_zero_points = "dst:common:128" },
        { sdt = "u8", ddt = "u8", attr_zero_points = "src:common:100+dst:common:7" },
        { sdt = "s32", ddt = "s32", attr_zero_points = "src:common:70001+dst:common:-300" },
    },
}
quantize {
    name = "zero points per channel", dims = each { "5x19", "67x263" },
    each {
        { sdt = "u8", attr_zero_points = each { "src:per_dim_0", "src:per_dim_1" } },
        { ddt = "s8", attr_zero_points = "dst:per_dim_1" },
        { sdt = "s8", attr_zero_points = "src:per_dim_1:s8", attr_scales = "src:per_dim_1" },
    },
}

-- The channel counts pass 16, 64, 256 and 1024, with the channels as the outer, a middle or the
-- inner dim in memory.
local function per_channel(policy)
    return {
        { ddt = "s8", attr_scales = "dst:" .. policy },
        { sdt = "u8", attr_scales = "src:" .. policy },
        { sdt = "s32", ddt = "u8", attr_scales = "src:" .. policy .. "+dst:common:8" },
    }
end
for _, channels in ipairs { 3, 17, 71, 263, 1031 } do
    quantize { name = "per channel", dims = { channels, 19 }, each(per_channel "per_dim_0") }
    quantize {
        name = "per channel", dims = { 2, channels, 3, 5 }, each(per_channel "per_dim_1"),
        each { {}, { stag = "axb", dtag = "axb" } },
    }
end
quantize {
    name = "per channel", dims = "2x71x3x5", each(per_channel "per_dim_1"),
    each { { dtag = each { "axb", "aBx16b" } }, { stag = "aBx8b" } },
}
quantize {
    name = "per channel", dims = "5x4099",
    attr_scales = each { "src:per_dim_1", "src:per_dim_1+dst:per_dim_1" },
    each { { sdt = "s8", ddt = "s8" }, { sdt = "bf16", ddt = "u8" }, {} },
}
for mask = 1, 15 do
    quantize { name = "masks", dims = "3x19x5x7", per_channel(mask)[mask % 3 + 1] }
end
quantize {
    name = "masks", dims = edges.ranks[6], ddt = "s8",
    attr_scales = each { "src:16", "src:32", "dst:48" },
}
quantize {
    name = "groups", dims = "96x160", sdt = each { "s8", "u4" },
    each {
        {
            attr_scales = each {
                "src:3:f32:1x32", "src:3:f32:32x1", "src:3:bf16:16x1", "src:3:f16:1x16",
            },
        },
        { attr_scales = "src:3:f32:32x1", attr_zero_points = "src:3:s8:32x1" },
    },
}

quantize {
    name = "sum", dims = "3x19x5x7", attr_post_ops = each { "sum", "sum:-0.5" },
    dtag = each { "abx", "axb" },
    each {
        {}, { ddt = "s8" }, { sdt = "u8", ddt = "u8", attr_scales = "src:common:0.5" },
        { sdt = "s8", attr_scales = "src:per_dim_1" }, to_s8,
    },
}

local narrow = { "f8_e5m2", "f8_e4m3", "s4", "u4", "f4_e2m1", "e8m0" }
for _, type in ipairs(narrow) do
    quantize {
        name = "narrow types", dims = each { 6, "62x134" }, each { { ddt = type }, { sdt = type } },
    }
    quantize {
        name = "narrow types", dims = "18x34", ddt = type,
        each { { dtag = "ba" }, { attr_scales = "dst:common:0.5" } },
    }
end
quantize {
    name = "narrow types", dims = "62x134",
    each {
        { sdt = each { "bf16", "f16" }, ddt = each { "f8_e5m2", "f8_e4m3" } },
        { sdt = each { "f8_e5m2", "f8_e4m3", "s4" }, ddt = each { "bf16", "f16" } },
        { sdt = each { "f8_e4m3", "s4" }, attr_scales = "src:per_dim_0" },
    },
}
quantize { name = "odd nibbles", dims = "7x9", ddt = each { "s4", "u4" } }

for _, tag in ipairs { "axb", "aBx4b", "aBx8b", "aBx16b" } do
    for _, dims in ipairs(edges.channels) do
        quantize {
            name = "layouts", dims = dims,
            each { { dtag = tag, kernel() }, { stag = tag, kernel() } },
        }
    end
end
for rank = 2, 6 do
    quantize {
        name = "ranks", dims = edges.ranks[rank], dtag = rank == 2 and "ba" or "axb",
        each { {}, to_u8, from_s8 },
    }
end
quantize {
    name = "layouts", dims = "19x35x3x3", each { {}, to_s8 },
    each {
        { dtag = each { "ABx16a16b", "ABx4b16a4b", "ABx8b8a", "Abx16a", "cdba" } },
        { stag = "aBx8b", dtag = "aBx16b" },
        { stag = "aBx16b", dtag = each { "aBx16b", "axb" } },
    },
}
quantize {
    name = "transpose", dims = each { "8x8", "64x64", "257x515" }, dtag = "ba",
    each { {}, to_s8, from_u8 },
}

quantize {
    name = "compensation", dims = each { "32x32x3x3", "71x19x1x3" }, ddt = "s8",
    dtag = "ABx4b16a4b",
    oflag = each { "s8s8_comp:1", "zp_comp:1", "s8s8_comp:1+zp_comp:1" },
    each { { sdt = "s8" }, { attr_scales = "src:per_dim_0" } },
}
quantize {
    name = "run-time dims", dims = "5x19x11", runtime_dim_mask = each { 1, 2, 7 },
    each { to_s8, { from_s8, dtag = "acb" } },
}
quantize {
    name = "strides", dims = "13x37", each { {}, to_s8, from_u8 },
    strides = each { "40x1", ":41x1", "1x16:48x1", "80x2:111x3" },
}
quantize {
    name = "views", each { {}, to_s8, from_u8 },
    each {
        { dims = "13x37", views = each { "20x37@5x0:15x37@1x0", "16x48@2x5", ":16x48@1x7" } },
        { dims = "2x16x3x5", dtag = "aBx8b", views = ":3x40x3x5@1x16x0x0" },
    },
}
quantize { name = "empty", dims = each(edges.empty), each { {}, to_s8 } }
quantize {
    name = "scratchpad", dims = "2x71x3x5", ddt = "s8", attr_scales = "dst:per_dim_1",
    attr_scratchpad = "user",
}

quantize { name = "resnet50", dims = resnet.image, dtag = "axb", to_u8 }
quantize { name = "resnet50", dims = resnet.residuals[3], stag = "axb", from_s8 }
quantize {
    name = "resnet50", dims = each { table.unpack(resnet.filters, 1, 4) },
    ddt = "s8", dtag = "ABx4b16a4b", attr_scales = "dst:per_dim_0",
}
quantize { name = "bert", dims = bert.hidden, each { to_s8, requantize, to_bf16 } }
quantize {
    name = "bert", dims = bert.weights[1], ddt = "s8", dtag = "ba", attr_scales = "dst:per_dim_0",
}

quantize { name = "beyond 32 MiB", dims = "2x4096x1031", each { { dtag = "axb" }, to_s8, from_u8 } }
quantize {
    name = "threads", dims = each { "1x5x1x1", "3x71x33x35" }, num_threads = each { 3, 7 },
    each { { dtag = each { "axb", "aBx16b" } }, to_s8, to_bf16 },
}
quantize {
    name = "stress", stress = true,
    each {
        { dims = 19, num_threads = 1, to_s8 },
        { dims = "3x71x33x35", each { {}, to_s8 } },
        { dims = "3x19x15x17", dtag = each { "axb", "aBx16b" }, each { {}, from_u8 } },
        { dims = "3x19x15x17", each { to_bf16, { ddt = "s8", attr_scales = "dst:per_dim_1" } } },
    },
}
