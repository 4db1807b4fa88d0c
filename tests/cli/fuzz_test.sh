#!/bin/bash
# The fuzz command: planted faults are found, shrunk, grouped and written up.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

fuzz() { qbench fuzz --backend="$build/tests/faulty.so" --threads="${threads:-1}" "$@"; }

# A correct backend raises no alarm, and leaves no folder.
exits 0 fuzz --problems=400 --csv=clean.csv
has out '^findings: 0$'
has out 'seed 1: 400 problems'
has out ' inner-product ref:any$'
same "$(wc -l <clean.csv)" 1
same "$(find reports -mindepth 1)" ""

# shrinks FAULT DRIVER REGEX: the first finding's problem fits REGEX. Its Lua file and its repro
# fail with the fault, and the repro passes without.
shrinks() {
    export QBENCH_FAULT=$1
    rm -rf "the finds"
    exits 1 fuzz --driver="$2" --problems=150 --out="the finds" --csv=found.csv
    column problem found.csv | sed -n 1p >first
    has first "^$3\$"
    exits 1 bash -c "$(sed -n 's/^-- //p' "the finds/$2-1.lua")"
    exits 1 bash -c "$(column repro found.csv | sed -n 1p)"
    QBENCH_FAULT=none exits 0 bash -c "$(column repro found.csv | sed -n 1p)"
}

shrinks "no_offset src" eltwise "eltwise --views=2@1 1"
# A post-op such as relu changes only some values, so it may take a few elements to miss it.
shrinks "skip_post_op 2" inner-product "inner-product --attr-post-ops=[^+]+\+[^+]+\+[^+ ]+ mb[1-4]ic1oc[1-4]"
shrinks "drop_last src 40" quantize "quantize 41"
has "the finds/quantize-1.md" '^    +dst\[40\]: got 0, right '
has "the finds/quantize-1.md" '^    library +onednn [0-9.]+$'
exits 0 qbench report found.csv --html=found.html

# The same seed gives the same findings, and a folder of findings is never overwritten.
mv found.csv first.csv
exits 2 fuzz --problems=1 --out="the finds"
has err 'the finds is not empty'
exits 1 fuzz --driver=quantize --problems=150 --csv=found.csv
same "$(column problem found.csv)" "$(column problem first.csv)"

# The K of both factors shrinks as one, and so do a depthwise convolution's groups and channels.
QBENCH_FAULT="stops_early weights 2" exits 1 fuzz --driver=matmul --problems=20 --csv=found.csv
has <(column problem found.csv) ' 1x2:2x1$'
QBENCH_FAULT="stops_early weights 4" exits 1 fuzz --driver=conv --problems=150 --csv=found.csv
has <(column problem found.csv) ' g2mb1ic2oc2iw1kw1$'

# Failures of one cause make one finding, whose thread count is shrunk too.
QBENCH_FAULT=crash threads=1,3 exits 1 fuzz --driver=sum --problems=20 --csv=found.csv
same "$(column problem found.csv) $(column status found.csv) $(column threads found.csv)" "sum 1 crash 1"
has out '^ +[12][0-9]  sum-1$'

QBENCH_FAULT=hang exits 1 fuzz --driver=sum --problems=4 --timeout=0.05 --csv=found.csv
same "$(column status found.csv)" timeout
exits 0 qbench fuzz --help
same "$(grep -A1 -e '--timeout=' out | grep -o 'default: [0-9]*')" "default: 10"

# An interrupt keeps what was found.
QBENCH_FAULT=error qbench fuzz --backend="$build/tests/faulty.so" --seconds=250 --out=kept >out 2>err &
until [[ -f kept/sum-1.md ]] || ! kill -0 $!; do sleep 0.05; done
kill -TERM $!
code=0
wait $! || code=$?
same $code 143
has out '^stopped early; seed 1'
has kept/sum-1.md 'a planted error'

# A report has the library's own line and benchdnn's. This defect is in every release of oneDNN.
# What a seed draws depends on the ISAs, so the cap is one that every CPU has.
unset QBENCH_FAULT
real() { qbench fuzz --strict --isa=sse41 --threads=1 --problems=1500 "$@"; }
exits 1 real --driver=eltwise --out=real
cat real/*.md >all.md
has all.md 'dnn_verbose,.*,eltwise,'
has all.md 'benchdnn .*--eltwise --dt=s32 '

# So is this one. The crash is blamed on the problem that caused it, and the run goes on. The two
# views are the smallest that show it on simple:any and on ref:any.
exits 1 real --driver=sum --timeout=2 --out=crashes --csv=found.csv
has out 'seed 1: 1500 problems'
has found.csv ' --views=(2@1 1|2x2@1x0 1x1),crash,.*while executing: an access . bytes past the end of dst'

exits 2 fuzz --seconds=0
has err 'seconds: give more than 0'
exits 2 fuzz --driver=eltwize
has err "eltwise"
exits 2 fuzz 8x8
exits 2 fuzz --problems=1 --csv=no/such/folder.csv
