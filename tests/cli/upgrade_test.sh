#!/bin/bash
# The gate on oneDNN itself: known defects, declined problems, and releases that no entry names.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

wrapper=$build/tests/libdnnl-wrapper.so
[[ -f $wrapper ]] || skip "it needs oneDNN 3.x"
grep -qw avx2 /proc/cpuinfo || skip "the defects need AVX2"
check=(qbench --mode=check --isa=avx2 --csv=run.csv)
wrapped=("${check[@]}" --onednn="$wrapper")

# A library fails if it declines what the shipped sets require, even a single algorithm.
eltwise=(--batch="$root/inputs/ci.lua" --match='^eltwise.* (1|17)$|alg=tanh')
exits 0 "${wrapped[@]}" "${eltwise[@]}"
for fault in declines-eltwise declines-tanh; do
    WRAPPER_FAULT=$fault exits 1 "${wrapped[@]}" "${eltwise[@]}"
    has out '^FAIL eltwise: declined, though oneDNN runs it since'
done
WRAPPER_FAULT=declines-tanh exits 0 "${wrapped[@]}" "${eltwise[@]}" --allow=unsupported

# A known defect on extreme inputs alone is excused anywhere.
exits 0 "${wrapped[@]}" --driver=eltwise --dir=FWD_I --dt=s32 --alg=relu 1024
same "$(distinct status) $(distinct known_ordinary)" "known "

exits 0 qbench known --onednn="$wrapper"
! grep -q 'which is judged as' out || skip "the rest needs a defect of a known release"

# On ordinary data it fails, unless the set provokes it or the user accepts it.
problem=(--ip --dir=FWD_I --dt=u8:s8:s32 mb2ic64ih7iw7oc100)
exits 1 "${wrapped[@]}" "${problem[@]}"
id=$(distinct known_ordinary)
has out "^FAIL the known defect $id, on ordinary data; --allow=$id accepts it"
mv run.csv wrong.csv
exits 1 "${wrapped[@]}" "${problem[@]}" --allow=eltwise-s32-wraps
for word in known "$id"; do
    exits 0 "${wrapped[@]}" "${problem[@]}" --allow="$word"
    has out "1 known. Allowed: $word.$"
done
exits 0 "${wrapped[@]}" "${problem[@]}" --baseline=wrong.csv
echo 'inner_product { dims = "mb2ic64ih7iw7oc100", dir = "FWD_I", dt = "u8:s8:s32" }' >mine.lua
exits 1 "${wrapped[@]}" --batch=mine.lua --batch="$root/inputs/sum.lua" --match='mb2ic64|^sum 1$'
{ echo 'provokes_known_issues()' && cat mine.lua; } >provoking.lua
exits 0 "${wrapped[@]}" --batch=provoking.lua
mv run.csv new.csv

# Where the base was right, only the defect's own id accepts it.
exits 0 "${check[@]}" --onednn=/usr "${problem[@]}"
sides=(ab --base=/usr --new="$wrapper" --isa=avx2 --mode=check --csv=ab.csv)
exits 1 qbench "${sides[@]}" "${problem[@]}"
same "$(distinct verdict ab.csv)" broken
exits 1 qbench "${sides[@]}" --batch=provoking.lua --allow=known
exits 0 qbench "${sides[@]}" "${problem[@]}" --allow="$id"
exits 1 qbench compare --keep-order run.csv new.csv
has out 'broken'
mv run.csv right.csv
exits 1 "${wrapped[@]}" --batch=provoking.lua --baseline=right.csv
exits 0 qbench "${sides[@]}" --driver=sum 8
has out '^OK: both sides are right on 1 problem'

# A later release is judged as the newest known one, which still catches a new fault.
export WRAPPER_VERSION=3.999.0
exits 0 "${wrapped[@]}" --batch=provoking.lua
has out '^onednn 3.999.0 .*judged by the known issues of 3\.[0-9.]+'
same "$(distinct status)" known
WRAPPER_FAULT=wrong-alpha exits 1 "${wrapped[@]}" --batch="$root/inputs/ci.lua" --match=alg=elu
has out 'give its report as --baseline.$'
unset WRAPPER_VERSION

# A sweep sees an output that was never written, even where NaN is right.
WRAPPER_FAULT=writes-nothing exits 1 qbench sweep --onednn="$wrapper" --alg=log --from=-4 --to=-2 --stride=1001

# The primitive cache of 2.6.3 gives these two problems one kernel. The defective one must fail even
# after the sound one. When the sound one fails because it came second, its repro has both.
exits 0 qbench known --onednn=/usr
grep -q 'for onednn 2.6.3$' out || exit 0
sound=(--driver=quantize --ddt=s8 --stag=aB16b --oflag=zp_comp:3 1x32)
defective=("${sound[@]:0:4}" --strides=:2x1 1x32)
for mode in check both; do
    strict=(qbench --onednn=/usr --strict --mode="$mode" --threads=1 --csv=run.csv)
    exits 1 "${strict[@]}" "${sound[@]}" "${defective[@]}"
    same "$(column status run.csv | xargs)" "pass fail"
    exits 1 "${strict[@]}" "${defective[@]}" "${sound[@]}"
    has out '^FAIL .*but only after earlier problems'
    has <(column repro run.csv | tail -n 1) 'strides=:2x1 .* --driver=quantize'
done
