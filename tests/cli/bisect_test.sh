#!/bin/bash
# examples/bisect.sh under `git bisect run`, on a repository that holds the example backend.
# shellcheck source-path=SCRIPTDIR disable=SC2016
source "$(dirname "$0")/lib.sh"
command -v git >/dev/null || skip "git is not installed"

bisect=$root/examples/bisect.sh
# maps SOUGHT CODE WANTED [VERDICT]: what the script makes of one of qbench's exit codes.
maps() {
    exits "$3" "$bisect" "$1" true sh -c 'echo "id,$1,1" >"${2#--csv=}"; exit "$0"' "$2" "${4-same}"
}
for pair in 0:0 1:1 2:255 3:125 4:0 5:125 130:255; do maps wrong "${pair%:*}" "${pair#*:}"; done
for pair in 0:0 1:125 2:255 3:125 4:1 5:125 130:255; do maps slower "${pair%:*}" "${pair#*:}"; done
maps slower 0 125 inconclusive
exits 255 "$bisect" slow true qbench
exits 255 "$bisect" wrong true qbench --no-such-option

# A hook that runs the tests would otherwise point git at the project's own repository.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init -q .
git config user.name test
git config user.email test@example.com
commit() {
    sed -i "$2" relu.c
    git add relu.c
    git commit -q -m "$1"
    git tag "$1"
}
cp "$root/tests/backends/example/relu.c" .
make="cc -shared -fPIC -I'$root/include' relu.c -o relu.so"
commit first ''
sh -c "$make" && mv relu.so good.so
commit broken '1i #error'
commit mended '1d'
commit slow 's/^    for (int64_t i/    for (int again = 0; again < 200; again++)\n&/'
commit harmless '1i /* A comment. */'
commit wrong 's/src\[i\] > 0/src[i] > 1/'
commit last '1d'

# finds COMMIT ARGUMENT...: the search over all commits ends at that one.
finds() {
    git bisect start last first >/dev/null
    exits 0 git bisect run "$bisect" "${@:2}"
    same "$(git log -1 --format=%s refs/bisect/bad)" "$1"
    has out 'is the first .?bad.? commit'
    git bisect reset >/dev/null 2>&1
}
relu=(--driver=eltwise --alg=relu --threads=1 256)
finds wrong wrong "$make" qbench --backend=./relu.so --mode=check "${relu[@]}"
# The threshold is far from both 1 and 200 times, and the budget is ample, so load cannot matter.
finds slow slower "$make" qbench ab --base=./good.so --new=./relu.so --threshold=900 --budget=250 \
    "${relu[@]}"
git checkout -q broken
exits 125 "$bisect" wrong "$make" qbench --backend=./relu.so --mode=check "${relu[@]}"
