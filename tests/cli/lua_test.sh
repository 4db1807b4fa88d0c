#!/bin/bash
# Lua problem files: require, error messages, and the limits on time and memory.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

list() { qbench --mode=list --batch="$1"; }

# ASan reserves terabytes of address space, so it cannot run under ulimit -v.
list_in_little_memory() (
    if ! is_sanitized; then ulimit -v 600000; fi
    list "$1"
)

folder="a folder with a näme too long for Lua to show in its own messages"
mkdir -p "$folder/lib"
echo 'return require "inner"' >"$folder/lib/outer.lua"
printf '\xef\xbb\xbfprint("loaded", ...)\r\nreturn 7\r\n' >"$folder/lib/inner.lua"
cat >"$folder/main.lua" <<'LUA'
sum { dims = { require "lib.outer", require "lib.inner" } }
sum { dims = require("shapes.resnet50").residuals[1] }
LUA
exits 0 list "$folder/main.lua"
same "$(wc -l <out)" 2
has out 'sum 7x7$'
has out 'sum 1x256x56x56$'
same "$(grep -c loaded err)" 1

printf '\nreturn {} .. 1\n' >"$folder/lib/inner.lua"
echo 'pcall(require, "lib.outer")' >"$folder/main.lua"
exits 2 list "$folder/main.lua"
has err "$folder/lib/inner.lua:2: attempt to concatenate"
printf '\nreturn return\n' >"$folder/lib/inner.lua"
exits 2 list "$folder/main.lua"
has err "$folder/lib/inner.lua:2: "
echo 'require "loop"' >loop.lua
exits 2 list loop.lua
has err "loop.lua:1: module 'loop' requires itself"

# A user's own sum.lua extends the shipped one, and does not replace it in ci.lua.
echo 'require "ci"; require "sum"; sum { dims = 987654 }' >sum.lua
exits 0 list sum.lua
same "$(wc -l <out)" "$(($(list "$root/inputs/ci.lua" | wc -l) + 1))"

echo 'math.randomseed(); sum { dims = math.random(1 << 40) }' >chance.lua
exits 0 list chance.lua
same "$(cat out)" "$(list chance.lua)"

# Sizes and masks of the layers, as text, as lists and by key.
cat >layers.lua <<'LUA'
matmul { dims = "2x3:3x4", runtime_dims_masks = "1:2", bia_dt = "f32", bia_mask = 3 }
matmul { dims = { "2x3", "3x4" }, runtime_dims_masks = { 1, 2 }, bia_dt = "f32", bia_mask = "3" }
matmul { dims = { { 2, 3 }, { 3, 4 } }, runtime_dims_masks = { 1, 1 << 1 }, bia_dt = "f32", bia_mask = 2 ^ 2 - 1 }
conv { dims = "g2ic4oc6ih8kh3ph1" }
convolution { dims = { g = 2, ic = 4, oc = 6, ih = 8, kh = 3, ph = 1 } }
LUA
exits 0 list layers.lua
same "$(uniq -c out | xargs)" \
    "3 matmul --runtime_dims_masks=1:2 --bia-dt=f32 --bia_mask=3 2x3:3x4 2 convolution g2mb2ic4oc6ih8kh3ph1"

# Lua would keep the last value of a key, so the source is searched for a second one.
for again in 'dt = "f32"' '["dt"] = "f32"' 'alpha = (function() return 1 end)(); dt = "f32"'; do
    printf 'eltwise { dims = 8, dt = "bf16", -- {\n%s }\n' "$again" >twice.lua
    exits 2 list twice.lua
    has err 'twice.lua:2: dt is given twice'
done
cat >once.lua <<'LUA'
local dt = "s8"
local t = { dt = 1, dt == "s8", { dt = 2 }, [[, dt = ]], "\", dt = ", --[==[ ]] , dt = 3 ]==]
    f = function() local a, dt = 1, 2; dt = a; if a then dt = 3; dt = 4 end end }
eltwise { dims = t.dt, dt = dt }
LUA
exits 0 list once.lua

cat >endless.lua <<'LUA'
local function spin()
    while true do pcall(string.find, ("a"):rep(99), ("a*"):rep(99) .. "b") end
end
setmetatable({}, { __gc = function() coroutine.wrap(spin)() end })
collectgarbage()
LUA
exits 2 list_in_little_memory endless.lua
has err 'endless.lua:[0-9]: still running at the limit'

echo 'local t = {} while true do pcall(function() t[#t + 1] = ("x"):rep(1 << 10):rep(1 << 12) end) end' >bomb.lua
exits 2 list_in_little_memory bomb.lua
has err 'bomb.lua:1: out of memory'

echo 'local t = { name = ("x"):rep(1 << 20) } for _ = 1, 6 do t = each { t, t, t, t } end sum(t)' >wide.lua
exits 2 list_in_little_memory wide.lua
has err 'wide.lua:1: .* limit'
