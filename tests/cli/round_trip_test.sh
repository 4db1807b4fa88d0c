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
--binary --alg=add,ge --sdt=f32:f32,u8:s8 --stag=abx:abx,axb:abx --dtag=abx --attr-scales=,src1:common:0.5
  --attr-post-ops=,relu 2x3x4:1x3x1 2x1x4:2x3x4
--lnorm --tag=abx:abx,bac:bac --stat_tag=ab,ba --dir=FWD_D,BWD_D --flags=,G 2x3x4
  --dir=FWD_D,BWD_DW --flags=C,CH 2x3x4
--bnorm --tag=abx:abx,axb:axb --dir=FWD_D,FWD_I,BWD_DW --flags=,GH,CH mb2ic3 mb2ic3ih4iw5
--bnorm --tag=abx:abx --dir=FWD_D --flags=R mb2ic3iw3
--pool --tag=abx:abx,axb:axb --dir=FWD_D,FWD_I,BWD_D --alg=avg_p,avg_np ic3iw9kw3sw2pw1 ic3id5kd2dd1
  --dir=FWD_D --alg=max ic3ih9kh3sh2iw5kw2
--reduction --dtag=abx --alg=max,mean 2x3x4:2x1x4 --alg=norm_lp_sum --p=2 --eps=0.5 2x3x4:1x3x1
--concat --stag=abx,abx:axb --dtag=abx --axis=2 --sdt=f32,s8 --ddt=f32 2x3x4:2x3x5
--resampling --tag=abx:abx,axb:axb --dir=FWD_D,BWD_D --alg=nearest,linear ic3iw4ow9 ic3ih4oh2iw3ow5
--prelu --stag=abx:abx,axb:abx --dir=FWD_D,BWD_DW 2x3x4:1x3x1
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
--binary --alg=select --stag=abx:abx,abx:abx:axb --dtag=abx --attr-post-ops=,select:f32:per_oc
  2x3x4:1x3x1
--binary --strides=,20x5x1::24x8x2 2x3x4:1x3x1
--lnorm --dir=FWD_I --dt=f32:s8 --flags=M,CM --attr-scales=dst:common:0.5 2x3x4
--lnorm --dir=FWD_I --flags=H --ss_dt=bf16 2x3x4
--gnorm --tag=abx,axb:any --flags=,GCH g2ic4iw3 --tag=abx --dir=BWD_DW g2ic4iw3
--concat --dtag=any --attr-scales=msrc1:common:0.5 2x3:2x4
--pool --dt=u8:f32 --dir=FWD_I --tag=axb --attr-post-ops=add:f32:per_oc ic3iw9kw3
X
cat >layers <<'X'
--matmul --stag=ab,ba --wtag=ab,ba --dtag=ab --bia-dt=undef,f32 --bia_mask=0,1,2,3 3x5:5x7
--matmul --stag=abx --wtag=abx --dtag=abx --bia-dt=f32 --bia_mask=8,13 2x1x3x5:1x4x5x7
  --dt=u8:s8:f32 --bia_mask=4 --attr-scales=,wei:per_oc,wei:common:0.5
  --attr-zero-points=,src:common:1+wei:common:1+dst:common:1 2x3x5:2x5x7
--conv --dt=s8:s8:f32 --stag=axb --dtag=axb --attr-zero-points=src:common:1 mb1ic16oc16ih4kh3ph1
X
for driver in conv deconv; do
    cat <<X
--$driver --stag=axb --wtag=abx --dtag=axb --dir=FWD_B,FWD_D,FWD_I,BWD_D,BWD_W,BWD_WB
  mb3ic5oc7iw6ow6kw4pw1 g2mb1ic4oc6ih7kh3sh2ph1iw6kw2dw1 g1mb1ic2oc3id4kd1sd2
  --dir=FWD_I --dt=u8:s8:f32 --attr-scales=,wei:per_oc --attr-post-ops=,sum:0.5+relu
  --attr-zero-points=,src:common:1+dst:common:1 mb1ic5oc7ih4kh3ph1 g3mb1ic3oc3ih4kh3ph1
X
done >>layers
cat >layers3 <<'X'
--matmul --stag=ab --wtag=ba --dtag=ab --runtime_dims_masks=1:0,0:2,3:3 3x5:5x7
--matmul --stag=ab --wtag=ab --dtag=ab --strides=8x1:1x6:9x1 3x5:5x7
--matmul --dt=f32:s8:f32,f32:u4:f32 --attr-fpmath=strict:true
  --attr-scales=wei:per_oc,wei:per_ocic:f32:32x1 --attr-zero-points=,wei:per_ocic:u8:32x1 3x64:64x8
--matmul --dt=u8:s8:f32 --attr-scales=src:per_ocic:f32:1x32+wei:per_ocic:f32:32x1 3x64:64x8
--matmul --api=gemm --dt=f32,u8:s8:s32 --stag=ab,ba --wtag=ab,ba --dtag=ab
  --attr-scales=,src:common:0.25 --attr-post-ops=,sum:3 3x5:5x7
  --stag=ab --wtag=ab --strides=8x1:1x6,1x4:9x1 3x5:5x7
--conv --dt=s8:s8:u8 --attr-scales=src:common:0.5+wei:per_oc+dst:common:0.5
  --attr-zero-points=,src:per_dim_1 mb1ic16oc16ih4kh3ph1 g16mb1ic16oc16ih4kh3ph1
--deconv --dt=s8:s8:f32 --attr-zero-points=,src:common:1 mb1ic16oc16ih4kh3sh2ph1
X

# round_trip IGNORED OPTION...: problems that fit the regular expression IGNORED may come back too.
# Whether the results are right is for other tests to say.
round_trip() {
    local ignored=$1
    shift
    ONEDNN_VERBOSE=1 qbench "$@" --mode=check --csv=run.csv >run.log || (($? == 1))
    paste <(column status run.csv) <(column problem run.csv) |
        sed -En 's/^(pass|known|fail)\t//p' | sort -u >ran
    (($(wc -l <ran) >= 80)) || die "only $(wc -l <ran) problems ran with $*"

    exits 0 qbench import run.log
    lacks err 'could not be read'
    mv out back.lua
    exits 0 qbench --mode=list --batch=back.lua
    grep -Ev "$ignored" out | sort | diff ran - || die "the problems differ with $*"
    echo "$(wc -l <ran) problems came back with $*"
}

# qbench packs weights with a reorder, and a later pass halves the alpha of a gemm function.
own_calls='^quantize |src:common:0.125 .*gemm'

# The newest library of each major version.
qbench --version | sed -En 's/^oneDNN ([0-9]+)[^:]*: (.*)/\1 \2/p' | sed 's/ (default)$//' |
    sort -suk1,1 >libraries
[[ -s libraries ]] || skip "no oneDNN"
while read -r major library; do
    more=() more_layers=()
    features=('bia_mask=13' '^convolution --dir=BWD_WB' '^deconvolution --dir=BWD_D' 'matmul.*zero-points')
    if ((major >= 3)); then
        more=(--batch=only3) more_layers=(--batch=layers3)
        features+=('runtime_dims' 'strides=8x1:1x6:9x1' 'u4.*u8:32x1' 'strides.*scales.*sum:3 --api=gemm')
    fi
    round_trip '^$' --onednn="$library" --batch=common "${more[@]}"
    # Whether weights are packed with compensation depends on the kernel, and so on the ISA.
    round_trip "$own_calls" --onednn="$library" --isa=avx2 --batch=layers "${more_layers[@]}"
    for feature in "${features[@]}"; do has ran "$feature"; done
    has run.log ',convolution,.*:zpm1'
done <libraries
