#!/bin/bash
# The library that is tested is the one that was asked for, and nothing else changes the test.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

wrapper=$build/tests/libdnnl-wrapper.so
[[ -f $wrapper ]] || skip "it needs oneDNN 3.x"
check=(qbench --mode=check --csv=run.csv)
wrapped=("${check[@]}" --onednn="$wrapper")

# The summary and the report name the file and its contents.
exits 0 "${wrapped[@]}" --driver=sum 8
same "$(distinct library_path)" "$wrapper"
hash=$(distinct library_hash)
has out "from $wrapper \(hash $hash\)"
mkdir -p prefix/lib
{ cat "$wrapper" && echo; } >prefix/lib/libdnnl.so.3.1
exits 0 "${check[@]}" --onednn=prefix --driver=sum 8
[[ $(distinct library_hash) != "$hash" ]] || die "other contents have the same hash"
cp "$wrapper" prefix/lib/libdnnl.so.3.2
exits 2 "${check[@]}" --onednn=prefix --driver=sum 8
has err 'libdnnl.so.3.1.*libdnnl.so.3.2'

# ASan wants to be the first library of a process.
if ! is_sanitized; then
    LD_PRELOAD=$wrapper exits 2 "${check[@]}" --driver=sum 8
    has err "$wrapper"
fi

# A rerun is on the library, the ISA and the threads that failed.
export WRAPPER_FAULT=wrong-alpha
exits 1 "${wrapped[@]}" --isa=sse41 --threads=3 --driver=eltwise --alg=relu --alpha=0.5 64
mv run.csv failed.csv
exits 1 qbench --rerun=failed.csv --csv=run.csv
same "$(distinct library_path) $(distinct isa) $(distinct threads)" "$wrapper sse41 3"
exits 0 "${check[@]}" --rerun=failed.csv --onednn=/usr

# --isa=all skips an ISA that the library refuses. Naming that ISA is an error.
export WRAPPER_FAULT=refuses-sse41
exits 0 "${wrapped[@]}" --isa=all --driver=sum 8
[[ $(distinct isa) != *sse41* ]] || die "sse41 ran"
exits 2 "${wrapped[@]}" --isa=sse41 --driver=sum 8

# A cache whose key lacks an attribute is caught in each mode, and the repro has both problems.
export WRAPPER_FAULT=key-lacks-alpha
for mode in check both; do
    for spelling in DNNL ONEDNN; do
        exits 1 env ${spelling}_PRIMITIVE_CACHE_CAPACITY=0 qbench --onednn="$wrapper" --mode=$mode \
            --threads=1 --csv=run.csv --driver=eltwise --alg=relu --alpha=0.5,0.25 64
        same "$(column status run.csv | xargs)" "pass fail"
    done
    repro=$(column repro run.csv | tail -n 1)
    [[ $repro == *alpha=0.5\ *alpha=0.25\ * ]] || die "the repro lacks a problem: $repro"
    exits 1 bash -c "$repro"
done
unset WRAPPER_FAULT

# The entries with a version in "extra" apply to that one alone, besides those of its stand-in.
WRAPPER_VERSION=3.7.2 exits 0 qbench known --onednn="$wrapper"
has out 'judged as 3.11.1' && has out '^reorder-copy-ignores-strides ' && has out '^eltwise-s32-wraps '
WRAPPER_VERSION=3.8.0 exits 0 qbench known --onednn="$wrapper"
has out '^eltwise-s32-wraps ' && lacks out '^reorder-copy-ignores-strides '

# Variables that would change the test are ignored, and the user is told.
exits 0 "${check[@]}" --isa=all --driver=sum 8
isas=$(distinct isa)
ONEDNN_MAX_CPU_ISA=SSE41 exits 0 "${check[@]}" --isa=all --driver=sum 8
same "$(distinct isa)" "$isas"
has err 'ignoring ONEDNN_MAX_CPU_ISA=SSE41'
for variable in ONEDNN_DEFAULT_FPMATH_MODE=BF16 OMP_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=0; do
    exits 0 env $variable "${check[@]}" --threads=4 --driver=ip --dir=FWD_B,BWD_W mb64ic2048oc64
    has err "ignoring $variable"
done
ONEDNN_VERBOSE=1 exits 0 qbench --threads=1 --csv=- --driver=sum 8
lacks out '_verbose,'
lacks err '_verbose,'

# Those that are honoured show in the summary, the report and the repro.
ONEDNN_MAX_CPU_ISA=SSE41 exits 0 "${check[@]}" --driver=sum 8
same "$(distinct isa)" sse41
has out 'with .*ONEDNN_MAX_CPU_ISA=SSE41'
has <(distinct environment) 'ONEDNN_MAX_CPU_ISA=SSE41'
has <(distinct repro) 'ONEDNN_MAX_CPU_ISA=SSE41 .*qbench '
ONEDNN_VERBOSE=1 exits 0 qbench --mode=check --csv=- --driver=sum 8
same "$(wc -l <out)" 2
has err '_verbose,'
