#!/bin/bash
# A framework's own oneDNN cannot be loaded, and the user is told what to do instead.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

advice="log's header names the version.*scripts/get-onednn.*qbench ab --log=FILE"
problem=(--mode=check --driver=sum 8)
for file in torch/lib/libtorch_cpu.so tensorflow/libtensorflow_cc.so.2 \
    openvino/libs/libopenvino_intel_cpu_plugin.so; do
    rm -rf env
    packages=env/lib/python3.12/site-packages
    install -D /dev/null $packages/$file
    for choice in env $packages $packages/${file%%/*} $packages/$file; do
        exits 2 qbench --onednn="$choice" "${problem[@]}"
        has err "$file has a oneDNN of its own.*$advice"
    done
    exits 2 qbench ab --base=onednn --new=$packages/$file "${problem[@]}"
    has err "$advice"
done

# A separate library in the environment is tested only if its file is named.
ln -s "$(qbench --version | sed -n 's/^oneDNN [^ ]* \(.*\) (default)$/\1/p')" env/lib/libdnnl.so
exits 2 qbench --onednn=env "${problem[@]}"
has err "$file has a oneDNN of its own.* all the same, give .*libdnnl"
exits 0 qbench --onednn="$(sed 's/.*all the same, give //' err)" "${problem[@]}"
rm -r "$packages"
exits 0 qbench --onednn=env "${problem[@]}"
lacks err 'of its own'
