#!/bin/bash
# fuzz --base: only what the base gets right and the new build gets wrong is reported.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

faulty=$build/tests/faulty.so flaky=$build/tests/flaky.so copy=$build/tests/copy.so
wrapper=$build/tests/libdnnl-wrapper.so
[[ -f $wrapper ]] || skip "it needs oneDNN 3.x"
fuzz() { qbench fuzz --isa="${isa:-sse41}" --threads="${threads:-1}" --csv=found.csv "$@"; }

# A regression is found and shrunk. Every command that is shown for it does what it says.
export QBENCH_FAULT=error
threads=3 exits 1 fuzz --base=native --new="$faulty" --driver=sum --problems=30 --out="the finds"
mv out console
same "$(column problem found.csv | sed -n 1p)" "sum 1"
has console '^base: native '
has console '^new: onednn .*/faulty.so '
has console '^ +[0-9]+  unsupported on the base$'
fails=$(column repro found.csv | sed -n 1p)
passes=$(column reason found.csv | sed -n '1s/.*passes on the base: //p')
has <(echo "$fails") 'faulty.so.* --isa=sse41 --threads=3 '
has <(echo "$passes") ' --backend=native .*--isa=sse41 --threads=3 '
exits 1 bash -c "$fails"
exits 0 bash -c "$passes"
for file in console "the finds/sum-1.md"; do
    grep -qF -- "$fails" "$file" || die "$file lacks the new build's command"
    grep -qF -- "$passes" "$file" || die "$file lacks the base's command"
done
exits 1 bash -c "$(sed -n '/# fails on the new build$/s/^-- //p' "the finds/sum-1.lua")"
exits 0 bash -c "$(sed -n '/# passes on the base$/s/^-- //p' "the finds/sum-1.lua")"
exits 1 qbench --rerun=found.csv --mode=check

# Without --new, the new build is named as in any other command. A shared defect is only counted.
exits 0 fuzz --base="$faulty" --backend="$faulty" --driver=sum --problems=10
has out '^findings: 0$'
has out '^ +[0-9]+  wrong on the base too$'
same "$(wc -l <found.csv)" 1

# Shrinking stops where the base goes wrong. Its fault shows on f32, which is the simplest type.
exits 1 fuzz --backend="$copy" --driver=eltwise --problems=20
same "$(column problem found.csv | sed -n 1p)" "eltwise 1"
QBENCH_FAULT="ulps dst 1000" exits 1 fuzz --base="$faulty" --new="$copy" --driver=eltwise --problems=20
has <(column problem found.csv | sed -n 1p) '^eltwise --dt=[su][0-9]+ [1-4]$'

# A fault that comes and goes is no regression: not if the new build fails only at times, nor if the
# base passes only most of the time.
FLAKY_PERIOD=3 exits 0 fuzz --base=native --new="$flaky" --driver=sum --problems=40
has out '^ +[0-9]+  did not always fail in a new process$'
rm kernels
QBENCH_FAULT=error FLAKY_PERIOD=20 exits 0 fuzz --base="$flaky" --new="$faulty" --driver=sum --problems=6
has out '^ +[0-9]+  wrong on the base too$'

# A shipped known issue hides no regression, not even on extreme inputs. The user's own does.
unset QBENCH_FAULT
wraps=(--driver=eltwise --problems=1500)
exits 0 fuzz "${wraps[@]}"
has out ' eltwise-s32-wraps$'
exits 1 fuzz "${wraps[@]}" --base=native
has <(column problem found.csv) '^eltwise --dt=s32 '
version=$(column library found.csv | sed -n 1p)
known() {
    echo "known { id = 'mine', versions = '$version', driver = '$1', reason = 'mine',
        problem = function(p) return p.dt == 's32' end }" >mine.lua
}
known sum
exits 1 fuzz "${wraps[@]}" --base=native --known-issues=mine.lua
known eltwise
exits 0 fuzz "${wraps[@]}" --base=native --known-issues=mine.lua
has out '^ +[0-9]+  mine$'

# Both sides run on the ISAs that they share, or without a cap if they share none.
WRAPPER_FAULT=refuses-sse41 isa=all exits 0 fuzz --base="$wrapper" --driver=sum --problems=5
has err 'leaves out sse41: the base lacks it'
isa=all exits 0 fuzz --base="$build/tests/mock.so" --driver=sum --problems=5
WRAPPER_FAULT=refuses-sse41 exits 2 fuzz --base="$wrapper"
has err '^qbench: --base: .*sse41'

# Nothing is shown if the new build never passes and the base never runs.
exits 3 fuzz --base=native --new="$copy" --driver=softmax --problems=5

exits 2 fuzz --base=9.9.9
has err '^qbench: --base: oneDNN 9.9.9 is not installed'
isa=all exits 2 fuzz --base=mine.lua
has err '^qbench: --base: .*mine.lua'
exits 2 fuzz --base=native --new=no/such/prefix
has err '^qbench: --new: no/such/prefix: no such file'
exits 2 fuzz --new=native
has err 'new needs --base'
exits 2 fuzz --base=onednn --new=native --backend=native
has err 'named twice'
exits 2 fuzz --base="$version" --new="$version" --onednn="$wrapper"
has err 'named twice'
