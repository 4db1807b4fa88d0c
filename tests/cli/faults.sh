# Planting faults, for the tests that show that a set catches them. Source it after lib.sh.
# tests/backends/faulty/backend.c says how a fault is written.
# shellcheck shell=bash

check_faulty() {
    qbench --backend="${build:?}/tests/faulty.so" --mode=check --threads=1 --csv=run.csv "$@"
}

# fails_with SET FAULT [MATCH [STATUS REASON]]: of the problems of inputs/SET.lua that fit MATCH,
# one goes wrong with the fault. By default it must fail by wrong elements. The variable `option`
# may hold one more flag.
fails_with() {
    echo "$*"
    QBENCH_FAULT=$2 exits 1 check_faulty --batch="${root:?}/inputs/$1.lua" --match="${3-}" \
        --fail-fast ${option:+"$option"}
    has run.csv ",${4:-fail},\"?[^,]*${5:-elements of [a-z_0-9]+ are wrong}"
}

# caught, with the same arguments: also shows that the problem is right without the fault.
caught() {
    fails_with "$@"
    mv run.csv caught.csv
    QBENCH_FAULT=none exits 0 check_faulty --batch="$root/inputs/$1.lua" --rerun=caught.csv --timeout=60
}
