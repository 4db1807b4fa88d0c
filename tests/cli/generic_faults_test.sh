#!/bin/bash
# Every driver's set catches the faults that any kernel can have. A new driver needs no line here.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/faults.sh
source "$root/tests/cli/faults.sh"

mapfile -t drivers < <(qbench --help | sed -En '/^Drivers/,/^$/s/^  (\S+) .*/\1/p' | tr - _)
((${#drivers[@]} > 0)) || die "--help lists no drivers"
turn=0

# all_catch FAULT [STATUS REASON]. A sanitized build is ten times slower, and looks for errors in
# the harness, so there the drivers take turns.
all_catch() {
    local driver chosen=("${drivers[@]}")
    ! is_sanitized || chosen=("${drivers[turn++ % ${#drivers[@]}]}")
    for driver in "${chosen[@]}"; do
        fails_with "$driver" "$1" '' "${@:2}"
        mkdir -p "caught/$driver"
        mv run.csv "caught/$driver/$1.csv"
    done
}

all_catch 'narrow 7'
all_catch 'drop_last 0'
all_catch 'repeat 16'
all_catch 'ulps 1000'
all_catch 'swap_pairs 0'
all_catch 'skip_tail 16'
all_catch add_to_old
all_catch read_past crash '(outside|past)'
all_catch change_input crash 'a write to the input'
all_catch write_past '(fail|crash)' '(outside|past)'
all_catch write_before '(fail|crash)' '(outside|before)'
all_catch error fail 'a planted error'
all_catch crash crash 'signal 11'
option=--timeout=0.3 all_catch hang timeout .

# The faults were the cause. Reports can be joined once their rows have no numbers.
for folder in caught/*; do
    mlr --csv --infer-none cut -x -f row "$folder"/*.csv >caught.csv
    right_without_fault "${folder#*/}" caught.csv
done
