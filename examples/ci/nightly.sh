#!/usr/bin/env bash
# Times tonight's build against a yardstick, keeps the report, and fails once for each new slowdown.
#
#     nightly.sh FOLDER --onednn=PREFIX --yardstick=3.12.1 --batch=inputs/perf.lua [OPTION...]
#
# FOLDER must last from night to night. The first three nights exit 5, since a step needs four runs.
set -euo pipefail
folder=$1
shift
mkdir -p "$folder"

qbench "$@" --csv="$folder/$(date -u +%Y%m%dT%H%M%S.%N).csv"
# A step of 5% measures a little less half of the time, so the threshold is below that.
qbench history "$folder"/*.csv --threshold=3 --fail-on-step --html="$folder/history.html"
