-- The conformance set for group and instance normalization, forward and backward.
local edges = require "shapes.edges"
local shared = require "shapes.normalization"

provokes_known_issues()
required_since "3.11"
not_required "dt=\\S*f16" -- These need a CPU that has the type.

local training, sizes = shared.training, shared.sizes
local pass = shared.passes_in_turn()

-- Only the forward pass has optimized kernels: one for a plain layout, and two for channels-last,
-- of which one is for groups of a single channel.
local kernels = each {
    { dims = "g3mb2ic57ih3iw5" },
    { dims = each { "g3mb2ic57ih3iw5", "g35mb2ic35ih3iw5" }, tag = "axb" },
}
local both_layouts = each { "abx", "axb" }

-- Small groups have tight bounds, and large ones show a term that a sum drops.
group_norm {
    name = "accuracy", dims = each { "g131mb2ic262iw3eps1e-5", "g2mb2ic6iw1367eps1e-5" }, training,
    tag = both_layouts,
}
for _, kind in ipairs(shared.every_pass()) do
    group_norm {
        name = "flags", kind, kind.dir:find "FWD" and kernels or { dims = "g3mb2ic12iw5" },
    }
end
group_norm { name = "epsilon", dims = each { "g3mb2ic12iw7eps0", "g3mb2ic12iw7eps3" }, training }

local forward = edges.in_turn { { flags = "CH" }, { dir = "FWD_I" }, { flags = "GC" } }
for _, length in ipairs(edges.tails(16)) do
    group_norm { name = "image tails", dims = { g = 2, ic = 4, iw = length }, forward() }
    group_norm {
        name = "channel tails", tag = "axb", forward(),
        dims = { g = each { 1, length }, ic = length, iw = 3 },
    }
end
-- The channels-last kernel divides its work in another way from 32 channels in a group on.
for _, width in ipairs { 2, 3, 4, 8, 10, 16, 31, 32, 33, 80 } do
    group_norm {
        name = "group widths", dims = { g = 3, ic = 3 * width, ih = 3, iw = 5 }, tag = "axb",
        flags = "CH",
    }
end
for _, shape in ipairs { "3x12x7", "2x12x3x2x5", "1x12x1x1", "3x12x1x1", "2x12x1x7" } do
    for _, groups in ipairs { 1, 4, 12 } do
        group_norm {
            name = "ranks and dims of 1", dims = sizes(shape, groups), tag = both_layouts, pass(),
        }
    end
end
-- oneDNN's forward pass overruns these tensors by their size times the channels, so they are tiny.
group_norm { name = "no image", dims = each { "g1mb1ic2", "g2mb1ic2" }, flags = "CH" }
group_norm { name = "no image", dims = "g2mb3ic32", dir = "BWD_DW", flags = each { "CH", "GCH" } }
group_norm {
    name = "other layouts", dims = "g3mb2ic21iw5", training,
    tag = each { "aBx8b", "aBx16b", "bac", "abx:axb", "axb:abx" },
}
group_norm { name = "strides", dims = "g2mb3ic6iw7", strides = "64x8x1:64x8x1", training }
group_norm { name = "in place", kernels, inplace = true, training }
group_norm { name = "empty", dims = each { "g2mb0ic16iw3", "g2mb2ic6ih4iw0" }, shared.on_nothing }

for _, type in ipairs { "bf16", "f16" } do
    group_norm {
        name = "16-bit", kernels, dt = each { type, type .. ":f32", "f32:" .. type }, flags = "CH",
    }
    group_norm { name = "16-bit", dims = "g3mb2ic12iw5", dt = type, dir = "BWD_DW", flags = "CH" }
end
group_norm { name = "integers", kernels, dir = "FWD_I", flags = "CH", shared.quantized }

group_norm {
    name = "post-ops", kernels, dir = "FWD_I", flags = "CH",
    each {
        { attr_post_ops = each { "swish:1", "add:f32:per_oc", "mul:f32:per_tensor", "sub:f32" } },
        {
            dt = "s8", attr_scales = "src:common:16+dst:common:0.5",
            attr_post_ops = "add:f32:per_oc+linear:0.5:2",
        },
    },
}

group_norm {
    name = "stable diffusion", dims = each { "g32mb1ic320ih16eps1e-5", "g32mb1ic1280ih8eps1e-5" },
    dir = "FWD_I", flags = "CH", tag = "axb", attr_post_ops = "swish:1",
}
group_norm { name = "resnet50", dims = "g32mb2ic512ih7eps1e-5", training }
group_norm { name = "style transfer", dims = "g32mb1ic32ih48eps1e-5", tag = "axb", flags = "CH" }

group_norm { name = "beyond 32 MiB", dims = "g32mb1ic256ih182", tag = "axb", flags = "CH" }
group_norm { name = "threads", kernels, num_threads = each { 3, 7 }, flags = "CH" }
group_norm { name = "threads", dims = "g2mb1ic64iw5", tag = "axb", num_threads = 7, training }
group_norm { name = "stress", stress = true, kernels, flags = "CH" }
