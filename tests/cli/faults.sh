# Planting faults, for the tests that show that a set catches them. Source it after lib.sh.
# tests/backends/faulty/backend.c says how a fault is written.
# shellcheck shell=bash

check_faulty() {
    qbench --backend="${build:?}/tests/faulty.so" --mode=check --threads=1 --csv=run.csv "$@"
}

# fails_with SET FAULT [MATCH [STATUS REASON]]: of the problems of inputs/SET.lua that fit MATCH,
# one goes wrong with the fault. By default it must fail by wrong elements. The variable `option`
# may hold one more flag. A second worker would only run ahead of the first failure.
fails_with() {
    echo "$*"
    QBENCH_FAULT=$2 exits 1 check_faulty --batch="${root:?}/inputs/$1.lua" --match="${3-}" \
        --fail-fast --jobs=1 ${option:+"$option"}
    has run.csv ",${4:-fail},\"?[^,]*${5:-elements of [a-z_0-9]+ are wrong}"
}

# right_without_fault SET REPORT: the problems that failed in the report pass with no fault.
right_without_fault() {
    QBENCH_FAULT=none exits 0 check_faulty --batch="$root/inputs/$1.lua" --rerun="$2" --timeout=60
}

# caught, with the arguments of fails_with: also shows that the problem is right without the fault.
caught() {
    fails_with "$@"
    mv run.csv caught.csv
    right_without_fault "$1" caught.csv
}
