#!/usr/bin/env bash
# What qbench runs under ONEDNN_VERBOSE imports back to the same problems, on each library at hand.
# The problems use the values that the import assumes, where a log omits them.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

cat >common <<'X'
--sum --sdt=f32:f32,u8:s8:f32 --ddt=f32,s8 --stag=abx,axb --dtag=abx,aBx16b 2x17x3x5
--sum --stag=ab:ba --dtag=ba --attr-scratchpad=user 5x7
--eltwise --dir=FWD_D,FWD_I,BWD_D --tag=abx,axb,aBx8b --alg=gelu_erf,tanh_dst 2x17x3x5
  --tag=abx --alg=clip,linear --alpha=-0.5 --beta=2 3x40
  --alg=hardswish --alpha=0.16666667 --beta=0.5 3x40
  --alg=soft_relu --alpha=1,-1 --beta=0 3x40
--eltwise --dt=f32,s8 --attr-post-ops=mul:f32:per_oc,add:s8+max:f32:per_tensor:abx 3x40
--reorder --sdt=f32,s8 --ddt=f32,u8 --dtag=axb,aBx16b --attr-post-ops=,sum:0.5
  --attr-scales=,src:common:0.5,src:per_dim_1 2x17x3x5
--reorder --sdt=u8 --ddt=s8 --attr-zero-points=src:common:1+dst:common:1 4x9
--reorder --ddt=s8 --dtag=xba --oflag=s8s8_comp:1,zp_comp:1 16x16x3x3
--ip --stag=abx --wtag=abx --dtag=abx --dir=FWD_B,FWD_D,FWD_I,BWD_D,BWD_W,BWD_WB
  mb3ic5oc7 mb3ic5ih2iw3oc7
  --dir=FWD_I --dt=u8:s8:f32,s8:s8:u8 --attr-scales=,wei:per_oc,wei:common:0.5
  --attr-post-ops=,sum:0.5+relu:0.25+add:f32:per_oc mb3ic5oc7
--softmax --dir=FWD_D,BWD_D --alg=softmax,logsoftmax --axis=0,2 --stag=axb --dtag=axb 2x17x3
X
cat >only3 <<'X'
--sum 3x5
--eltwise --alg=hardsigmoid --alpha=0.25 --beta=0.5 --attr-deterministic=true 3x40
--reorder --ddt=u8 --attr-scales=dst:common:0.5,src:per_dim_0+dst:per_dim_0 4x9
--reorder --strides=12x1:1x6 4x9
--reorder --runtime-dim-mask=3 4x9
--ip --dir=FWD_B,BWD_D,BWD_WB --attr-fpmath=strict,bf16 mb3ic5oc7
--ip --dir=FWD_I --dt=u8:s8:u8 --bia-dt=f32 --attr-scales=src:common:0.5+wei:per_oc+dst:common:0.5
  --attr-post-ops=prelu:per_oc mb3ic5oc7
--softmax --dir=FWD_I --ddt=u8 --attr-scales=dst:common:0.5 --attr-post-ops=,add:f32:per_oc 3x40
X

# round_trip MAJOR_VERSION OPTION. Whether the results are right is for other tests to say.
round_trip() {
    local files=(--batch=common)
    (($1 < 3)) || files+=(--batch=only3)
    shift
    ONEDNN_VERBOSE=1 qbench "$@" --mode=check "${files[@]}" --csv=run.csv >run.log || (($? == 1))
    paste <(column status run.csv) <(column problem run.csv) |
        sed -En 's/^(pass|known|fail)\t//p' | sort -u >ran
    (($(wc -l <ran) >= 100)) || die "only $(wc -l <ran) problems ran with $*"

    exits 0 qbench import run.log
    lacks err 'could not be read'
    mv out back.lua
    exits 0 qbench --mode=list --batch=back.lua
    sort out | diff ran - || die "the problems differ with $*"
    echo "$(wc -l <ran) problems came back with $*"
}

# The newest library of each major version.
qbench --version | sed -En 's/^oneDNN ([0-9]+)[^:]*: (.*)/\1 \2/p' | sed 's/ (default)$//' |
    sort -suk1,1 >libraries
[[ -s libraries ]] || skip "no oneDNN"
while read -r major library; do round_trip "$major" --onednn="$library"; done <libraries
