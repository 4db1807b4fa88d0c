-- Quantized operators as MXNet calls them: with min/max ranges, and through a cache of primitives.
-- Each problem is called again with new data, and then once for each of its ranges with that range
-- changed. See docs/ranges.md.

required_since "2.3"

local function range(tensor, min, max)
  return ("%s:%.9g:%.9g"):format(tensor, min, max)
end

-- A typical range for the type: from zero for u8, as after a relu, and asymmetric for the others.
local function usual(tensor, type, radius)
  return range(tensor, type == "u8" and 0 or -radius, type == "u8" and radius or 0.8 * radius)
end

local int8 = { "s8", "u8" }
local conventions = each { 127, 127.5 }
local small = each { "3x1001", "2x19x7x7" }

-- quantize and quantize_v2. The last range of each type has a step of 1/32, which makes exact ties.
for _, type in ipairs(int8) do
  for _, convention in ipairs { 127, 127.5 } do
    local ties = (type == "u8" and convention + 128 or convention) / 32
    quantize {
      name = "quantize", dims = small, ddt = type, convention = convention,
      ranges = each { "dst:data", "dst:-2.64:1.9", "dst:0.1:6", usual("dst", type, ties) },
    }
  end
end
quantize {
  name = "quantize image", dims = "1x3x224x224", dtag = "nhwc", ddt = "s8",
  ranges = each { "dst:data", "dst:-2.12:2.64" },
}
quantize {
  name = "quantize bf16", dims = "4x4099", sdt = "bf16", ddt = each(int8),
  ranges = each { "dst:data", "dst:-1:3" },
}
quantize { name = "quantize one", dims = "1", ddt = each(int8), ranges = "dst:data" }

-- dequantize
for _, type in ipairs(int8) do
  quantize {
    name = "dequantize", dims = small, sdt = type, convention = conventions,
    ranges = each { usual("src", type, 5.3), usual("src", type, 0.002) },
  }
  quantize {
    name = "dequantize features", dims = "1x256x14x14", sdt = type, stag = "nhwc",
    ranges = usual("src", type, 11.7),
  }
end

-- requantize
quantize {
  name = "requantize", dims = small, sdt = "s32", ddt = each(int8), convention = conventions,
  ranges = each { "src:-90000:90000+dst:data", "src:-90000:90000+dst:-7:12.5" },
}
quantize {
  name = "requantize features", dims = "1x64x56x56", sdt = "s32", ddt = "s8", convention = 127,
  ranges = each { "src:-41000:41000+dst:data", "src:-41000:41000+dst:-9:9" },
}
quantize {
  name = "requantize int8", dims = "3x1001", sdt = each(int8), ddt = each(int8),
  ranges = each { "src:-3:4+dst:data", "src:-3:4+dst:-3.3:2" },
}

-- quantized_elemwise_add
for _, a in ipairs(int8) do
  for _, b in ipairs(int8) do
    local inputs = { usual("src", a, 3.7), usual("src1", b, 9.1) }
    local output = a == b and a or "s8"
    local calibrated = { inputs[1], inputs[2], usual("dst", output, 10.4) }
    sum { name = "add", dims = small, sdt = { a, b }, ddt = "s32", ranges = inputs }
    sum {
      name = "add", dims = small, sdt = { a, b }, ddt = output, ranges = calibrated,
      convention = conventions,
    }
    sum {
      name = "add residual", dims = "1x512x7x7", sdt = { a, b }, ddt = output,
      stag = "nhwc", dtag = "nhwc", ranges = calibrated, inplace = a == output,
    }
  end
end

-- Multiplication by a scalar: writing, in place, and adding to the output.
for _, request in ipairs { {}, { inplace = true }, { accumulate = true } } do
  for _, f in ipairs { { "linear", 0 }, { "pow", 1 }, { "pow", 2 } } do
    eltwise {
      name = "multiply by scalar", dims = each { "3x1001", "8x12x32x32" }, dir = "FWD_I",
      alg = f[1], alpha = each { 0.125, -1.7 }, beta = f[2],
      inplace = request.inplace, accumulate = request.accumulate,
    }
  end
end

-- quantized_fully_connected, and its fused form.
local function fully_connected(dims, inputs, src, per_channel)
  -- Roughly the largest output, as calibration would find it.
  local reach = 4.2 * math.sqrt(inputs) * (per_channel and 1 or 0.6)
  local function add(name, dst, post_ops)
    local ranges = { usual("src", src, 4.2), per_channel and "wei:per_oc" or "wei:-0.6:0.55" }
    if not per_channel then
      table.insert(ranges, "bia:-1.1:0.9")
    end
    if post_ops:find "sum" and dst ~= "f32" then
      table.insert(ranges, usual("sum", dst, dst == "s32" and 50000 or reach / 3))
    end
    if dst == "s8" or dst == "u8" then
      table.insert(ranges, usual("dst", dst, reach))
    end
    local weights = per_channel and "f32" or "s8"
    inner_product {
      name = name .. (per_channel and " per channel" or ""), dims = dims, dir = "FWD_I",
      dt = { src, weights, dst }, ["bia-dt"] = weights, ["attr-post-ops"] = post_ops,
      ranges = ranges,
      convention = dst == "s32" and 127 or 127.5,
    }
  end
  if not per_channel then
    add("fc", "s32", "")
    add("fc sum", "s32", "sum")
  end
  add("fc", "f32", "")
  add("fc", "s8", "")
  add("fc relu", "u8", "relu")
  add("fc sum", "s8", "sum")
  add("fc relu sum", "u8", "relu+sum")
  add("fc relu sum", "f32", "relu+sum")
end

for _, src in ipairs(int8) do
  for _, per_channel in ipairs { false, true } do
    fully_connected("mb5ic3oc35", 3, src, per_channel)
    fully_connected("mb9ic259oc67", 259, src, per_channel)
  end
end

inner_product {
  name = "fc classifier", dims = "mb1ic2048oc1000", dir = "FWD_I", dt = "u8:s8:f32",
  ["bia-dt"] = "s8", ranges = "src:0:14.2+wei:-0.21:0.74+bia:-0.03:0.03",
}
inner_product {
  name = "fc attention per channel", dims = "mb16ic768oc768", dir = "FWD_I", dt = "s8:f32:s8",
  ["bia-dt"] = "f32", ranges = "src:-9.8:4.4+wei:per_oc+dst:-270:270",
}
inner_product {
  name = "fc without bias", dims = "mb2ic16ih3iw3oc20", dir = "FWD_I", dt = "u8:s8:s32",
  ranges = "src:0:6+wei:-1:1", convention = conventions,
}

inner_product {
  name = "fc llm", dims = "mb1ic4096oc8704", dir = "FWD_I", dt = "u8:s8:f32",
  ranges = "src:0:6+wei:-1:1",
}
inner_product {
  name = "fc", dims = "mb9ic259oc67", dir = "FWD_I", dt = "u8:s8:s32", ranges = "src:0:6+wei:-1:1",
  each { { stress = true }, { num_threads = each { 3, 7 } } },
}
quantize {
  name = "quantize", dims = "3x71x33x35", ddt = "s8", ranges = "dst:data",
  each { { stress = true }, { num_threads = each { 3, 7 } } },
}
