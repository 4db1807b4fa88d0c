#!/bin/bash
# The ab command, in cases whose verdict is the same on any machine.
# scripts/calibrate-ab measures how often it is right in the others.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

relu=(--threads=1 --csv=ab.csv --driver=eltwise --alg=relu)
example=$build/tests/example.so
faulty=$build/tests/faulty.so
export QBENCH_WRAPPED=$build/backend-native.so

# A call that is stretched fiftyfold is slower on any machine. A call of nanoseconds would be
# stretched unevenly, and ab would take that for stalls and time it for much longer.
QBENCH_FAULT="slow 5000" exits 4 qbench ab --base=native --new="$faulty" --budget=250 \
    --markdown=ab.md "${relu[@]}" 16384
same "$(column verdict ab.csv)" slower
has ab.md 'slower'
# The times beside a ratio have that ratio.
# shellcheck disable=SC2016
same "$(mlr --icsv --onidx put -q 'print abs($new_us / $base_us / $ratio - 1) < 1e-4' ab.csv)" true
QBENCH_FAULT="slow 5000" exits 0 qbench ab --new=native --base="$faulty" --budget=250 \
    "${relu[@]}" 16384
same "$(column verdict ab.csv)" faster

# So is a library whose typical call is as fast as ever, but whose every eighth call stalls.
if [[ -f $build/tests/libdnnl-wrapper.so ]]; then
    WRAPPER_FAULT=stalls exits 4 qbench ab --base=onednn --new="$build/tests/libdnnl-wrapper.so" \
        --threshold=100 "${relu[@]}" 262144
    has out 'of a budget of 10 s that may stretch to 180 s'

    # And one that takes long to create a kernel, unless the total gates or the user accepts that.
    creating=(qbench ab --base=onednn --new="$build/tests/libdnnl-wrapper.so" --threshold=1000 "${relu[@]}" 262144)
    WRAPPER_FAULT=creates-slowly exits 4 "${creating[@]}"
    has out 'creation [0-9.]+ ms -> [0-9.]+ ms'
    WRAPPER_FAULT=creates-slowly exits 0 "${creating[@]}" --gate=total
    same "$(column verdict ab.csv) $(column total_gate ab.csv)" "slower holds"
    WRAPPER_FAULT=creates-slowly exits 0 "${creating[@]}" --allow=slow-creation
fi

# The total weighs each problem by its calls, and the problems are listed by the time that they add.
cat >calls.lua <<'LUA'
eltwise { name = "rare", dims = "32768", alg = "relu", calls = 1 }
eltwise { name = "frequent", dims = "16384", alg = "relu", calls = 1000 }
LUA
total=(qbench ab --base=native --new="$faulty" --gate=total --threads=1 --csv=ab.csv --batch=calls.lua)
QBENCH_FAULT="slow 5000" exits 4 "${total[@]}"
has out '^SLOWER: right on both; [0-9.]+% slower \([0-9.]+ to [0-9.]+\).*, over all calls'
same "$(grep -oE 'rare|frequent' out | xargs)" "frequent rare"
QBENCH_FAULT="slow 0" exits 5 "${total[@]}" --budget=0.000001
has out '^UNDECIDED: the total may be slower; raise --budget'
exits 2 "${total[@]}" --batch="$root/inputs/sum.lua"
has err 'needs calls for every problem or for none'
exits 2 "${total[@]}" --mode=check

# A run stores its ratio to a yardstick, except where that declines the problem.
QBENCH_FAULT="slow 100000" exits 0 qbench --backend="$faulty" --yardstick="$example" --budget=2 \
    "${relu[@]}" 256 8x8
# shellcheck disable=SC2016
same "$(mlr --icsv --onidx put -q 'print is_empty($yardstick_ratio) ? "none" : $yardstick_ratio > 30' ab.csv | xargs)" "true none"
same "$(distinct yardstick_hash ab.csv | wc -w)" 1
if [[ -f $build/tests/libdnnl-wrapper.so ]]; then
    # The second creation in a process, which only the pairs make, is an error.
    wrapped=(qbench --onednn="$build/tests/libdnnl-wrapper.so" "${relu[@]}" 256)
    WRAPPER_FAULT=creates-once exits 0 "${wrapped[@]}"
    WRAPPER_FAULT=creates-once exits 1 "${wrapped[@]}" --yardstick=native
    has out 'this was against the --yardstick'
fi
exits 2 qbench --yardstick=native --mode=check "${relu[@]}" 256
exits 2 qbench --yardstick=./missing.so "${relu[@]}" 256
has err '--yardstick: .*missing.so'

# With too small a budget, the verdict is inconclusive.
exits 5 qbench ab --base=native --new=native --budget=0.000001 "${relu[@]}" 256
same "$(column verdict ab.csv)" inconclusive
has out 'Raise --budget'
has out '^UNDECIDED: 1 problem may be slower by 25% or more; raise --budget'
exits 0 qbench ab --base=native --new=native --budget=0.05 --cold --allow=inconclusive "${relu[@]}" 256
has out 'Allowed: inconclusive'
has out 'cold caches|Raise --budget'

exits 1 qbench ab --base=native --new="$example" --mode=check "${relu[@]}" 256 8x8
same "$(column verdict ab.csv | xargs)" "untimed lost-support"
has ab.csv 'impl native:.* -> my_relu'
exits 0 qbench ab --new=native --base="$example" "${relu[@]}" 8x8
same "$(column verdict ab.csv)" gained-support
exits 3 qbench ab --new="$example" --base="$example" "${relu[@]}" 8x8

# A side that passes its check, and dies while it is timed.
QBENCH_FAULT="crash_after 12" exits 1 qbench ab --base=native --new="$faulty" --budget=250 \
    "${relu[@]}" 256 512
same "$(column verdict ab.csv | xargs)" "broken broken"
QBENCH_FAULT="crash_after 12" exits 1 bash -c "$(column repro ab.csv | head -n 1)"
QBENCH_FAULT="crash_after 12" exits 5 qbench ab --new=native --base="$faulty" "${relu[@]}" 256
has out 'the base failed in the timing'

exits 2 qbench ab --new=native "${relu[@]}" 256
has err 'needs --base'
exits 2 qbench ab --base=native --new=./missing.so "${relu[@]}" 256
has err '--new: .*missing.so'
exits 2 qbench ab --base=native --new=native --budget=-1 "${relu[@]}" 256
has err 'negative'
