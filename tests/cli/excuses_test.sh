#!/bin/bash
# No shipped known issue hides a new fault in a problem of the shipped sets that oneDNN gets right.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/excuses.sh
source "$root/tests/cli/excuses.sh"

! is_sanitized || skip "ASan would stop the library's own overruns"

# Problems that oneDNN gets right, each one step from a defect.
cat >beside.lua <<'LUA'
quantize { dims = "2x3x4", ddt = "u4", dtag = "bac" }
quantize { dims = "4x2x3", sdt = "u4", stag = "bac", attr_scales = "src:common:2" }
quantize { dims = "2x2", ddt = "s8", oflag = "zp_comp:1", attr_zero_points = "src:common:1" }
quantize { dims = "17x3", ddt = "s8", oflag = "zp_comp:1", attr_zero_points = "dst:common:2" }
softmax { dims = "20x3", attr_post_ops = "gt:f32:per_oc" }
inner_product { dims = "mb2ic3oc2", dir = "BWD_D", stag = "ba", wtag = "ba", impl = "x64:gemm" }
LUA

mapfile -t libraries < <(known_releases)
((${#libraries[@]} > 0)) || skip "no library has known issues"
# Nearly every entry applies to the first of them or to the last.
((${#libraries[@]} <= 2)) || libraries=("${libraries[0]}" "${libraries[-1]}")
for library in "${libraries[@]}"; do
    excuses_no_sound_row --onednn="$library" --batch=beside.lua \
        --batch="$root"/inputs/{ci,mxnet,regressions}.lua
    [[ -s sound ]] || die "no entry fits a sound row, so nothing was shown"
done
