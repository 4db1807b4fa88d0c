#!/bin/bash
# Faults of state, scale and environment, which tests/wrapper/executions.c plants in oneDNN.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

wrapper=$build/tests/libdnnl-wrapper.so
[[ -f $wrapper ]] || skip "it needs oneDNN 3.x"
run=(qbench --csv=run.csv --onednn="$wrapper" --threads=2)
check=("${run[@]}" --mode=check)

# caught FAULT REASON ARGUMENT...
caught() {
    WRAPPER_FAULT=$1 exits 1 "${check[@]}" --fail-fast --jobs=1 "${@:3}"
    has <(column reason run.csv) "$2"
}

# Every problem gets these checks.
padded=(--driver=quantize --dtag=aBx8b --attr-scales=src:common:2 2x13x4x8)
exits 0 "${check[@]}" "${padded[@]}"
caught skips-padding 'other than zero in the padding of dst' "${padded[@]}"
caught stale-scales 'wrong on full-range data' "${padded[@]}"
for problem in "sum 8x32" "eltwise --alg=tanh 8x32" "quantize 8x32" "softmax 32x8" "ip mb32ic64oc4" \
    "matmul 32x64:64x4" {conv,deconv}" --stag=axb --dtag=axb mb32ic64oc8iw1kw1"; do
    read -ra words <<<"--driver=$problem"
    caught stale-object 'are wrong' "${words[@]}"
    caught stale-input 'with the inputs rewritten in place' "${words[@]}"
    caught from-3 'wrong on exact data, with' "${words[@]}"
    caught aligned-output 'the outputs misaligned' "${words[@]}"
    caught aligned-input 'the inputs misaligned' "${words[0]}" --stress=true "${words[@]:1}"
    [[ $problem == softmax* ]] || caught loses-nan 'got 0, right -?nan' "${words[@]}"
done
caught aligned-input 'the inputs misaligned' --driver=sum 64

# A reference implementation gets the third execution once for each kind of problem.
WRAPPER_FAULT=from-3 exits 1 "${check[@]}" --jobs=1 --driver=eltwise --dt=f32,s32 --impl=ref 2000 2001 2002
same "$(joined status)" "fail fail fail pass pass pass"
WRAPPER_FAULT=from-3 exits 1 "${check[@]}" --jobs=1 --driver=sum 2000 2001
same "$(joined status)" "fail fail"
caught loses-infinity 'got -?nan, right inf' --driver=eltwise --alg=exp 64

# The problem that changes the caller's state fails, and the next one starts from the usual state.
caught sets-rounding '^executing left the rounding mode changed$' --driver=sum 64
# LLVM's runtime gives its threads the caller's state at the start of each region.
if [[ $(ldd "$build/qbench-worker") == *libgomp* ]]; then
    caught sets-pool-rounding '^a call left the rounding mode changed on a thread' --driver=sum 64
fi
WRAPPER_FAULT=sets-rounding exits 1 "${check[@]}" --driver=sum --scales=0.3 64 65 66
same "$(distinct reason)" "executing left the rounding mode changed"
if [[ $(uname -m) == x86_64 ]]; then
    caught sets-flushing 'left flush-to-zero changed' --driver=sum 64
    caught clears-flushing 'left flush-to-zero changed' --driver=sum --stress=true 64
fi

# What was timed is judged, whether or not the run checks, and in place too.
exits 0 "${check[@]}" --driver=eltwise 64
for mode in both perf; do
    WRAPPER_FAULT=from-9 exits 1 "${run[@]}" --mode=$mode --driver=eltwise --inplace=false,true 64
    has <(column reason run.csv) 'wrong on ordinary data, in the timed calls'
    has <(column reason run.csv) 'wrong on ordinary data, after the timed calls'
    WRAPPER_FAULT=skips-from-9 exits 1 "${run[@]}" --mode=$mode --driver=eltwise 64
done
ab=(qbench ab --base=onednn --new="$wrapper" --csv=ab.csv)
WRAPPER_FAULT=from-9 exits 1 "${ab[@]}" --driver=eltwise 64
has out 'in the timed calls'
has <(column repro ab.csv) "qbench ab --base=onednn --new=$wrapper --threads"

# A result that is not judged is recorded, and a change in it is reported.
exits 0 qbench --mode=check --csv=base.csv --driver=quantize 64
same "$(column special_results base.csv)" "src=inf:inf src=-inf:-inf src=nan:nan src=snan:nan src=-0:-0"
exits 0 "${check[@]}" --baseline=base.csv --driver=quantize 64
lacks out 'Special values'
export WRAPPER_FAULT=loses-minus-zero
exits 0 "${check[@]}" --baseline=base.csv --driver=quantize 64
has out 'quantize: src=-0 gave -0 and now 0'
has out '^OK.*Special values give other results in 1'
exits 0 "${ab[@]}" --mode=check --driver=quantize 64
has <(column changes ab.csv) 'src=-0 gave -0 and now 0'
unset WRAPPER_FAULT

# A problem on more threads than the run has is checked, and not timed.
exits 0 "${run[@]}" --mode=perf --driver=sum --num-threads=1,3 64
same "$(joined status)" "timed pass"
exits 0 "${ab[@]}" --threads=2 --driver=sum --num-threads=3 64
same "$(joined verdict ab.csv)" untimed

# Each shipped set has problems for the checks that not every problem gets. A sanitized build looks
# for errors in the harness, so a sample is enough there.
sets=(sum inner_product convolution)
is_sanitized || sets+=(eltwise quantize softmax matmul deconvolution binary concat prelu pooling
    resampling reduction {layer,batch,group}_norm)
# Two of the checks come after the repeated executions, which take longest for the tiny problems on
# one thread.
on_all_threads='--match=--stress=true (?!--num-threads)'
for set in "${sets[@]}"; do
    batch=--batch=$root/inputs/$set.lua
    caught from-100 'in repeated executions' "$batch" --match=stress
    caught leaks-heap 'memory grows with each execution' "$batch" --match=stress
    is_sanitized || caught leaks-code 'memory grows with each creation' "$batch" "$on_all_threads"
    caught not-reentrant 'two threads execute the kernel at once' "$batch" "$on_all_threads"
    caught threads-3 'are wrong' "$batch" --match=threads
    caught threads-7 'are wrong' "$batch" --match=threads
    caught large 'are wrong' "$batch" --match='beyond 32 MiB'
done
