#!/bin/bash
# The example of docs/backends.md, and the native backend at each of its ISAs.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# shellcheck disable=SC2016
sed -n '/^```c$/,/^```$/{/```/!p}' "$root/docs/backends.md" >relu.c
exits 0 cmp relu.c "$root/tests/backends/example/relu.c"
exits 0 qbench --backend="$build/tests/example.so" --mode=check --csv=example.csv \
    --driver=eltwise --alg=relu --alpha=0.1 100003 8x8
same "$(column status example.csv | xargs)" "pass unsupported"

cat >native.lua <<'LUA'
local types = { "f32", "bf16", "s32", "s8", "u8" }
local function rep(word, count) return word .. (":" .. word):rep(count - 1) end
for _, a in ipairs(types) do
    for _, b in ipairs(types) do
        sum { dims = "3x367", sdt = a .. ":" .. b, ddt = each(types), scales = { 0.3, -2 } }
        sum { dims = "1031", sdt = each { a, a .. ":" .. b .. ":" .. a }, ddt = b }
        sum { dims = "200", sdt = a .. ":" .. b, ddt = "s8", scales = { 1e9, 3e8 } }
        quantize { dims = "1031", sdt = a, ddt = b }
        quantize { dims = "3x5x131", sdt = a, ddt = b,
            ["attr-scales"] = each { "src:common:0.3", "src:per_dim_1+dst:per_dim_2" },
            ["attr-zero-points"] = "src:common:3+dst:common:-2" }
    end
    sum { dims = "5x4099", sdt = each { rep(a, 2), rep(a, 64) }, ddt = a, inplace = true }
    eltwise { dims = "5x4099", dt = a, alg = each { "relu", "linear" }, alpha = each { 0, -0.7 } }
end
for _, tag in ipairs { "abcd", "acdb", "aBcd8b", "ABcd4b8a2b" } do
    quantize { dims = "8x16x6x44", sdt = "f32", ddt = "u8", stag = tag, dtag = tag,
        ["attr-scales"] = each { "dst:1", "dst:2", "src:5+dst:2", "src:12:f32:2x4" },
        ["attr-zero-points"] = each { "dst:common:7", "dst:2" } }
end
sum { dims = "2x0x3", sdt = "f32:f32", ddt = "f32" }
LUA
exits 0 qbench --backend=native --strict --mode=check --isa=all --threads=2 --batch=native.lua \
    --csv=native.csv
same "$(column status native.csv | sort -u)" pass

exits 3 qbench --backend=native --mode=check --csv=refused.csv \
    --driver=quantize --sdt=f32 --ddt=s8 --stag=abcd --dtag=acdb 2x3x4x5 \
    --stag=aBcd8b --dtag=aBcd8b 2x3x4x5
has refused.csv 'no change of layout'
has refused.csv 'without gaps or padding'

exits 0 qbench --backend=native --isa=AVX --mode=check --csv=capped.csv --driver=sum 64
has capped.csv 'native:(sse41|baseline)'
exits 2 qbench --backend=native --isa=avx3 --driver=sum 64
has err "unknown ISA 'avx3'"
