#!/bin/bash
# Each shipped known issue is real, narrow and excused, on the libraries that are installed.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

! is_sanitized || skip "ASan would stop the library's own overruns, which are the point here"

# Under an ISA cap, every CPU runs the same kernels. But the defects in cannot_show appear only on a
# CPU that lacks some instruction.
grep -qw avx2 /proc/cpuinfo || skip "the defects need AVX2"
isas=(avx2 sse41)
cannot_show='eltwise-avx2-illegal-instruction|ip-(diff-bias|dst)-bf16-instruction'
cannot_show+='|matmul-zero-points-instruction'
# This one needs tensors beyond the last cache, whose size varies.
cannot_show+='|resampling-unaligned-stream'

# use_if CPU_FLAG ISA MARK: if the CPU has the flag, that ISA runs too. If not, the issues whose
# problems have MARK in a comment need not show.
use_if() {
    if grep -qw "$1" /proc/cpuinfo; then
        isas+=("$2")
    else
        cannot_show+=$(sed -n 's/.*name = "\([^"]*\)".*-- '"$3"'$/|\1/p' \
            "$root"/inputs/{regressions.lua,known/*.lua} | tr -d '\n')
    fi
}
use_if avx512bw avx512_core AVX-512
use_if amx_tile avx512_core_amx AMX

# rows: the name, the status and the reason of each row of run.csv.
rows() { paste -d ' ' <(column name run.csv) <(column status run.csv) <(column reason run.csv); }

# confirm LIBRARY ISA REGEX: a problem of regressions.lua is named by the id of its known issue.
# This adds the id to the file "shown" if the problem fails under --strict, and else is excused.
confirm() {
    local run=(qbench --onednn="$1" --isa="$2" --match="$3" --threads=7 --mode=check --jobs=1
        --batch="$root/inputs/regressions.lua" --csv=run.csv)
    "${run[@]}" --strict >out 2>err || (($? != 2)) || die "bad input"
    rows >strict
    lacks strict '^[^ ]+ known '
    sed -En 's/^([^ ]+) (fail|crash) .*/\1/p' strict | sort -u >failing
    [[ -s failing ]] || return 0
    exits 0 "${run[@]}"
    rows >lenient
    while read -r id; do
        # The releases that execute this problem have another defect in it.
        if grep -q "^$id known reorder-first-zero-point: " lenient &&
            [[ $id == reorder-zero-points-refused-late ]]; then continue; fi
        grep -qx -- "$id" ids || die "$id fails on $1, where it should be fixed"
        if grep -Eq "^$id known .*$id: " lenient; then echo "$id" >>shown; fi
    done <failing
}

# Problems that oneDNN gets right, though they are close to a defect. An entry that fitted one would
# hide a new defect there. Each runs under every entry's id, so that qbench lists an entry that fits
# as possibly fixed.
cat >beside.lua <<'LUA'
for _, name in ipairs(ids) do
    quantize { name = name, dims = 3, ddt = "u4" }
    quantize { name = name, dims = "5x1x3", ddt = "s8", oflag = "zp_comp:3" }
    eltwise { name = name, dims = "2x2", attr_post_ops = "sum:0" }
    inner_product { name = name, dims = "mb2ic2oc2", attr_post_ops = "abs:1+abs:2+relu:0:1+relu:0:2" }
    inner_product { name = name, dims = "mb9ic4oc32", views = "11x4@2x0", impl = "brgemm:" }
    inner_product {
        name = name, dims = "mb2ic2iw3oc2", dt = "s8", stag = "acb", dir = "FWD_I",
        ranges = "src:0:2+wei:0:2+dst:0:2", impl = "x64:gemm",
    }
end
LUA

libraries=0
for library in /usr "$root"/.onednn/*[0-9]; do
    qbench known --onednn="$library" >listed 2>err || continue
    sed -n 's/^\([^ ]*\) (.*/\1/p' listed >ids
    : >shown
    # On a library that another release stands in for, only the entries that name it must show.
    if grep -q 'which is judged as' listed; then
        exits 0 qbench --onednn="$library" --mode=check --csv=run.csv --driver=sum 1
        version=$(distinct library)
        while read -r extra; do
            for isa in "${isas[@]}"; do grep -qx "$extra" shown || confirm "$library" "$isa" "$extra"; done
            grep -Eqx "$cannot_show" <<<"$extra" || has shown "^$extra\$"
            libraries=$((libraries + 1))
        done < <(sed -n "s/^\([^ ]*\) (.*[ (]${version}[,;)].*/\1/p" listed)
        continue
    fi
    [[ -s ids ]] || continue
    left=.
    for isa in "${isas[@]}"; do
        [[ -z $left ]] || confirm "$library" "$isa" "$left"
        left=$(grep -Fvxf shown ids | grep -Evx "$cannot_show" | paste -sd '|' || true)
    done
    [[ -z $left ]] || die "on $library, no problem shows $left"
    { echo "local ids = { $(sed 's/.*/"&",/' ids) }" && cat beside.lua; } >named.lua
    exits 0 qbench --onednn="$library" --isa=avx2 --mode=check --allow=unsupported --batch=named.lua
    lacks out 'possibly fixed|invalid'
    libraries=$((libraries + 1))
done
((libraries > 0)) || skip "no library has known issues"
