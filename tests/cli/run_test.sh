#!/usr/bin/env bash
# The run command: statuses, exit codes, targets, and choosing problems.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

mock=(qbench --backend="$build/tests/mock.so" --driver=eltwise --alg=square --csv=run.csv)

# Each mode measures what it says, and nothing else.
exits 0 "${mock[@]}" --threads=1 --label 'a b' 64
same "$(joined status) $(joined label)" "pass a b"
has <(joined time_us) '^[0-9]' && has <(joined max_ulp) '^[0-9]'
exits 0 "${mock[@]}" --mode=check 64
same "$(joined time_us)$(joined create_us)" ""
exits 0 "${mock[@]}" --threads=1 --mode=perf 23
same "$(joined status)$(joined max_ulp)" timed
exits 0 "${mock[@]}" --mode=list 8x64 --name=first
same "$(cat out)" "eltwise --alg=square 8x64  # first"

# A crash, an exit or a hang costs one row, even with jobs queued behind it.
exits 1 "${mock[@]}" --mode=check --timeout=1 1 13 2 19 23 29 31 17 3
same "$(joined status)" "pass crash pass crash fail crash unsupported timeout pass"
has run.csv 'exited with code 0 while executing'
has run.csv 'past the end of src'
has run.csv 'dst\[22\]: got -1, right'
exits 1 "${mock[@]}" --mode=check --fail-fast 1 23 2
same "$(joined status)" "pass fail"

# An error that leaves the library broken costs one row too, since the worker is replaced. If the
# library broke while it declined a problem, that takes a known issue that expects a crash.
exits 1 "${mock[@]}" --mode=check --jobs=1 26 1 27 2 3
same "$(joined status)" "fail pass unsupported fail pass"
echo 'known { id = "planted", backend = "mock", versions = "1.0.0", driver = "eltwise", reason = "planted",
    symptom = "crash", problem = function(p) return p.dims[1] > 2 end }' >mine.lua
exits 0 "${mock[@]}" --mode=check --jobs=1 --known-issues=mine.lua 27 2 19
same "$(joined status)" "unsupported pass known"

# The repro line fails again, with the same words.
exits 1 "${mock[@]}" --mode=check --seed=7 23
exits 1 bash -c "$(joined repro) --csv=again.csv"
same "$(joined reason again.csv)" "$(joined reason)"
exits 1 "${mock[@]}" --mode=check --seed=8 23
[[ $(joined reason again.csv) != "$(joined reason)" ]] || die "the seed changed nothing"

exits 3 "${mock[@]}" --mode=check 31
exits 3 "${mock[@]}" --mode=check --match=nothing 64
exits 0 "${mock[@]}" --mode=list '--match= [0-9]$' 5 64 7
same "$(wc -l <out)" 2

# Each combination of ISA, thread count and implementation gets a row.
exits 0 "${mock[@]}" --mode=check --isa=ALL --threads=1,3 64
same "$(joined isa) $(joined threads)" "low low high high 1 3 1 3"
same "$(column id run.csv | sort -u | wc -l)" 1
exits 0 "${mock[@]}" --mode=check --impl=all 64 31
same "$(joined status) $(joined impl)" "pass pass pass unsupported fast ref:any unrepeatable "
has run.csv ' --impl=ref:any\. '
exits 3 "${mock[@]}" --mode=check --impl=ref. 64
exits 0 "${mock[@]}" --mode=check --impl=ref.,any. 64
same "$(joined impl)" ref:any
exits 0 "${mock[@]}" --mode=check --skip-impl=fast,ref 64
same "$(joined impl)" unrepeatable
exits 3 "${mock[@]}" --mode=check --impl=none 64
exits 1 "${mock[@]}" --mode=check --impl=all --no-reference --same-bits 4096
same "$(joined status)" "pass fail fail"
has run.csv 'fell back to a reference' && has run.csv 'other bits'

# Only what failed runs again, from the report alone or from the set.
exits 1 "${mock[@]}" --mode=check --isa=all 1 23 2 13
mv run.csv old.csv
exits 0 qbench --rerun=old.csv --mode=list
same "$(paste -sd ' ' out)" "eltwise --alg=square 23 eltwise --alg=square 13"
exits 0 "${mock[@]}" --rerun=old.csv --mode=list 2 13 5
same "$(cat out)" "eltwise --alg=square 13"

# Several workers give the rows that one gives, and so do merged shards under GNU parallel.
echo 'for n = 32, 231 do eltwise { alg = "square", dims = n } end
      eltwise { alg = "square", dims = each { 13, 23, 31, 64, 300000, 300001 } }' >set.lua
sharded=(--backend="$build/tests/mock.so" --batch=set.lua)
rows() { paste <(column id "$1") <(column status "$1"); }
exits 1 qbench "${sharded[@]}" --mode=check --jobs=1 --csv=whole.csv
exits 1 qbench "${sharded[@]}" --mode=check --jobs=3 --csv=jobs.csv
same "$(rows jobs.csv)" "$(rows whole.csv)"
HOME=$PWD exits 1 "$root/examples/ci/parallel.sh" merged.csv "${sharded[@]}"
same "$(rows merged.csv | sort)" "$(rows whole.csv | sort)"
same "$(column id whole.csv | sort -u | wc -l)" 206
for shard in 1 2; do
    exits 0 qbench --batch=set.lua --mode=list --shard=$shard/2
    same "$(grep -c ' 30000' out)" 1
done

# Bad usage is refused before anything runs.
refused() {
    exits 2 qbench --backend="${backend:-$build/tests/mock.so}" --driver=eltwise \
        --csv=none.csv 64 "$1"
    has err "$2"
    [[ ! -e none.csv ]] || die "$1 left a report"
}
refused --mode=chek "did you mean 'check'"
refused --alg=gelu "unknown algorithm 'gelu'"
refused --thread=2 "did you mean 'threads'"
refused --shard=5/4 'shard: 5 is too large'
refused --threads=0 'threads: 0 is too small'
refused --timeout=0 'timeout: 0 is out of range'
refused --isa=low,nosuch 'no such ISA'
refused '--match=(' 'match: '
backend=nosuch refused --mode=check "'nosuch' is not onednn, native"
backend=set.lua refused --mode=check 'not a backend'
refused --seed 'seed needs a value'
exits 2 qbench comapre a.csv b.csv
has err "did you mean 'compare'"

exits 0 qbench --help
has out '^  --junit=' && has out '^  inner-product'
exits 0 qbench --driver=ip --help
has out '^  --bia-dt='
