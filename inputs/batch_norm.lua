-- The conformance set for batch normalization, forward and backward.
local edges = require "shapes.edges"
local resnet = require "shapes.resnet50"
local shared = require "shapes.normalization"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "relu:")
not_required "dt=\\S*f16" -- These need a CPU that has the type.

local training, sizes = shared.training, shared.sizes
local pass = shared.passes_in_turn { { flags = "CHR" }, { dir = "BWD_DW", flags = "CHR" } }

-- Each of these layouts has kernels of its own.
local layouts = { "abx", "axb", "aBx8b", "aBx16b" }
local layout, every_layout = edges.in_turn(layouts), each(layouts)

-- Channels of a few elements have tight bounds, and long ones show a term that a sum drops.
batch_norm {
    name = "accuracy", dims = each { "mb5ic259eps1e-5", "mb3ic5iw1367eps1e-5" }, training,
    tag = every_layout,
}
for _, flags in ipairs { "", "R" } do
    for _, kind in ipairs(shared.every_pass(flags)) do
        batch_norm { name = "flags", dims = "mb3ic19ih3iw5", tag = layout(), kind }
    end
    layout()
end
batch_norm { name = "epsilon", dims = each { "mb3ic19iw7eps0", "mb3ic19iw7eps3" }, training }

-- Vectors run along the image in a plain layout, and along the channels in the others.
for _, length in ipairs(edges.tails(16)) do
    batch_norm { name = "image tails", dims = { mb = 2, ic = 3, iw = length }, pass() }
    batch_norm {
        name = "channel tails", dims = { mb = 2, ic = length, iw = 3 }, tag = "axb", pass(),
    }
end
for _, shape in ipairs(edges.channels) do
    for _, tag in ipairs { "axb", "aBx8b", "aBx16b" } do
        batch_norm { name = "channels", dims = sizes(shape), tag = tag, pass() }
    end
end
for _, shape in ipairs { "7x32", "2x32x3x2x5", "1x32x1x1", "5x32x1x1", "1x1x5x7", "2x32x1x7" } do
    for _, tag in ipairs(layouts) do
        batch_norm { name = "ranks and dims of 1", dims = sizes(shape), tag = tag, pass() }
    end
end
batch_norm {
    name = "other layouts", dims = "mb3ic19iw5", tag = each { "bac", "cba", "aBc4b" }, training,
}
batch_norm { name = "strides", dims = "mb3ic5iw7", strides = "64x8x1:64x8x1", training }
batch_norm {
    name = "in place", dims = "mb3ic32ih3iw5", inplace = true, tag = every_layout, training,
}
batch_norm {
    name = "empty", dims = each { "mb0ic16iw3", "mb2ic0iw3", "mb2ic17ih4iw0" }, shared.on_nothing,
}

-- The workspace of a fused ReLU has a bit or a byte for each element.
batch_norm {
    name = "relu", dims = each { "mb3ic48ih3iw5", "mb3ic24iw7" }, tag = every_layout,
    dir = "BWD_DW", flags = "CHR",
}
batch_norm {
    name = "post-ops", dims = "mb3ic35ih3iw5", dir = "FWD_I", flags = "GCH", tag = every_layout,
    attr_post_ops = each { "relu", "relu:0.25" },
}
batch_norm {
    name = "two relus", dims = "mb3ic32ih3iw5", dir = "FWD_I", flags = "GCHR",
    tag = each { "abx", "aBx8b" }, attr_post_ops = "relu:0.25",
}

for _, type in ipairs { "bf16", "f16" } do
    batch_norm {
        name = "16-bit", dims = "mb3ic35ih3iw7", dt = type, tag = each { "abx", "axb", "aBx16b" },
        each { training, { dir = "FWD_I", flags = "GCHR" } },
    }
end
batch_norm {
    name = "integers", dims = each { "mb3ic35ih3iw5", "mb2ic64id2ih3iw2" }, dt = "s8",
    dir = "FWD_I", flags = each { "G", "GCH", "GCHR" }, tag = each { "abx", "axb" },
}

batch_norm {
    name = "resnet50", dims = sizes(resnet.bottlenecks[3]), dir = "FWD_I", flags = "GCHR",
    tag = each { "axb", "aBx16b" },
}
batch_norm { name = "resnet50", dims = "mb4ic512ih7eps1e-5", tag = each { "abx", "axb" }, training }

batch_norm { name = "beyond 32 MiB", dims = "mb11ic256ih56", tag = "aBx16b", flags = "CH" }

-- Threads that share a channel must combine their sums. The optimized kernels spin while they wait
-- for each other, which is costly with more threads than cores. So few problems make them wait.
local shared_channels = { name = "threads", dims = "mb5ic32ih5iw7" }
batch_norm { shared_channels, num_threads = 3, tag = each { "abx", "axb" }, training }
batch_norm { shared_channels, num_threads = 7, tag = every_layout, dir = "FWD_I", flags = "GCH" }
batch_norm {
    name = "stress", stress = true, dims = "mb3ic32ih5iw7", tag = "axb",
    each { { dir = "FWD_I", flags = "GCHR" }, { training, num_threads = 1 } },
}
