# Stored reports with chosen figures, for the tests of the commands that read them.
# shellcheck shell=bash

# stored ROWS [EDIT]: a report in which problem i takes 10.5 i us. EDIT is Miller code for each row.
stored() {
    # shellcheck disable=SC2016
    mlr --ocsv seqgen -f i --start 1 --stop "$1" 'then' put -s rows="$1" '
        i = $i;
        $* = {"schema": 1, "id": "sum-" . i, "driver": "sum", "name": "", "problem": "sum " . i . "x8",
              "status": "pass", "reason": "", "impl": "jit", "max_ulp": 1, "time_us": 10.5 * i,
              "spread_pct": 1.5, "gbps": 2.5, "bytes": 96 * i, "calls": "", "backend": "onednn",
              "library": "3.12.1", "isa": "avx2", "threads": 2, "cpu": "Zen",
              "date": "2025-01-01T00:00:00Z", "label": "", "row": i . " of " . @rows};'"${2-}"
}
