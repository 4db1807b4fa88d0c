#!/bin/bash
# A thread-pool build of oneDNN runs on the worker's threads, and only when it is asked for.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

exits 0 qbench --version
version=$(sed -n 's/^oneDNN \(.*-threadpool\): .*/\1/p' out | head -n 1)
[[ -n $version ]] || skip "it needs a build such as scripts/get-onednn 3.13.4-threadpool fetches"
lacks out 'threadpool: .*\(default\)'
check=(qbench --onednn="$version" --mode=check --strict --csv=run.csv)

cat >parallel.lua <<'LUA'
eltwise { dims = "64x4099", stress = true }
convolution { dims = "mb4ic16oc16ih9kh3", dir = each { "FWD_B", "BWD_W" }, num_threads = each { 1, 5 } }
matmul { dims = "256x300:300x256", api = "gemm", dt = each { "f32", "u8:s8:s32", "s8:s8:s32" } }
LUA
exits 0 "${check[@]}" --threads=3 --batch=parallel.lua
same "$(distinct status) $(distinct runtime)" "pass threadpool"

# The library plans for the run's threads, and not for the machine's.
ONEDNN_VERBOSE=1 exits 0 "${check[@]}" --threads=7 --driver=sum 8
has out 'runtime:threadpool,nthr:7$'

exits 0 qbench ab --base=onednn --new="$version" --mode=check --driver=sum 64
exits 0 qbench --mode=check --csv=run.csv --driver=sum 64
same "$(distinct runtime)" OpenMP

# The library hands its work to the pool: a spy on libgomp sees the backend start a team.
grep -q GOMP_parallel "$build/backend-onednn3.so" && ! is_sanitized || exit 0
cc -shared -fPIC -D_GNU_SOURCE -x c - -o spy.so <<'C'
#include <dlfcn.h>
#include <stdio.h>
void GOMP_parallel(void *body, void *data, unsigned threads, unsigned flags) {
    Dl_info info;
    dladdr(body, &info);
    printf("team in %s\n", info.dli_fname);
    ((__typeof__(&GOMP_parallel))dlsym(RTLD_NEXT, "GOMP_parallel"))(body, data, threads, flags);
}
C
for kind in --dt=f32 '--api=gemm --dt='{f32,u8:s8:s32,s8:s8:s32}; do
    read -ra flags <<<"$kind"
    LD_PRELOAD=$PWD/spy.so exits 0 "${check[@]}" --threads=2 --driver=matmul "${flags[@]}" \
        256x300:300x256
    has out 'team in .*backend-onednn3.so'
done
