-- The conformance set for reductions.
local edges = require "shapes.edges"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "post-ops")
required_since("3.11", "--sdt=u8 --ddt=s8")
not_required "dt=b?f16" -- These need a CPU that has the type.

local plain = each { "max", "min", "sum", "mul", "mean" }
local norms = each { "norm_lp_max", "norm_lp_sum", "norm_lp_power_p_max", "norm_lp_power_p_sum" }
local kernel = edges.in_turn {
    { alg = "sum" }, { alg = "max" }, { alg = "mean" }, { alg = "min" }, { alg = "mul" },
}

-- Many short rows have tight bounds, and long ones show a term that is dropped. The optimized
-- kernel reduces only the last dims of a row-major tensor.
reduction { name = "accuracy", dims = each { "1031x5:1031x1", "5x1031:1x1031" }, alg = plain }
reduction { name = "long rows", dims = each { "19x4099:19x1", "1031x19:1x19" }, alg = plain }
reduction { name = "to a scalar", dims = "7x11x131:1x1x1", alg = plain }
reduction {
    name = "norms", dims = "131x7:131x1", alg = norms, p = each { 1, 2, 3.5 },
    eps = each { 0, 0.5 },
}
reduction { name = "norms", dims = "3x515x7:3x1x7", alg = norms, p = 2, eps = 1e-12 }

for _, length in ipairs(edges.tails(16)) do
    for _ = 1, 2 do
        reduction { name = "tails", dims = "37x" .. length .. ":37x1", kernel() }
    end
end
for _, length in ipairs { 2, 3, 4, 7, 8, 15, 16 } do
    reduction { name = "tiny", dims = "67x" .. length .. ":67x1", kernel() }
end

-- Every choice of dims.
for mask = 1, 15 do
    local dst = { 3, 19, 5, 7 }
    for dim = 1, 4 do
        if mask >> (dim - 1) & 1 == 1 then dst[dim] = 1 end
    end
    local dims = "3x19x5x7:" .. table.concat(dst, "x")
    reduction { name = "dims", dims = dims, stag = each { "abx", "axb" }, kernel() }
end
for _, dims in ipairs {
    "1031:1", "2x19x3x5x7:2x19x1x1x1", "2x7x3x4x5x6:2x1x3x1x5x1", "5x1x19:5x1x1", "5x19x1:5x1x1",
    "5x7x1x19:5x1x1x1", "1x1x19:1x1x1",
} do
    reduction { name = "ranks and dims of 1", dims = dims, kernel() }
end

-- Padding must stay zero, and must not count as a value.
for _, dst in ipairs { "2x1x5x3", "2x17x1x1", "1x17x5x1" } do
    reduction { name = "padding", dims = "2x17x5x3:" .. dst, stag = "aBx16b", alg = plain }
end
for _, tags in ipairs {
    { "abx", "axb" }, { "axb", "abx" }, { "cab", "any" }, { "abx", "aBx8b" },
} do
    reduction {
        name = "other layouts", dims = each { "3x19x5:3x19x1", "3x19x5:1x19x5" }, stag = tags[1],
        dtag = tags[2], kernel(),
    }
end
reduction {
    name = "other layouts", dims = "1x5x3x7:1x5x3x1", dtag = "bacd",
    attr_post_ops = "add:f32:per_oc",
}
reduction { name = "strides", dims = "5x19:5x1", strides = "24x1:3x1", alg = plain }
reduction { name = "empty", dims = each { "0x16:0x1", "3x0x5:1x0x5" } }

for _, type in ipairs { "bf16", "f16" } do
    local dims = each { "19x531:19x1", "131x19:1x19" }
    reduction { name = "16-bit", dims = dims, sdt = type, ddt = type, alg = plain }
    reduction { name = "16-bit", dims = "67x35:67x1", sdt = type, alg = "norm_lp_sum", p = 2 }
    reduction { name = "mixed types", dims = "67x35:67x1", each { { sdt = type }, { ddt = type } } }
end
for _, type in ipairs { "s8", "u8" } do
    for _, dims in ipairs { "67x35:67x1", "4x131:1x131" } do
        reduction { name = "integers", dims = dims, sdt = type, ddt = type, alg = plain }
        reduction { name = "integers", dims = dims, sdt = type, ddt = each { "s32", "f32" } }
    end
end

reduction {
    name = "post-ops", dims = each { "3x19x5x7:3x19x1x1", "3x19x5x7:1x19x5x1" },
    attr_post_ops = each {
        "add:f32:per_oc", "mul:f32:per_tensor", "linear:0.5:2", "sub:s8+relu:0.25+sum:0.5",
        "sum:2+sum:0.25",
    },
    each { { alg = "sum" }, { alg = "mean", sdt = "u8", ddt = "s8" } },
}

reduction {
    name = "squeeze and excite", dims = "2x240x14x14:2x240x1x1", alg = "mean",
    stag = each { "abx", "axb" },
}
reduction { name = "bert", dims = "1x128x768:1x128x1", alg = "mean" }
reduction { name = "bias gradient", dims = "64x768:1x768" }
reduction { name = "embedding norm", dims = "32x512:32x1", alg = "norm_lp_max", p = 2, eps = 1e-12 }

reduction { name = "beyond 32 MiB", dims = "2063x4096:2063x1" }
reduction {
    name = "threads", dims = each { "2x5:2x1", "71x33x5:71x33x1", "71x33x5:1x33x5" },
    num_threads = each { 3, 7 },
}
reduction { name = "stress", stress = true, dims = each { "131x67:131x1", "19x35:1x35" } }
