#!/bin/bash
# What a run writes, also when writing fails; and merge.
# shellcheck source-path=SCRIPTDIR disable=SC2016
source "$(dirname "$0")/lib.sh"

cat >set.lua <<'LUA'
for n = 1, 40 do sum { name = n == 1 and "=1+1 <script>&\"" or nil, dims = n .. "x19" } end
LUA
run=(qbench --backend="$build/tests/faulty.so" --threads=1 --mode=check --batch=set.lua)
xpath() { xmllint --xpath "$1" j.xml; }

exits 0 "${run[@]}" --csv=whole.csv --junit=j.xml
has out '^OK: 40 results checked on onednn [0-9.]+ \(\w+; 1 thread\): 40 pass.$'
has out '^report: whole.csv$'
lacks out $'\e'
has whole.csv ",\"'=1\+1 <script>"
same "$(column time_us whole.csv | sort -u)" ""
same "$(xpath 'concat(//testsuite/@tests, " ", count(//testcase), " ", count(//failure))')" "40 40 0"
same "$(xpath 'substring(//testcase/@name, 1, 15)')" '=1+1 <script>&"'

QBENCH_FAULT="ulps 1000" exits 1 "${run[@]}" --csv=wrong.csv --junit=j.xml
same "$(grep -c '^FAIL .*sum' out) $(grep -c '^    repro: ' out)" "1 1"
has out '^  40 results, such as:'
same "$(wc -l <wrong.csv)" 41
same "$(xpath 'concat(//testsuite/@failures, " ", count(//failure))')" "40 40"

exits 3 "${run[@]}" --csv=spare.csv --junit=j.xml --skip-impl=simple
has out '^ +40  unsupported: '
same "$(xpath 'count(//skipped)')" 40

TERM=xterm exits 0 script -qec "${run[*]@Q} --csv=spare.csv" /dev/null </dev/null
has out '\[#* *\] [0-9]+ of 40'

# A run that is stopped leaves valid files, each of which says that it is incomplete.
QBENCH_FAULT=hang "${run[@]}" --csv=stopped.csv --junit=stopped.xml --html=stopped.html >out 2>err &
until [[ -s stopped.csv ]] && pgrep -P $! >/dev/null; do sleep 0.02; done
kill $!
wait $! && die "a stopped run passed"
has out '^INCOMPLETE'
has stopped.html '"incomplete":true'
same "$(xmllint --xpath 'count(//error)' stopped.xml)" 1

# Two runs at once in one folder get a report each.
"${run[@]}" >first &
"${run[@]}" >second
wait $!
same "$(cat reports/*.csv | grep -c ',pass,') $(find reports -type f | wc -l)" "80 2"

# A report may go to a stream, or through a symbolic link.
echo before >log
"${run[@]}" --csv=/dev/stdout >>log 2>err
same "$(head -n 1 log) $(wc -l <log)" "before 42"
has err '^OK'
"${run[@]}" --csv=closed.csv >&-
same "$(wc -l <closed.csv)" 41
ln -s wrong.csv link.csv
exits 0 "${run[@]}" --csv=link.csv
[[ -L link.csv ]] || die "the link was replaced"
lacks wrong.csv ',fail,'

# A failure to write is an error, and leaves an earlier report as it was.
cp whole.csv earlier.csv
for bad in --junit=/dev/full --html=/dev/full --junit=no/j.xml --html=.; do
    exits 2 "${run[@]}" --csv=spare.csv "$bad"
    has err "cannot write ${bad#*=}: "
done
exits 2 "${run[@]}" --csv=/dev/full
has err 'No space left'
small_disk() (ulimit -f 8 && "$@")
exits 2 small_disk "${run[@]}" --csv=whole.csv
has err 'cannot write whole.csv'
cmp whole.csv earlier.csv
same "$(column status whole.csv.partial-* | sort -u)" pass
exits 2 qbench compare earlier.csv whole.csv.partial-*
has err 'cut off'

for i in 1 2 3; do exits 0 "${run[@]}" --shard=$i/3 --csv=s$i.csv; done
exits 0 qbench merge s3.csv s1.csv s2.csv --csv=all.csv --junit=j.xml
same "$(column id all.csv | sort)" "$(column id whole.csv | sort)"
same "$(column name all.csv | sort)" "$(column name whole.csv | sort)"
same "$(xpath 'count(//testcase)')" 40
exits 0 qbench compare whole.csv all.csv

refused() {
    exits 2 qbench merge "${@:2}" --csv=whole.csv
    has err "$1"
    cmp whole.csv earlier.csv
}
refused 'shard 2 of 3 is missing' s1.csv s3.csv
refused 'shard 1 of 3 is given twice' s1.csv s2.csv s3.csv s1.csv
head -n 1 s2.csv >other.csv
refused 'shard 2 of 3 is missing, or was cut off' s1.csv other.csv s3.csv
sed 3d s2.csv >other.csv
refused 'other.csv lacks 1 of the rows' s1.csv other.csv s3.csv
for difference in --label=x --seed=77 --match=2; do
    exits 0 "${run[@]}" --shard=2/3 --csv=other.csv "$difference"
    refused 'are of different runs' s1.csv other.csv s3.csv
done
QBENCH_FAULT="ulps 1000" exits 1 "${run[@]}" --shard=2/3 --csv=s2.csv
exits 1 qbench merge s?.csv --csv=all.csv

# Shards merge even if there are more of them than problems.
for i in 1 2 3; do "${run[@]}" --match=' [12]x19' --shard=$i/3 --csv=s$i.csv >out || [[ $? == 3 ]]; done
exits 0 qbench merge s?.csv --csv=all.csv
has out '^OK: 2 results '
