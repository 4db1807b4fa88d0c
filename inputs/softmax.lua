-- The conformance set for softmax and logsoftmax, forward and backward.
local bert = require "shapes.bert"
local edges = require "shapes.edges"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "dt=[su]8")
required_since("3.11", "post-ops|--dtag")
not_required "dt=b?f16" -- These need a CPU that has the type.
not_required "FWD_I --attr-scales=\\S+ 131x19" -- Scales are documented for int8 alone.

local algorithms = each { "softmax", "logsoftmax" }
local both = each { "FWD_D", "BWD_D" }
local kernel = edges.in_turn {
    { alg = "softmax" }, { alg = "logsoftmax" }, { alg = "softmax", dir = "BWD_D" },
    { alg = "logsoftmax", dir = "BWD_D" }, { alg = "softmax", dir = "FWD_I" },
}

-- Many short rows have tight bounds, and long ones show a term that the sum drops.
softmax { name = "accuracy", dims = each { "8191x5", "331x67" }, alg = algorithms, dir = both }
softmax { name = "long rows", dims = each { "67x4099", "16x50257" }, alg = algorithms, dir = both }

-- Kernels differ with whether the axis is the innermost dim in memory.
for _, length in ipairs(edges.tails(16)) do
    softmax { name = "tails", dims = { 37, length }, kernel() }
    softmax { name = "strided axis", dims = { 3, 19, length }, kernel() }
end
for _, length in ipairs(edges.tiny) do
    softmax { name = "tiny", dims = { 67, length }, alg = algorithms, dir = both }
end
for rank, dims in ipairs(edges.ranks) do
    for axis = 0, rank - 1 do
        softmax { name = "axes", dims = dims, axis = axis, kernel() }
        softmax { name = "axes", dims = dims, axis = axis, stag = "axb", kernel() }
    end
end

-- Padding must stay zero, and must not count as a value of the row.
for _, dims in ipairs(edges.channels) do
    softmax { name = "padding", dims = dims, stag = each { "aBx8b", "aBx16b" }, kernel() }
    softmax { name = "padding", dims = dims, stag = "aBx16b", axis = 3, kernel() }
end
softmax { name = "layout change", dims = "3x19x5x7", dtag = "axb", alg = algorithms }
softmax {
    name = "in place", dims = "5x67x9", inplace = true, axis = each { 1, 2 },
    alg = algorithms, dir = both,
}
softmax { name = "empty", dims = each { "0x16", "3x0x5", "2x17x4x0" }, dir = both }

for _, type in ipairs { "bf16", "f16" } do
    local narrow = { dims = "67x131", sdt = type, ddt = type, alg = algorithms }
    softmax { name = "16-bit", narrow, dir = both, axis = each { 0, 1 } }
    softmax { name = "relaxed", narrow, attr_acc_mode = "relaxed" }
    softmax { name = "mixed types", dims = "67x131", each { { sdt = type }, { ddt = type } } }
end

-- The scales bring the results into the range of the integer type, and the last pair saturates it.
softmax {
    name = "integers", dims = "131x19", dir = "FWD_I", axis = each { 0, 1 },
    sdt = each { "f32", "s8", "u8" },
    each {
        { ddt = "u8", attr_scales = "dst:common:0.00390625" },
        { ddt = "s8", attr_scales = "src:common:7.3", alg = "logsoftmax" },
        { ddt = "s8", attr_scales = "src:common:64+dst:common:0.03" },
    },
}
softmax {
    name = "scales", dims = "131x19", dir = "FWD_I", sdt = each { "f32", "s8" },
    attr_scales = each { "src:common:3", "dst:common:0.3" },
}

softmax {
    name = "post-ops", dims = "3x71x3x5", dir = "FWD_I", stag = each { "abx", "axb" },
    each {
        {
            attr_post_ops = each {
                "add:f32:per_oc", "mul:f32:per_tensor", "linear:0.5:2", "sub:f32+relu:0.25",
            },
            alg = algorithms,
        },
        {
            ddt = "s8", attr_scales = "src:common:64+dst:common:0.5",
            attr_post_ops = "add:f32:per_oc+linear:0.5:2",
        },
    },
}

softmax { name = "bert", dims = bert.attention_scores, axis = 3, dir = each { "FWD_I", "BWD_D" } }
softmax { name = "resnet50", dims = "128x1000", alg = algorithms, dir = both }

softmax { name = "beyond 32 MiB", dims = "2063x4096", dir = both }
softmax { name = "llm", dims = "33x128256" }
softmax {
    name = "threads", dims = each { "2x5", "3x71x33x35" }, num_threads = each { 3, 7 }, dir = both,
    stag = each { "abx", "axb" },
}
softmax {
    name = "stress", stress = true,
    each {
        { dims = "1x19", num_threads = 1 },
        { dims = "131x259", dir = both },
        { dims = "3x19x15x17", stag = each { "abx", "aBx16b" }, alg = algorithms },
        { dims = "131x259", dir = "FWD_I", ddt = "u8", attr_scales = "dst:common:0.004" },
    },
}
