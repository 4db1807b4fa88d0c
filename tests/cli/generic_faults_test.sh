#!/bin/bash
# Every driver's set catches the faults that any kernel can have. A new driver needs no line here.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/faults.sh
source "$root/tests/cli/faults.sh"

for table in "$root"/drivers/*/driver.c; do
    driver=$(basename "$(dirname "$table")")
    for fault in 'narrow 7' 'drop_last 0' 'repeat 16' 'ulps 1000' 'swap_pairs 0' 'skip_tail 16' \
        add_to_old; do
        caught "$driver" "$fault"
    done
    caught "$driver" read_past '' crash '(outside|past)'
    caught "$driver" change_input '' crash 'a write to the input'
    caught "$driver" write_past '' '(fail|crash)' '(outside|past)'
    caught "$driver" write_before '' '(fail|crash)' '(outside|before)'
    caught "$driver" error '' fail 'a planted error'
    caught "$driver" crash '' crash 'signal 11'
    option=--timeout=0.3 caught "$driver" hang '' timeout .
done
