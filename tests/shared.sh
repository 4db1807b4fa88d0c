#!/usr/bin/env bash
# Checks on files that are not part of the project: oneDNN's batch files, logs of real runs, and
# what users stored with earlier releases.
# usage: tests/shared.sh BUILD SHARED
shared=$(realpath "$2")
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/cli/lib.sh"
# shellcheck source=tests/cli/excuses.sh
source "$root/tests/cli/excuses.sh"

checked=0
while read -r driver file cases; do
    exits 0 qbench --driver="$driver" --batch="$shared/benchdnn-inputs/$file" --mode=list
    same "$file: $(wc -l <out)" "$file: $cases"
    mv out listed
    exits 0 qbench import --driver="$driver" "$shared/benchdnn-inputs/$file"
    mv out imported.lua
    exits 0 qbench --batch=imported.lua --mode=list
    cmp out listed
    checked=$((checked + 1))
done < <(tail -qn +2 "$shared"/benchdnn-inputs/counts{,-more}.tsv)
((checked > 0)) || die "counts.tsv lists no files"

mapfile -t libraries < <(known_releases)
for library in "${libraries[@]}"; do
    for driver in sum eltwise reorder; do
        excuses_no_sound_row --onednn="$library" --driver=$driver \
            --batch="$shared/benchdnn-inputs/$driver/test_${driver}_ci"
    done
done

for log in "$shared"/verbose-logs/*.log; do
    exits 0 qbench import "$log"
    lacks err 'could not be read'
    mv out logged.lua
    # Some have types that this CPU may lack.
    exits 0 qbench --batch=logged.lua --mode=check --allow=unsupported --csv=logged.csv
done

# Each call in a real model, but those of RNNs and microkernels, becomes a problem that qbench can
# honour.
for log in "$shared"/model-logs/*.log; do
    calls=$(grep ',exec,cpu,' "$log" | grep -Evc ',ukernel,exec,|,exec,cpu,rnn,')
    exits 0 qbench import "$log"
    lacks err 'could not be read'
    lacks out unhonoured
    same "$log: $(sed -En 's/.*calls = ([0-9]+).*/\1/p' out | awk '{ n += $1 } END { print n }')" \
        "$log: $calls"
done

# On a CPU without bf16, the same problems run in f32.
narrow=bf16
qbench --driver=matmul --dt=bf16 1x1:1x1 --mode=check --csv=logged.csv >out || narrow=f32
for model in pytorch-{resnet50-int8,llama-bf16,resnet18train-f32} tensorflow-encoder-f32; do
    sed "s/bf16/$narrow/g" "$shared/model-logs/$model.log" | exits 0 qbench import
    mv out logged.lua
    exits 0 qbench --batch=logged.lua --mode=check --allow=unsupported --csv=logged.csv
    same "$(paste <(column status logged.csv) <(column problem logged.csv) |
        sed -En 's/\t(convolution|matmul) .*//p' | sort -u)" pass
done

for old in "$shared"/released/*/; do
    for file in "$old"/*.csv; do exits 0 qbench report "$file" --html=page.html; done
    exits 0 qbench compare "$old/run.csv" "$old/run.csv" --csv=compared.csv
    same "$(column new_us compared.csv)" "$(column time_us "$old/run.csv")"
    exits 0 qbench history "$old/run.csv" "$old/run.csv"
    exits 0 qbench merge "$old"/shard?.csv --csv=merged.csv
    same "$(column id merged.csv | sort)" "$(column id "$old/run.csv" | sort)"
    exits 0 qbench --batch="$old/set.lua" --mode=check --baseline="$old/run.csv" --csv=today.csv
    same "$(column id today.csv)" "$(column id "$old/run.csv")"
    exits 0 qbench --batch="$old/wraps.lua" --known-issues="$old/known.lua" --mode=check --csv=today.csv
    has <(column reason today.csv) '^my-'
    for set in ci mxnet perf regressions; do
        qbench --batch="$root/inputs/$set.lua" --mode=check --skip-impl=: --backend=native \
            --allow=unsupported --csv=$set.csv >out || [[ $? == 3 ]]
        column id $set.csv
    done >ids
    same "$(grep -Fvxf ids "$old/ids.txt" || true)" ""
done
echo "$checked batch files list the expected cases, known issues hide no planted fault," \
    "the logs pass, and released files open"
