#!/bin/bash
# The gate: which results of a run or a merge give which exit code. See docs/gate.md.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

run=(qbench --backend="$build/tests/faulty.so" --threads=1 --mode=check)
mock=(qbench --backend="$build/tests/mock.so" --mode=check --csv=run.csv)
echo 'sum { dims = each { 3, 20, 21, 22 } } quantize { dims = 4 }' >set.lua

# A pass shows its error as a share of the bound, and the last line says what was checked on what.
QBENCH_FAULT="ulps 1" exits 0 "${run[@]}" --csv=run.csv --driver=eltwise --alg=tanh 64
has out 'worst error [1-9][0-9]?% of its bound'
lacks out ' ulp'
has <(column bound_used run.csv) '^0\.[0-9]+$'
has <(column max_ulp run.csv) '^[0-9]'
has <(tail -n 1 out) "^OK: 1 result checked on onednn $(column library run.csv) \($(column isa run.csv); 1 thread\): 1 pass.$"

# Failures of one cause are shown once.
QBENCH_FAULT="skip_tail dst 2" exits 1 "${run[@]}" --batch=set.lua --csv=run.csv
same "$(grep -c '^FAIL ' out) $(grep -c 'repro: ' out)" "1 1"
has out '^  2 results, such as:'
same "$(joined gate run.csv)" "fails holds fails holds holds"

# A run is undecided if no problem of some driver ran, or if one from a program's log did not.
echo 'eltwise { alg = "square", dims = each { 1, 31 } }' >some.lua
exits 0 "${mock[@]}" --batch=some.lua
has out 'Left out: 1 unsupported.$'
echo 'sum { dims = 31 }' >idle.lua
exits 5 "${mock[@]}" --batch=some.lua --batch=idle.lua --junit=run.xml
has out '^UNDECIDED: no problem ran of sum; give --allow=unsupported'
has run.xml '<(error|failure)'
exits 0 "${mock[@]}" --batch=some.lua --batch=idle.lua --allow=unsupported
has out 'Allowed: unsupported.$'
echo 'eltwise { alg = "square", dims = each { 1, 31 }, calls = 7 }' >logged.lua
exits 5 "${mock[@]}" --batch=logged.lua
has out '^UNDECIDED: 1 problem of the logged program did not run'
exits 0 "${mock[@]}" --batch=logged.lua --allow=inconclusive --allow=unsupported
exits 2 "${mock[@]}" --batch=logged.lua --allow=unsuported
has err "did you mean 'unsupported'"

# A baseline accepts what was wrong there in the same way, and nothing else.
export QBENCH_FAULT="skip_tail dst 4"
exits 1 "${run[@]}" --batch=set.lua --csv=base.csv
gated=("${run[@]}" --baseline=base.csv)
exits 0 "${gated[@]}" --batch=set.lua --csv=run.csv
has out 'Accepted from the baseline: 2.$'
same "$(joined gate run.csv)" "holds holds allowed allowed holds"
QBENCH_FAULT=none exits 0 "${gated[@]}" --batch=set.lua
QBENCH_FAULT="skip_tail dst 8" exits 1 "${gated[@]}" --batch=set.lua
has out '^FAIL .*broken since the baseline'
has out '^FAIL .*wrong in another way'
QBENCH_FAULT=crash exits 1 "${gated[@]}" --batch=set.lua --csv=run.csv
same "$(column gate run.csv | sort -u)" fails
exits 1 "${gated[@]}" --batch=set.lua --driver=sum
has out '^FAIL vanished'
exits 1 "${gated[@]}" --batch=set.lua --skip-impl=:
has out '^FAIL .*lost support'
echo 'sum { dims = 23 }' >more.lua
exits 1 "${gated[@]}" --batch=set.lua --batch=more.lua
exits 2 "${run[@]}" --baseline=absent.csv --batch=set.lua

# A problem of the baseline that is gone shows in the merge, since a shard has only some problems.
for i in 1 2; do exits 0 "${gated[@]}" --batch=set.lua --shard=$i/2 --csv=s$i.csv; done
exits 0 qbench merge s?.csv --baseline=base.csv
exits 2 qbench merge s?.csv
has err 'give merge the same file'
for i in 1 2; do "${run[@]}" --batch=set.lua --driver=sum --shard=$i/2 --csv=s$i.csv >out || true; done
exits 1 qbench merge s?.csv --baseline=base.csv
has out '^FAIL vanished'
unset QBENCH_FAULT

# Shards must be of one build and one set of options.
shard() { exits 0 "${run[@]}" --batch=set.lua --shard="$1/2" --csv="s$1.csv" --junit="s$1.xml" "${@:2}"; }
shard 1
for option in --impl=: --strict --same-bits --allow=known; do
    shard 2 $option
    exits 2 qbench merge s?.csv
    has err "of different runs"
done
{ cat "$build/tests/faulty.so" && echo; } >rebuilt.so
exits 0 qbench --backend=./rebuilt.so "${run[@]:2}" --batch=set.lua --shard=2/2 --csv=s2.csv
exits 2 qbench merge s?.csv
has err "of different runs"

# The shards and JUnit files of an earlier run are not taken for those of a run that was stopped.
for signal in TERM KILL; do
    shard 2
    exits 0 qbench merge s?.csv --junit=all.xml
    QBENCH_FAULT=hang "${run[@]}" --batch=set.lua --shard=2/2 --csv=s2.csv --junit=s2.xml >out 2>err &
    until compgen -G 's2.csv.partial-*' >/dev/null && pgrep -P $! >/dev/null; do sleep 0.02; done
    kill -$signal $!
    wait $! 2>/dev/null || true
    exits 2 qbench merge s?.csv --junit=all.xml
    has err 's2.csv.partial-'
    has s2.xml '<error'
    has all.xml '<error'
    rm s2.csv.partial-*
done
shard 2
exits 2 "${run[@]}" --batch=absent.lua --shard=2/2 --csv=s2.csv
exits 2 qbench merge s?.csv

# A run in which no problem matches does not replace an earlier report.
cp s1.csv good.csv
exits 3 "${run[@]}" --batch=set.lua --match=nothing --csv=good.csv
cmp s1.csv good.csv

# The repro of a crash during timing times the problem too, so that it crashes again.
export QBENCH_FAULT="crash_after 12"
exits 1 qbench --backend="$build/tests/faulty.so" --threads=1 --csv=run.csv --driver=eltwise 256
exits 1 bash -c "$(column repro run.csv)"

# A driver may be idle if its set requires it only of later releases.
lacking='sum { dims = 8 } eltwise { dims = 8, dt = "s8", alg = "tanh" }'
echo "$lacking" >lacking.lua
exits 5 "${run[@]}" --batch=lacking.lua
echo "required_since '99.0' $lacking" >lacking.lua
exits 0 "${run[@]}" --batch=lacking.lua
echo "required_since '2.0' $lacking" >lacking.lua
exits 1 "${run[@]}" --batch=lacking.lua

# The arguments of required_since and not_required are checked.
for claim in 'required_since(2.3)' 'required_since "new"' 'not_required "("'; do
    printf '%s\nsum { dims = 1 }\n' "$claim" >bad.lua
    exits 2 qbench --batch=bad.lua --mode=list
    has err 'bad.lua:1: '
done
