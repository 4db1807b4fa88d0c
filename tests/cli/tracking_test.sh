#!/bin/bash
# compare, history and the JSON exports, on reports whose figures are chosen.
# shellcheck source-path=SCRIPTDIR disable=SC2016
source "$(dirname "$0")/stored.sh"
source "$(dirname "$0")/lib.sh"

cell() { column "$1" "$3" | sed -n "$2p"; }

stored 30 >base.csv
exits 0 qbench compare base.csv base.csv
has out '^OK: 30 problems checked and timed, .*: 30 same.$'
[[ ! -e reports ]] || die "compare wrote a file unasked"

# A whole run that is 20% slower may be the machine's doing; twice as slow is not.
stored 30 '$time_us *= 1.2' >new.csv
exits 5 qbench compare base.csv new.csv
has out '^UNDECIDED: 30 problems may be slower by 25% or more'
exits 4 qbench compare base.csv new.csv --noise=3
stored 30 '$time_us *= 2' >new.csv
exits 4 qbench compare base.csv new.csv
has out '^SLOWER: .*: 30 slower.$'
has out 'Geometric mean.*: 2.000$'
exits 0 qbench compare new.csv base.csv
has out '^OK: .*: 30 faster.$'

# A run is undecided if its noise could hide a slowdown.
stored 30 '$time_us *= 1.7; $spread_pct = 60' >new.csv
exits 5 qbench compare base.csv new.csv
exits 0 qbench compare base.csv new.csv --allow=inconclusive
# So is one whose mean time has grown, or that measured less than its baseline did.
stored 30 '$mean_us = $time_us' >means.csv
stored 30 '$mean_us = $time_us * (i == 3 ? 11 : 1)' >new.csv
exits 5 qbench compare means.csv new.csv
stored 30 '$time_us *= 8; $wait_pct = 90' >overloaded.csv
exits 5 qbench compare base.csv overloaded.csv
exits 5 qbench compare overloaded.csv base.csv
has out '^UNDECIDED: 30 problems had too little CPU time'
# If most problems waited for a CPU, no time of the run counts. If only a few did, the rest count.
stored 30 '$time_us *= 8; $wait_pct = i <= 20 ? 90 : 0' >overloaded.csv
exits 5 qbench compare base.csv overloaded.csv
has out '^UNDECIDED: 30 problems had too little CPU time'
stored 30 '$time_us *= 8; $wait_pct = i <= 5 ? 90 : 0' >overloaded.csv
exits 4 qbench compare base.csv overloaded.csv
stored 30 '$status = "timed"; $max_ulp = ""' >new.csv
exits 5 qbench compare base.csv new.csv
has out '^UNDECIDED: 30 problems that the baseline checked went unchecked'
stored 30 '$time_us = ""' >untimed.csv
exits 5 qbench compare untimed.csv base.csv
has out '^UNDECIDED: 30 problems had a time on one side only'
exits 5 qbench compare base.csv untimed.csv
exits 0 qbench compare untimed.csv untimed.csv

# In a shell's order, the newer run comes first and its failures would read as fixes.
stored 3 >run-9.csv
for date in 2025-01-01T00:00:00Z 2025-01-02T00:00:00Z; do
    stored 3 '$status = "fail"; $date = "'$date'"' >run-10.csv
    exits 5 qbench compare run-*.csv
    has out '^UNDECIDED: the last report is not the newest'
done
exits 0 qbench compare run-*.csv --keep-order
exits 1 qbench compare run-10.csv run-10.csv
exits 0 qbench compare run-10.csv run-10.csv --allow=still-wrong
rm run-*.csv

stored 30 '$calls = i == 3 ? 1000 : ""; if (i == 3) {$time_us *= 3; $impl = "ref"; $max_ulp = 9}' >new.csv
exits 4 qbench compare base.csv new.csv --csv=c.csv
has out 'Weighted by call counts: 3.000'
same "$(cell verdict 3 c.csv) $(cell ratio 3 c.csv)" "slower 3"
same "$(cell changes 3 c.csv)" "max_ulp 1 -> 9; impl jit -> ref"
# Several baselines show that this problem's time is not to be trusted.
exits 5 qbench compare base.csv new.csv base.csv new.csv
# A gain on one problem does not hide a loss on another.
stored 30 '$time_us *= {"1": 2, "2": 0.3}[i] ?? 1' >new.csv
exits 4 qbench compare base.csv new.csv
has out '^SLOWER: .*: 1 slower, 1 faster'

stored 6 '$status = ["pass", "pass", "fail", "fail", "unsupported", "invalid"][i]' >old.csv
stored 6 '$status = ["crash", "unsupported", "fail", "pass", "pass", "invalid"][i]' >new.csv
exits 1 qbench compare old.csv new.csv --csv=c.csv
same "$(column verdict c.csv | xargs)" "broken lost-support still-wrong fixed gained-support skipped"
stored 29 '$time_us *= 3' >fewer.csv
exits 1 qbench compare base.csv fewer.csv
has out 'vanished: sum 30x8'
exits 0 qbench compare fewer.csv base.csv
has out 'Left out: 1 that the base lacks'
sed 5d base.csv >edited.csv
exits 1 qbench compare base.csv edited.csv
has out 'edited.csv lacks 1 of the rows'
stored 3 '$status = "unsupported"; $time_us = ""' >none.csv
exits 3 qbench compare none.csv none.csv

stored 30 '$cpu = "Xeon"; $isa = "avx512_core"; $threads = 4' >new.csv
exits 5 qbench compare base.csv new.csv
has out 'CPU differs: Zen in base.csv, and Xeon in new.csv'
has out 'ISA differs'
has out 'threads differs'
# Rows that share an id are matched by what tells them apart, in whatever order.
stored 4 '$id = "sum-1"; $threads = i; $time_us = 10 ** i' >threads.csv
mlr --csv tac threads.csv >reversed.csv
exits 0 qbench compare threads.csv reversed.csv --csv=c.csv
same "$(column ratio c.csv | xargs)" "1 1 1 1"

stored 1 '$name = "<b>x</b> | *y* [z](u) @me"; $status = "fail"' >new.csv
exits 1 qbench compare new.csv new.csv --markdown=c.md
has c.md '^## qbench FAILED'
lacks c.md '<b>|\*y|\[z|@me'
same "$(grep still-wrong c.md | tail -1 | tr -cd '|')" "|||||"

# A report that a spreadsheet has saved: a title line, semicolons, decimal commas and another order.
{
    printf '\xef\xbb\xbfNightly; "run"\r\n\r\n'
    mlr --csv --ofs ';' --quote-all reorder -f row,time_us 'then' sort -r problem 'then' \
        put '$time_us = ssub(string($time_us), ".", ","); $spread_pct = "1,5"; $gbps = "2,5"; $mine = "a;b"' \
        'then' rename status,Status base.csv | sed 's/$/\r/'
    printf ';;;\r\n'
} >saved.csv
exits 0 qbench compare base.csv saved.csv --csv=c.csv
same "$(column ratio c.csv | sort -u)" 1

refused() {
    exits 2 qbench compare base.csv bad.csv
    has err "bad.csv$1"
}
head -n 20 base.csv >bad.csv && refused ':20: the file is cut off'
head -c 900 base.csv >bad.csv && refused ':[0-9]+: the file is cut off'
head -n 1 base.csv >bad.csv && refused ': no rows'
cat base.csv base.csv >bad.csv && refused ':32: a second header'
iconv -t UTF-16 base.csv >bad.csv && refused ':1: .*UTF-16'
cp c.csv bad.csv && refused ": .*no 'status' column"
stored 3 '$schema = 2' >bad.csv && refused ':2: schema 2 is of a later qbench'
stored 3 '$time_us = "1,234"' >bad.csv && refused ':2: .*one decimal mark'
stored 3 '$time_us = "1,234"; $spread_pct = 2; $gbps = 3' >bad.csv && refused ': 1,234 may be a thousand'
stored 3 '$time_us = 0' >bad.csv && refused ':2: time_us: 0 is not a time'
stored 3 '$status = "pas"' >bad.csv && refused ":2: status: .*did you mean 'pass'"

# The names of the files are not in the order of their dates.
for day in {10..21}; do
    stored 8 '$date = "2025-01-'"$day"'T00:00:00Z"; $label = "v'"$day"'";
              $time_us *= (1 + (i * 7 + '"$day"' * 5) % 3 / 100) * (i == 2 && '"$day"' >= 17 ? 1.2 : 1)' \
        >"run$((99 - day)).csv"
done
exits 0 qbench history run*.csv --csv=h.csv
has out "slower by (19|20)\.[0-9]%.*at run 8: run82.csv, label 'v17'"
has out '^1 step in 8 timed problems over 12 runs'
same "$(column step_pct h.csv | grep -c .)" 1
exits 0 qbench history --keep-order run*.csv
has out "faster by .*label 'v16'"
exits 3 qbench history none.csv
stored 3 '$date = "01/02/2025"' >bad.csv
exits 2 qbench history base.csv bad.csv
has err 'bad.csv: the date .*--keep-order'

stored 3 '$spread_pct = 20; if (i == 3) {$status = "fail"}' >three.csv
exits 0 qbench report three.csv --github-benchmark=g.json --bencher=b0.json --bencher-v1=b1.json
same "$(jq -c '[length, (.[1] | .name, .unit, .value + 0, .range)]' g.json)" '[2,"sum 2x8 [sum-2]","us",21,"± 2.1"]'
latency='{"latency":{"value":21000,"lower_value":18900,"upper_value":23100}}'
same "$(jq '.["sum 2x8 [sum-2]"] == '"$latency" b0.json)" true
same "$(jq '.["sum 2x8 [sum-2]"] == [{measures: '"$latency"'}]' b1.json)" true
exits 0 qbench report threads.csv --bencher=b0.json
same "$(jq length b0.json)" 4
exits 2 qbench report none.csv --bencher=b0.json
