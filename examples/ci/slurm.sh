#!/usr/bin/env bash
# Checks a set as a Slurm array of 16 shards, and merges their reports when all have ended.
set -euo pipefail

# A new folder, so that no report of an earlier night can stand in for a task that never started.
SHARDS=$(mktemp -d "$PWD/shards-XXXXXX")
export SHARDS

# shellcheck disable=SC2016  # each task expands its own number
array=$(sbatch --parsable --array=1-16 --cpus-per-task=4 --wrap 'qbench --batch=inputs/ci.lua \
    --mode=check --shard="$SLURM_ARRAY_TASK_ID/16" --csv="$SHARDS/$SLURM_ARRAY_TASK_ID.csv"')
# shellcheck disable=SC2016
sbatch --wait --dependency="afterany:${array%%;*}" --wrap 'qbench merge "$SHARDS"/*.csv --csv=all.csv'
