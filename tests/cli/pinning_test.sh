#!/bin/bash
# A timed worker's threads are as many as asked for, each on its own CPU, whatever their runtime.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

(($(nproc) > 1)) || skip "it needs two CPUs"
run=(qbench --mode=perf --csv=run.csv --timeout=20)
problem=(--driver=sum 8)

# is_pinned ARGUMENTS: two threads have one CPU each, and not the same.
is_pinned() {
    exits 0 "${run[@]}" --threads=2 "$@" "${problem[@]}"
    has <(column impl run.csv) '^[0-9]+ [0-9]+$'
    same "$(column impl run.csv | tr ' ' '\n' | sort -u | wc -l)" 2
}

# One of the two compilers has another OpenMP runtime than the worker.
for compiler in gcc clang; do
    if ! $compiler -fopenmp -shared -fPIC -D_GNU_SOURCE -I"$root/include" -o $compiler.so \
        "$root/tests/backends/threads/threads.c"; then
        echo "left out: $compiler with OpenMP"
        continue
    fi
    is_pinned --backend=$compiler.so
    same "$(distinct runtime)" ""
    # The check fails, as the backend computes nothing, but the kernel has its name.
    exits 1 qbench --backend=$compiler.so --mode=check --csv=run.csv --threads=2 --num-threads=3 \
        "${problem[@]}"
    same "$(column impl run.csv)" '* * *'
done

own=("${run[@]}" --threads=2 --backend="$build/tests/threads.so" "${problem[@]}")
THREADS_DEED=moves-in-open exits 2 "${own[@]}"
has err 'only 1 of 2 threads are on the CPUs that qbench pinned them to'
THREADS_DEED=moves-in-open exits 0 "${own[@]}" --pin=false
sides=(qbench ab --base="$build/tests/threads.so" --new="$build/tests/threads.so" --mode=perf --threads=2
    --budget=0.05 --allow=inconclusive --csv=ab.csv "${problem[@]}")
THREADS_DEED=moves-in-open exits 2 "${sides[@]}"
THREADS_DEED=moves-in-open exits 0 "${sides[@]}" --pin=false
THREADS_DEED=moves-in-execute exits 1 "${own[@]}"
has out 'only 1 of 2 threads'
same "$(column time_us run.csv)" ""
THREADS_DEED=starts-default exits 0 "${own[@]}"
has <(column impl run.csv) '^[0-9]+ [0-9]+ \*$'
THREADS_DEED=starts-inheriting exits 1 "${own[@]}"
has out '2 threads are confined to CPU'

if [[ -f $build/tests/libdnnl-tbb.so ]]; then
    # TBB does not always free its own state at exit. Only the slow unwinder can tell whose it is.
    echo leak:libtbb.so >>.leaks
    ASAN_OPTIONS+=:fast_unwind_on_malloc=0
    on_tbb=(--onednn="$build/tests/libdnnl-tbb.so" --backend="$build/tests/threads.so")
    is_pinned "${on_tbb[@]}"
    exits 0 "${run[@]}" "${on_tbb[@]}" --threads=1,5 --pin=false "${problem[@]}"
    same "$(column impl run.csv | paste -sd ,)" '*,* * * * *'
else
    echo "left out: TBB"
fi
