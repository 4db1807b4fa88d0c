# For a fork of oneDNN that has qbench as the submodule qbench/. It fails a pull request that gets a
# problem wrong which its base gets right.
name: qbench fuzz
on: pull_request

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git g++ cmake make
      - uses: actions/checkout@v4
        with: { path: base, ref: "${{ github.event.pull_request.base.sha }}" }
      - uses: actions/checkout@v4
        with: { path: new, submodules: true }
      - run: |
          for side in base new; do
            cmake -S $side -B $side/build -DCMAKE_INSTALL_PREFIX="$PWD/$side/prefix" \
              -DONEDNN_BUILD_TESTS=OFF -DONEDNN_BUILD_EXAMPLES=OFF -DONEDNN_BUILD_GRAPH=OFF
            cmake --build $side/build -j "$(nproc)" --target install
          done
      # qbench is built with the base's headers.
      - run: >-
          CMAKE_PREFIX_PATH="$PWD/base/prefix" new/qbench/scripts/run fuzz
          --base=base/prefix --new=new/prefix --seconds=300 --seed="$GITHUB_RUN_NUMBER" --out=findings
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with: { name: findings, path: findings }
