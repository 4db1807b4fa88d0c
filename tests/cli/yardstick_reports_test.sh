#!/bin/bash
# compare and history on reports with a yardstick or a load, whose figures are chosen.
# shellcheck source-path=SCRIPTDIR disable=SC2016
source "$(dirname "$0")/stored.sh"
source "$(dirname "$0")/lib.sh"

# measured [EDIT]: ten problems at 0.8 of a yardstick. EDIT may set `ratio`, and `width` for the ends.
measured() {
    stored 10 'ratio = 0.8; width = 1.015; $yardstick = "onednn 3.11.1"; $yardstick_hash = "aa";
        $mean_us = $time_us; $load_pct = 0; '"${1-}"'; $yardstick_ratio = ratio;
        $yardstick_low = ratio / width; $yardstick_high = ratio * width'
}
compares() { exits "$1" qbench compare --threshold=5 "${@:2}"; }

# Neither the machine's mood nor its load counts, and the printed times follow the ratio.
measured >base.csv
moody='$time_us *= 1 + i / 2; $mean_us = 1.9 * $time_us; $load_pct = 60'
measured "$moody" >new.csv
compares 0 base.csv new.csv
has out '^OK: .*: 10 same.$'
lacks out 'own times|--yardstick'
measured "$moody"'; if (i == 2) {ratio *= 1.1}' >new.csv
compares 4 base.csv new.csv
has out '^SLOWER: .*: 1 slower, 9 same'
has out ' 1\.100 \(1\.0[67]. to 1\.13.\), 21 us -> 23\.1 us'
# A change that all problems share is no drift.
measured 'ratio *= 1.1' >slower.csv
compares 4 base.csv slower.csv
has out ': 10 slower'
measured 'ratio *= 1.1; width = 1.2' >wide.csv
compares 5 base.csv wide.csv

# Under another load, a ratio that wavers may have shifted, and a steady one has not.
measured 'width = 1.03; $yardstick_load_pct = 0' >idle.csv
for load in 0:4 45:0; do
    measured 'ratio *= 1.1; width = 1.03; $yardstick_load_pct = '"${load%:*}" >new.csv
    compares "${load#*:}" idle.csv new.csv
done
measured 'width = 1.005; $yardstick_load_pct = 0' >idle.csv
measured 'ratio *= 1.1; $yardstick_load_pct = 45' >new.csv
compares 4 idle.csv new.csv

# Among several bases, one with a wide interval or another yardstick counts for little or nothing.
measured 'ratio *= 2; $yardstick_hash = "bb"' >other.csv
compares 4 base.csv wide.csv other.csv slower.csv
# Bases that disagree beyond their intervals show that the intervals are not to be trusted.
measured 'ratio *= 0.7' >quick.csv
compares 5 base.csv quick.csv slower.csv

compares 0 base.csv other.csv
has out 'yardstick differs: .*hash aa\) in base.csv, and .*hash bb\) in other.csv.*--yardstick=LIB'
stored 10 >plain.csv
compares 0 plain.csv plain.csv
has out 'have no yardstick.*--yardstick=LIB'
for emptied in '$yardstick_ratio = ""' ''; do
    measured 'if (i == 2) {$time_us *= 9}' |
        mlr --csv put 'if (NR == 2) {$yardstick_low = ""; $yardstick_high = ""; '"$emptied}" >new.csv
    compares 4 base.csv new.csv
    has out '^9 of 10 times are compared by their ratios'
    has out 'judged by their own times: 1\.'
done
measured '$cpu = "Xeon"' >new.csv
compares 5 base.csv new.csv
for load in 0 60; do
    measured '$mean_us *= i == 3 ? 5 : 1; $load_pct = '$load >new.csv
    compares 5 base.csv new.csv
    has out 'the mean call takes 5 times as long'
done
stored 10 '$time_us *= 8; $load_pct = 60' >new.csv
compares 5 plain.csv new.csv
has out '^UNDECIDED: 10 problems had too little CPU time'

refused() {
    mlr --csv put "NR == 2 {\$$1 = $2}" base.csv >bad.csv
    compares 2 base.csv bad.csv
    has err "bad.csv:3: $1: $2 $3"
}
refused yardstick_ratio 0 'is not a ratio'
refused yardstick_low -1 'is not a ratio'
refused yardstick_low 0.9 'is above yardstick_high'
refused yardstick_ratio 1 'is outside its interval'
refused load_pct 101 'is not from 0 to 100'

# tells CODE NAME...: history gates so on these reports, in this order.
tells() {
    local files=("${@:2}")
    exits "$1" qbench history --keep-order --fail-on-step --csv=h.csv "${files[@]/%/.csv}"
}
no_step() {
    tells 0 "$@"
    [[ $(tail -n 1 out) == 'OK: no new step'*' 0 steps in '* ]] || die "a step in $*"
}

# Disturbed runs make no step, wherever they stand and however their load was recorded.
stored 10 '$time_us *= 7.71; $load_pct = 70' >busy.csv
stored 10 '$time_us *= 7.71; $wait_pct = i > 2 ? 70 : 0' >waited.csv
no_step busy busy plain plain plain plain
has out 'other work disturbed them: 20 of 60 times'
has out 'have no yardstick.*--yardstick=LIB'
same "$(column level_us h.csv | head -n 6 | xargs)" "10.5 10.5 10.5 10.5 10.5 10.5"
no_step plain plain waited waited plain plain
tells 5 plain plain plain plain busy busy
has out '^UNDECIDED: no new time could be judged.* 0 steps'
tells 5 plain plain plain
stored 10 '$time_us *= i == 2 ? 7.71 : 1' >tall.csv
no_step plain plain plain plain plain tall plain tall

# With a yardstick, load and mood make no step, and neither does a change of yardstick.
measured "$moody" >loaded.csv
measured '$time_us *= 3' >moody.csv
no_step base base base loaded loaded
no_step base base base moody moody
same "$(column time_us h.csv | head -n 5 | xargs)" "10.5 10.5 10.5 10.5 10.5"
no_step plain plain plain base base other other other
has out 'yardstick differs'
no_step plain plain base base moody moody
measured 'ratio *= 1.5; width = 1.6' >vague.csv
no_step base base base base vague vague
# Where no yardstick spans a change, the own times still show it.
measured '$time_us *= i == 2 ? 3 : 1; $yardstick_hash = "bb"' >moved.csv
tells 4 base base base base moved moved
has out 'slower by 200.0%, 21 us -> 63 us, at run 5'

# A step fails the job once, and names what changed.
worse='if (i == 2) {ratio *= 1.1; $time_us *= 1.1; $mean_us *= 1.1; $impl = "ref"}'
measured "$worse"'; $library = "3.13.4"' >worse.csv
tells 0 base base base worse
tells 4 base base base worse worse
has out 'new: slower by 10.0%, 21 us -> 23.1 us, at run 4'
has out 'since run 3: library onednn 3.12.1 -> onednn 3.13.4; impl jit -> ref$'
[[ $(tail -n 1 out) == 'SLOWER: 1 new step to slower. '* ]] || die "the last line is no verdict"
same "$(column step_pct h.csv | grep .)" 10
tells 0 base base base worse worse worse
has out '^    slower by 10.0%'
exits 4 qbench history --keep-order --fail-on-step --new-runs=2 {base,base,base,worse,worse,worse}.csv
exits 0 qbench history --keep-order {base,base,base,worse,worse}.csv
tells 0 worse worse worse base base
measured 'if (i == 2) {ratio *= 1.21}' >worst.csv
tells 4 base base base worse worse worst worst
has out '^SLOWER: 1 new step to slower. Shown: 2 steps'
measured '$library_hash = "11"' >built.csv
measured "$worse"'; $library_hash = "22"' >rebuilt.csv
tells 4 built built built rebuilt rebuilt
has out 'library onednn 3.12.1, hash 11 -> 22'
measured "$worse"'; $cpu = "Xeon"' >elsewhere.csv
tells 5 base base base elsewhere elsewhere
has out '^UNDECIDED: 1 new step to slower came with another CPU'

# The nightly example adds a real run, which records its load, to those that its folder holds.
exits 5 "$root/examples/ci/nightly.sh" nights --backend=native --driver=eltwise --alg=relu 256
has out '^UNDECIDED: no new time could be judged'
[[ ! -e /proc/self/schedstat || $(column load_pct nights/*.csv) ]] || die "the run has no load_pct"
