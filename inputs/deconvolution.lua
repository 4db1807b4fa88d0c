-- The conformance set for deconvolution. oneDNN runs most of these as another pass of a
-- convolution, and then adds the bias and the attributes itself. So the set dwells on those, and on
-- the holes that a stride leaves between the positions of src.
local edges = require "shapes.edges"
local windows = require "shapes.windows"

provokes_known_issues()
required_since "2.3"
required_since("2.6", "(add|mul):|fpmath|zero-points")
required_since("3.11", "prelu|host_scalar")
not_required [[dt=\S*f16]] -- These need a CPU that has the type.
not_required "wino" -- Only 2.x has it, and only for AVX-512.

local scaled = "src:common:0.3+wei:per_oc+dst:common:0.5"
local f32, bf16 = { dt = "f32" }, { dt = "bf16" }
local to_s32, to_u8 = { dt = "s8:s8:s32" }, { dt = "u8:s8:u8", attr_scales = scaled }
local forward = each { f32, bf16, to_s32, to_u8 }
local backward = { dir = each { "BWD_D", "BWD_WB" } }
local passes = each { f32, backward }

local function data(tag) return { stag = tag, dtag = tag } end
local plain, channels_last = data "abx", data "axb"

-- Doubling an image as a generator does, with windows that overlap, and as a U-Net does, without.
local doubling, tiling = "mb2ic19oc21ih3kh4sh2ph1iw5kw4sw2pw1", "mb2ic35oc17ih4kh2sh2"
local unstrided, pointwise = "mb2ic21oc19ih5kh3ph1", "mb2ic19oc35ih5kh1"
local depthwise = "g19mb2ic19oc19ih4kh4sh2ph1"
local kinds = each { doubling, unstrided, pointwise, depthwise }

for name, list in pairs {
    ranks = windows.ranks, strides = windows.strided, dilation = windows.dilated,
    ["six edges"] = { "id3kd3pd1ih4kh3ph1iw5kw3pw1" },
    -- What frameworks call output padding: dst goes on past the last window.
    ["negative padding"] = { "ih4oh8kh3sh2ph1", "ih3oh9kh2sh3ph0", "iw5ow20kw1sw4pw0" },
    ["uneven padding"] = { "ih4oh8kh3sh2ph0", "ih6oh6kh4ph2iw7ow7kw2pw0" },
    -- Some positions of src reach no position of dst.
    ["oversized padding"] = { "ih9kh2ph3", "iw7kw3sw2pw4" },
    ["one column"] = { "ih1kh4", "ih5kh3sh2ph1iw1kw3pw1" },
} do
    for _, window in ipairs(list) do
        deconvolution { name = name, dims = "mb1ic19oc17" .. window, each { forward, backward } }
        deconvolution { name = name, dims = "g16mb1ic16oc16" .. window, each { f32, to_u8 } }
    end
end

local kernel = edges.in_turn { to_u8, { dir = "BWD_WB" }, to_s32, bf16, { dir = "BWD_D" } }
for i = 1, 16 do
    local ic, oc = i * 5 % 16 + 16 * (i % 3) + 1, i + 16 * (i % 4)
    local dims = { mb = 1, ic = ic, oc = oc, iw = 5, kw = 3, sw = i % 3 + 1 }
    deconvolution { name = "tails", dims = dims, each { f32, kernel() } }
end
for _, width in ipairs(windows.widths) do
    deconvolution {
        name = "widths", dims = "mb1ic16oc16iw" .. width .. "kw4sw2pw1", each { f32, kernel() },
    }
end
deconvolution {
    name = "groups", each { forward, backward },
    dims = each {
        "g2mb2ic32oc64ih3kh3sh2", "g3mb2ic21oc15ih4kh3ph1", "g4mb1ic4oc12iw7kw4sw2", depthwise,
    },
}
deconvolution {
    name = "last layer", dims = each { "mb2ic32oc3ih8kh4sh2ph1", "mb1ic1oc1iw1kw1" },
    each { forward, backward },
}
deconvolution {
    name = "long reduction", each { f32, bf16 },
    each {
        { dims = "mb1ic1031oc5ih2kh4sh2ph1" }, { dims = "mb1ic5oc515ih2kh3sh2", dir = "BWD_D" },
        { dims = "mb7ic3oc5ih23kh2sh2", dir = "BWD_WB" },
    },
}

-- Each layout has its own loop for the bias, and for its gradient.
deconvolution {
    name = "layouts", dims = each { doubling, "mb2ic5oc19" .. windows.ranks[3] },
    each { plain, channels_last, data "aBx8b", data "aBx16b", { stag = "abx", dtag = "axb" } },
    each { passes, { bf16, dir = each { "FWD_B", "BWD_WB" } } },
}
deconvolution { name = "layouts", dims = each { doubling, depthwise }, plain, wtag = "abx", passes }
deconvolution { name = "layouts", dims = tiling, plain, each { to_s32, to_u8 } }
deconvolution {
    name = "types", dims = each { tiling, pointwise },
    each {
        { dt = each { "bf16:bf16:f32", "f16" } }, { dir = each { "FWD_I", "BWD_W" } },
        { dt = each { "bf16", "f32:bf16:bf16" }, dir = "BWD_D" },
        { dt = each { "bf16", "bf16:f32:bf16" }, dir = "BWD_WB" },
        { bf16, bia_dt = "bf16", dir = each { "FWD_B", "BWD_WB" } },
        { dt = each { "u8:s8:f32", "u8:s8:s8", "s8:s8:f32", "s8:s8:u8" }, attr_scales = scaled },
        { to_u8, bia_dt = each { "s32", "s8" } },
    },
}
deconvolution {
    name = "scales", dims = kinds, dt = "u8:s8:s8",
    attr_scales = each {
        "wei:per_oc", "src:common:-0.02+wei:common:0.3+dst:common:0.7",
        "src:host_scalar:0.02+wei:host_scalar:0.3+dst:host_scalar:0.7",
    },
}
-- A hole stands for a real 0, so the correction for src's zero point differs between neighbours.
deconvolution {
    name = "zero points", each { to_s32, to_u8 },
    each {
        { dims = kinds, attr_zero_points = each { "src:common:3", "dst:common:7" } },
        {
            dims = each { tiling, "mb1ic5oc19" .. windows.ranks[3], "mb1ic8oc8ih3oh9kh2sh3ph0" },
            attr_zero_points = each {
                "src:common:128+dst:common:-3", "src:per_dim_1+dst:per_dim_1",
                "src:host_scalar:5+dst:host_scalar:-2",
            },
        },
    },
}
deconvolution {
    name = "post-ops", dims = kinds, each { f32, to_u8 },
    attr_post_ops = each { "relu:0.2", "sum:0.5", "mul:f32:per_oc", "add:f32:per_tensor" },
}
deconvolution { name = "post-ops", dims = tiling, attr_post_ops = each { "tanh", "prelu:per_oc" } }
-- A hole of dst that no window reaches still gets the bias and the post-ops.
deconvolution {
    name = "chains", dims = each { doubling, "mb2ic19oc21ih3kh2sh3" },
    each { forward, plain, data "aBx8b" },
    attr_post_ops = "sum:0.5+relu:0.25+add:f32:per_oc+linear:-1:3",
}

deconvolution {
    name = "modes", dims = tiling,
    each {
        { attr_fpmath = "bf16", passes },
        { attr_scratchpad = "user", each { forward, backward, { attr_post_ops = "sum" } } },
    },
}
deconvolution { name = "algorithms", dims = "mb2ic32oc16ih7kh3ph1", alg = "wino", passes }
deconvolution { name = "empty", dims = "mb0ic19oc5ih3kh2sh2", each { passes, to_s32 } }
-- Each infinity and NaN needs an image of its own, and a sum of 64 terms.
deconvolution {
    name = "special values", dims = "mb32ic16oc16ih2kh3sh2", dir = each { "FWD_B", "BWD_D" },
    each { f32, bf16, plain },
}

deconvolution { name = "dcgan", dims = "mb2ic128oc64ih8kh4sh2ph1", each { forward, backward } }
deconvolution { name = "beyond 32 MiB", dims = "mb1ic16oc1ih727kh1" }
deconvolution {
    name = "threads", dims = each { "mb1ic35oc19ih7kh4sh2ph1", "g3mb5ic9oc12iw9kw3" },
    num_threads = each { 3, 7 }, each { forward, backward, plain },
}
deconvolution {
    name = "stress", stress = true,
    each {
        { dims = "mb1ic3oc5iw2kw2sw2", num_threads = 1 },
        { dims = "mb2ic19oc21ih7kh4sh2ph1", each { { attr_post_ops = "sum" }, to_u8 } },
    },
}
