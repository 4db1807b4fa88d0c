#!/usr/bin/env bash
# Signals to qbench and its worker, and libraries or problems that cannot be used.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

mock=(qbench --backend="$build/tests/mock.so" --driver=eltwise --alg=square --mode=check)

eventually() {
    for _ in {1..1500}; do
        "$@" && return
        sleep 0.02
    done
    die "never true: $*"
}
is_gone() { [[ $(ps -o state= -p "$1" || true) != [RSDT]* ]]; }
has_two_rows() { [[ $(cat "$1"* 2>/dev/null | grep -c ',pass,') == 2 ]]; }

# interrupt SIGNAL supervisor|worker EXIT_CODE REPORT: sends the signal to that process while
# the third of four problems hangs.
interrupt() {
    rm -f hung
    "${mock[@]}" --csv="$4" 1 2 17 3 >out 2>err &
    local supervisor=$! worker code=0
    eventually test -s hung
    eventually has_two_rows "$4"
    worker=$(cat hung)
    kill "-$1" "${!2}"
    wait $supervisor 2>/dev/null || code=$?
    same $code "$3"
    eventually is_gone "$worker"
}

interrupt INT supervisor 130 int.csv
same "$(joined status int.csv)" "pass pass"
interrupt TERM supervisor 143 term.csv
same "$(joined status term.csv)" "pass pass"
interrupt KILL supervisor 137 kill.csv
same "$(joined status kill.csv)" "pass pass"
interrupt KILL worker 1 worker.csv
same "$(joined status worker.csv)" "pass pass crash pass"
has worker.csv 'Killed \(signal 9\) while executing'

# An earlier report outlives a run that does not finish.
for signal in TERM:143 KILL:137; do
    exits 3 "${mock[@]}" --csv="earlier${signal%:*}.csv" 31
    cp "earlier${signal%:*}.csv" copy
    interrupt "${signal%:*}" supervisor "${signal#*:}" "earlier${signal%:*}.csv"
    cmp "earlier${signal%:*}.csv" copy
done

# Too large a problem is refused by name, before any other runs.
exits 2 "${mock[@]}" --csv=none.csv 64 --name=vast 1000000x1000000x100
has err 'vast: eltwise .*1000000x1000000x100 needs [0-9]+ MiB of memory'
[[ ! -e none.csv ]] || die "it ran"
# ASan reserves more address space than any limit allows.
if ! is_sanitized; then
    exits 2 bash -c 'ulimit -v 1000000; exec "$@"' - "${mock[@]}" 200000000
    has err '200000000 needs 2[0-9]{3} MiB of memory, and 977 MiB are at hand'
fi

# library MAJOR CPU_RUNTIME [CODE]: builds a libdnnl.so that has only dnnl_version().
library() {
    echo "struct { int major, minor, patch; char *hash; unsigned runtime; } v = {$1, 7, 1, 0, $2};
          void *dnnl_version(void) { return &v; } ${3:-}" | cc -shared -fPIC -x c - -o libdnnl.so
}
library 4 2
exits 2 qbench --onednn=libdnnl.so --driver=sum 8
has err 'is oneDNN 4.7.1, and this qbench knows 2.3 to 3.x; choose'
library 2 8
exits 2 qbench --onednn=. --driver=sum 8
has err 'a thread-pool build of 2.x'
library 3 8 'int _ZNSt3__14coutE;'
exits 2 qbench --onednn=. --driver=sum 8
has err 'a thread-pool build on libc'
library 3 4
exits 2 qbench --onednn=. --driver=sum 8
has err 'TBB build of oneDNN (needs|does not use)'
library 3 512
exits 2 qbench --onednn=. --driver=sum 8
has err 'threading runtime that qbench cannot drive; use a build made with -DDNNL_CPU_RUNTIME=OMP'
exits 2 qbench --onednn=9.9.9 --driver=sum 8
has err 'scripts/get-onednn 9.9.9'
exits 2 qbench --onednn=/nowhere --driver=sum 8
has err 'no such file or folder; give an install prefix'
exits 2 qbench --onednn=copy --driver=sum 8
has err 'give --onednn an install prefix'
