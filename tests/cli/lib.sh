# What every *_test.sh shares. A test takes the build folder, and runs in an empty folder.
# shellcheck shell=bash
set -euo pipefail

build=$(realpath "$1")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export build root PATH="$build:$PATH"
scratch=$(mktemp -d)
# A worker's exit code goes unseen, so what a sanitizer says of any process is collected here.
# Clang 14 misjudges the thread-local storage of a loaded library when that lies 16 bytes into a
# page, and its leak checker then crashes. The second option turns that tracking off. The third
# leaves a division by zero, which some known defects cause, to qbench.
export ASAN_OPTIONS=log_path=$scratch/.sanitizer:intercept_tls_get_addr=0:handle_sigfpe=0
# LLVM's OpenMP runtime leaks a buffer when a team grows.
echo leak:libomp.so >"$scratch/.leaks"
export LSAN_OPTIONS=suppressions=$scratch/.leaks:print_suppressions=0
finish() {
    local code=$?
    if grep -shE -A25 'ERROR: |runtime error|fatal error' "$scratch"/.sanitizer.*; then code=1; fi
    rm -rf "$scratch"
    exit $code
}
trap finish EXIT
cd "$scratch"

die() {
    echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
    tail -n 40 out err >&2 || true
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

is_sanitized() { grep -q __asan_init "$build/qbench"; }

# exits CODE COMMAND...: what the command prints is left in the files out and err.
exits() {
    local wanted=$1 got=0
    shift
    "$@" >out 2>err || got=$?
    [[ $got == "$wanted" ]] || die "exit code $got, not $wanted: $*"
}

# has FILE REGEX, lacks FILE REGEX: some line of the file fits, or none does.
has() { grep -Eq -- "$2" "$1" || die "$1 lacks /$2/"; }
lacks() { if [[ ! -f $1 ]] || grep -Eq -- "$2" "$1"; then die "$1 has /$2/"; fi; }

same() { [[ $1 == "$2" ]] || die "'$1' is not '$2'"; }

# column NAME FILE: a CSV column without its header, one line a row.
column() {
    # shellcheck disable=SC2016
    mlr --icsv --onidx --infer-none put -q -s name="$1" 'print gsub($[@name], "\n", " ")' "$2"
}

# joined NAME [FILE]: the column on one line. distinct NAME [FILE]: its different values, sorted.
joined() { column "$1" "${2:-run.csv}" | paste -sd ' '; }
distinct() { column "$1" "${2:-run.csv}" | sort -u | paste -sd ' '; }
