# What the calibrate scripts share: a scratch folder, and a load to measure beside.
# shellcheck shell=bash

scratch=$(mktemp -d)
loads=()
stop_load() {
    ((${#loads[@]} == 0)) || kill "${loads[@]}"
    loads=()
}
trap 'stop_load; rm -rf "$scratch"' EXIT

# For each CPU, a process that computes for a random part of a second and then rests for a shorter
# one. The load comes and goes, as that of a neighbouring job does.
start_load() {
    for _ in $(seq "$(nproc)"); do
        while :; do
            until=$((${EPOCHREALTIME/[.,]/} + RANDOM * 30))
            while ((${EPOCHREALTIME/[.,]/} < until)); do :; done
            sleep "0.$((RANDOM % 4))$((RANDOM % 10))"
        done &
        loads+=($!)
    done
}
