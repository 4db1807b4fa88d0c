-- The conformance set for layer and RMS normalization, forward and backward.
local bert = require "shapes.bert"
local edges = require "shapes.edges"
local shared = require "shapes.normalization"

provokes_known_issues()
required_since "2.3"
required_since("3.11", "--flags=\\w*M|--attr-(scales|post-ops)|--dt=\\S*(8|:)|--tag=\\w+:|--ss_dt")
not_required "dt=\\S*f16" -- These need a CPU that has the type.
not_required "post-ops=sum" -- It is not among the documented post-ops.

local training = shared.training
local pass = shared.passes_in_turn { { flags = "CM" }, { dir = "BWD_DW", flags = "GCM" } }

-- Many short rows have tight bounds on dst and the statistics, and a few long ones on the gradients
-- of the scale and the shift. Long rows also show a term that a sum drops.
layer_norm { name = "accuracy", dims = each { "1031x5", "67x67", "3x4099" }, training, eps = 1e-5 }
layer_norm { name = "flags", dims = "13x35", each(shared.every_pass()) }
layer_norm { name = "rms", dims = "13x35", each(shared.every_pass "M") }
layer_norm { name = "epsilon", dims = "37x19", eps = each { 0, 1e-12, 3 }, training }

for _, length in ipairs(edges.tails(16)) do
    layer_norm { name = "tails", dims = { 7, length }, training }
end
for _, length in ipairs(edges.tiny) do
    layer_norm { name = "tiny", dims = { 19, length }, training }
    layer_norm { name = "few rows", dims = { length, 19 }, pass() }
end

-- The optimized kernels need the last dim innermost, and reorder statistics of another layout.
for _, tag in ipairs { "abc", "bac", "acb", "cba" } do
    layer_norm {
        name = "layouts", dims = "5x3x19", tag = tag, stat_tag = each { "any", "ab", "ba" },
        training,
    }
    layer_norm {
        name = "dims of 1", dims = each { "1x5x19", "5x1x19", "5x3x1" }, tag = tag, pass(),
    }
end
for _, dims in ipairs { "7x19", "2x5x3x19", "2x3x5x2x17" } do
    layer_norm { name = "ranks", dims = dims, tag = each { "abx", "axb" }, training }
    layer_norm { name = "ranks", dims = dims, stat_tag = "undef", pass() }
end
layer_norm { name = "heads first", dims = "2x5x3x19", tag = "acbd", training }
layer_norm {
    name = "blocked", dims = each { "3x16x5", "3x19x5", "5x19" }, tag = "aBx16b", training,
}
layer_norm {
    name = "layout change", dims = "5x3x19", training,
    tag = each { "abc:acb", "abc:bac", "acb:abc" },
}
layer_norm { name = "strides", dims = "5x19", strides = each { "24x1:24x1", "1x8:1x8" }, training }
layer_norm {
    name = "in place", dims = "5x3x67", inplace = true, tag = each { "abx", "axb" }, training,
}
layer_norm { name = "empty", dims = each { "0x16", "3x0x5", "3x0" }, shared.on_nothing }

for _, type in ipairs { "bf16", "f16" } do
    local narrow = { dims = "19x131", training }
    layer_norm { name = "16-bit", narrow, dt = type, ss_dt = each { "f32", type } }
    layer_norm { name = "16-bit", narrow, dt = type, tag = "ba" }
    layer_norm { name = "16-bit rms", dims = "19x131", dt = type, dir = "FWD_I", flags = "CM" }
    layer_norm { name = "mixed types", narrow, dt = each { type .. ":f32", "f32:" .. type } }
end
layer_norm {
    name = "integers", dims = "19x67", dir = "FWD_I", flags = "CH", tag = each { "ab", "ba" },
    shared.quantized,
}

local inference = { dims = "5x3x35", dir = "FWD_I", flags = "CH" }
layer_norm {
    name = "post-ops", inference, tag = each { "abc", "bac", "acb" },
    attr_post_ops = each {
        "add:f32:per_oc", "mul:f32:per_tensor", "add:f32:per_tensor:abc", "mul:f32:2",
        "linear:0.5:2", "sub:f32+relu:0.25",
    },
}
layer_norm { name = "post-ops", inference, attr_post_ops = each { "sum:0.5", "ge:f32:per_oc" } }
layer_norm {
    name = "post-ops", inference, dt = "s8", attr_scales = "src:common:16+dst:common:0.5",
    attr_post_ops = "add:f32:per_oc+linear:0.5:2",
}

layer_norm { name = "bert", dims = bert.hidden, eps = 1e-12, training }
layer_norm { name = "vit", dims = "1x197x384", eps = 1e-6, dir = "FWD_I", flags = "CH" }
layer_norm { name = "llama", dims = "7x4096", eps = 1e-5, dir = "FWD_I", flags = "CM" }

layer_norm { name = "beyond 32 MiB", dims = "2063x4096", flags = "CH" }
layer_norm {
    name = "threads", dims = each { "2x5", "7x19x67" }, num_threads = each { 3, 7 }, training,
}
layer_norm { name = "stress", stress = true, dims = "37x131", training }
