-- The conformance set for convolution: forward with its attributes, and both backward passes.
local edges = require "shapes.edges"
local windows = require "shapes.windows"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "(add|mul|max):|fpmath|sum:[^:+]*:")
required_since("3.11", "prelu|host_scalar|acc-mode|deterministic")
not_required [[dt=\S*f16]] -- These need a CPU that has the type.
not_required "wino" -- Only 2.x has it, and only for AVX-512.

local scaled = "src:common:0.3+wei:per_oc+dst:common:0.5"
local f32, bf16 = { dt = "f32" }, { dt = "bf16" }
local to_s32, to_s8 = { dt = "s8:s8:s32" }, { dt = "u8:s8:s8", attr_scales = scaled }
local to_f32 = { dt = "u8:s8:f32", attr_scales = "src:common:0.25+wei:per_oc" }
local kernels = each { f32, bf16, to_s32, to_s8 }
local backward = each { "BWD_D", "BWD_WB" }
local passes = each { "FWD_B", backward }
local everything = each { kernels, { dir = backward, dt = each { "f32", "bf16" } } }

-- Plain data goes to a GEMM. The other two layouts each have kernels of their own.
local function data(tag) return { stag = tag, dtag = tag } end
local plain, channels_last = data "abx", data "axb"
local layouts = each { {}, plain, channels_last }

-- Each kind of layer has its own kernels. No number of channels is a multiple of the vector length.
local general, pointwise = "mb2ic19oc37ih5kh3ph1iw7kw3pw1", "mb2ic35oc21ih5kh1iw7kw1"
local depthwise = "g19mb2ic19oc19ih5kh3ph1iw7kw3pw1"
local kinds = each { general, pointwise, depthwise }

-- Each of ic and oc takes every remainder modulo 16.
local layout = edges.in_turn { {}, channels_last, {} }
for i = 1, 16 do
    local ic, oc = i + 16 * (i % 3), i * 7 % 16 + 16 * (i % 5) + 1
    local channels = ("mb1ic%doc%d"):format(ic, oc)
    convolution {
        name = "tails", layout(), each { f32, i % 2 == 0 and to_s8 or bf16, { dir = backward } },
        dims = ({
            channels .. "ih3kh3ph1iw5kw3pw1", channels .. "ih3kh1iw5kw1",
            channels .. "iw9kw2", ("g%dmb1ic%doc%dih4kh3ph1"):format(oc, oc, oc),
        })[i % 4 + 1],
    }
end
for _, width in ipairs(windows.widths) do
    convolution {
        name = "widths", dims = "mb1ic16oc32ih2kh2iw" .. width .. "kw3pw1", layout(),
        each { f32, to_s32, { dir = backward } },
    }
end
convolution {
    name = "tiny", dims = each { "mb1ic1oc1iw1kw1", "mb1ic3oc2ih1kh3ph1", "mb3ic35oc1ih3kh2" },
    each { f32, to_s32, { dir = backward } },
}

-- Each window meets every pass, once in a general layer and once in a depthwise one.
local function with_windows(name, list)
    for _, window in ipairs(list) do
        convolution {
            name = name, dims = "mb2ic17oc19" .. window,
            each { kernels, { dir = backward }, { channels_last, dir = passes } },
        }
        convolution {
            name = name, dims = "g24mb1ic24oc24" .. window,
            each { f32, to_f32, { dir = backward } },
        }
    end
end
with_windows("ranks", windows.ranks)
with_windows("six edges", { "id3kd3pd1ih4kh3ph1iw5kw3pw1" })
with_windows("strides", windows.strided)
with_windows("dilation", windows.dilated)
with_windows("uneven padding", { "ih8oh4kh3sh2ph0", "ih6oh6kh4ph2iw7ow7kw2pw0" })
-- Some outputs see only padding.
with_windows("oversized padding", { "ih4kh2ph3", "ih3kh1ph1", "iw5ow12kw3pw1" })
-- The last inputs lie under no window, so their gradient is 0.
with_windows("negative padding", { "ih10oh4kh3sh2ph0", "iw12ow3kw1sw4pw0" })
with_windows("one column", { "ih9kh3iw3kw3", "ih7kh7", "ih6kh3ph1iw1kw3pw1" })
convolution { name = "one column", dims = "mb1ic16oc16ih9kh3iw5kw3sw3", kernels }

convolution {
    name = "groups", everything,
    dims = each {
        "g2mb2ic32oc64ih5kh3ph1", "g3mb2ic15oc21ih5kh3sh2ph1", "g8mb1ic32oc32ih6kh3ph1",
        "g2mb2ic48oc16ih5kh1", "g5mb2ic5oc15iw11kw3pw1", "g1mb2ic7oc9ih4kh2",
    },
}
convolution {
    name = "depthwise", everything,
    dims = each { "g67mb2ic67oc67ih9kh3sh2ph1", "g32mb1ic32oc32ih3kh5ph2iw37kw5pw2" },
}
convolution {
    name = "first layer", dims = each { "mb2ic3oc32ih19kh7sh2ph3", "mb1ic1oc20ih12kh5" },
    each { everything, { stag = "abx", dir = each { "FWD_B", "BWD_WB" } }, { channels_last } },
}
convolution { name = "first layer", dims = "mb2ic1oc16ih8kh3", plain, kernels }
convolution {
    name = "1x1", everything,
    dims = each { "mb1ic131oc67ih7kh1", "mb2ic32oc48ih8kh1sh2", "mb1ic16oc16id3kd1" },
}
convolution {
    name = "long reduction",
    each {
        { dims = "mb1ic1031oc17ih3kh3ph1", kernels },
        { dims = "mb1ic17oc1031ih3kh3ph1", dir = "BWD_D", each { f32, bf16 } },
        {
            dims = each { "mb7ic5oc3ih37kh3ph1", "g3mb7ic3oc3ih37kh3ph1" }, dir = "BWD_WB",
            each { f32, bf16 },
        },
    },
}

convolution {
    name = "layouts", dims = kinds,
    each {
        { each { plain, channels_last, data "aBx8b", data "aBx16b" }, dir = passes },
        { each { plain, channels_last }, each { bf16, to_s32, to_s8 } },
        { stag = "abx", dtag = "axb" }, { channels_last, wtag = "abx", dir = passes },
    },
}
for _, window in ipairs { windows.ranks[1], windows.ranks[3], windows.dilated[3] } do
    convolution { name = "layouts", dims = "g2mb2ic6oc10" .. window, plain, dir = passes }
end

convolution {
    name = "int8", dims = general,
    dt = { each { "u8", "s8" }, "s8", each { "f32", "s32", "s8", "u8" } },
    each { { dir = "FWD_I", attr_scales = "src:common:0.5" }, { attr_scales = scaled } },
}
convolution {
    name = "types", dims = kinds,
    each {
        { dt = each { "bf16:bf16:f32", "u8:s8:bf16", "f16" } },
        { dt = each { "f32", "bf16" }, dir = each { "FWD_D", "FWD_I", "BWD_W" } },
        { dt = each { "f32:bf16:bf16", "f16" }, dir = "BWD_D" },
        { dt = each { "bf16:f32:bf16", "f16" }, dir = "BWD_WB" },
    },
}
convolution {
    name = "bias", dims = general,
    each {
        { each { to_s32, to_s8 }, bia_dt = each { "s32", "s8", "u8" } },
        { bf16, bia_dt = "bf16", dir = each { "FWD_B", "BWD_WB" } },
    },
}
convolution {
    name = "scales", dims = kinds, dt = "s8:s8:u8",
    attr_scales = each {
        "src:common:0.003", "wei:per_oc", "dst:common:300",
        "src:common:-0.02+wei:common:0.3+dst:common:0.7",
        "src:host_scalar:0.02+wei:host_scalar:0.3+dst:host_scalar:0.7",
    },
}
-- Padding stands for a real 0, so each edge needs a correction of its own for src's zero point.
convolution {
    name = "zero points", each { { dt = "u8:s8:s32" }, { dt = "s8:s8:s8", attr_scales = scaled } },
    each {
        {
            dims = kinds,
            attr_zero_points = each {
                "src:common:-3", "dst:common:7", "src:per_dim_1+dst:per_dim_1",
                "src:host_scalar:5+dst:host_scalar:-2",
            },
        },
        {
            dims = each {
                "mb2ic17oc19" .. windows.ranks[3], "g2mb1ic32oc32ih9kh5sh2ph2",
                "mb1ic8oc16ih4kh2ph3",
            },
            attr_zero_points = "src:common:128+dst:common:-3",
        },
    },
}

convolution {
    name = "post-ops", dims = kinds, each { f32, to_s8, channels_last },
    attr_post_ops = each {
        "relu", "hardswish:0.16666667:0.5", "sum:-0.3", "sum+relu:0.25", "add:f32:per_oc",
        "mul:f32:per_tensor", "prelu:per_oc",
    },
}
convolution {
    name = "post-ops", dims = general,
    each {
        { attr_post_ops = each { "gelu_erf", "swish:1", "clip:0:6", "max:s8", "relu+sum:2" } },
        {
            dt = "u8:s8:u8", attr_scales = scaled,
            attr_post_ops = each { "sum:0.5:128", "sum:1:0:s8" },
        },
    },
}
-- No two neighbouring post-ops commute, and the last one would turn the zeros of padding into 3.
convolution {
    name = "chains", dims = kinds, each { kernels, plain, data "aBx8b" },
    attr_post_ops = "sum:0.5+relu:0.25+add:f32:per_oc+linear:-1:3",
}

convolution {
    name = "modes", dims = "mb2ic19oc37iw9kw2",
    each {
        { attr_fpmath = "bf16", dir = passes }, { attr_fpmath = each { "f16", "any" } },
        { attr_acc_mode = "relaxed", each { f32, bf16 } },
        { attr_deterministic = true, dir = "BWD_WB" },
    },
}
convolution {
    name = "modes", dims = general, attr_scratchpad = "user",
    each { everything, { plain, dir = passes } },
}
convolution {
    name = "algorithms", dims = each { "mb1ic32oc48ih9kh3ph1", "mb17ic16oc16ih6kh3" },
    alg = each { "auto", "wino" }, dir = each { "FWD_I", passes },
}
convolution {
    name = "empty", dims = each { "mb0ic19oc5ih5kh3", "g4mb0ic4oc4iw5kw3" },
    each { f32, to_s32, { dir = backward } },
}
-- Each infinity and NaN needs an image of its own, and a sum of 64 terms.
convolution {
    name = "special values", dims = each { "mb32ic16oc16ih3kh3ph1", "mb33ic64oc64iw3kw1" },
    dir = each { "FWD_B", "BWD_D" }, each { layouts, bf16 },
}

convolution {
    name = "resnet50", dims = each { "mb1ic64oc64ih28kh3ph1", "mb1ic256oc512ih14kh1sh2" },
    each { { attr_post_ops = "sum+relu" }, bf16, to_s8, { dir = backward } },
}
convolution {
    name = "mobilenet", dims = "g96mb1ic96oc96ih28kh5sh2ph2", channels_last,
    each { { attr_post_ops = "clip:0:6" }, bf16, to_s8, { dir = backward } },
}
convolution { name = "beyond 32 MiB", dims = "mb1ic16oc16ih727kh2sh4" }
convolution {
    name = "threads", num_threads = each { 3, 7 },
    dims = each { "mb1ic35oc67ih9kh3ph1", "mb5ic67oc35ih5kh1", "g35mb3ic35oc35ih9kh3ph1" },
    each { everything, { each { plain, channels_last }, dir = passes } },
}
convolution {
    name = "stress", stress = true,
    each {
        { dims = "mb1ic3oc5iw4kw2", num_threads = 1 },
        { dims = "mb2ic19oc37ih13kh3ph1", each { f32, to_s8, { dir = "BWD_WB" } } },
    },
}
