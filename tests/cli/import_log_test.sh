#!/usr/bin/env bash
# Verbose logs of each version, as real programs leave them.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

logs=$root/tests/fuzz/seeds/log

# imports LOG PROBLEM...: the log imports as exactly those problems.
imports() {
    exits 0 qbench import "$1"
    mv out set.lua
    exits 0 qbench --mode=list --batch=set.lua
    same "$(<out)" "$(printf '%s\n' "${@:2}")"
}

imports "$logs/1.x" \
    'inner-product --dir=FWD_I --dt=u8:s8:u8 --bia-dt=f32 --stag=abx --wtag=ba --dtag=abx --attr-scales=wei:per_oc --attr-post-ops=sum:0.5+clip:0:6+linear:2 --attr-scratchpad=user mb4ic8oc16' \
    'quantize --sdt=s8 --ddt=u8 --dtag=ba --attr-scales=src:common:0.125 --attr-zero-points=src:common:1+dst:common:1 4x8' \
    'sum --sdt=f32:f32:f32 --dtag=abx 4x8'
imports "$logs/2.x" \
    'eltwise --dir=BWD_D --tag=aBcd8b --alg=hardswish --alpha=0.16666667 --beta=0.5 2x3x4x5' \
    'quantize --ddt=s8 --dtag=AB4b16a4b --oflag=s8s8_comp:1+zp_comp:1 --attr-scales=src:per_dim_0 20x8' \
    'inner-product --dir=BWD_WB --stag=abx --wtag=abx --dtag=abx --attr-fpmath=bf16 mb4ic8iw3oc16'
imports "$logs/3.x" \
    'quantize --sdt=f8_e4m3 --strides=40x1 --runtime-dim-mask=1 --attr-scales=src:per_dim_01:f16:1x16+dst:common:0.5 4x32' \
    'eltwise --dt=f16 --alg=relu_dst --alpha=0.25 --attr-post-ops=mul:f32:per_tensor:ba --unhonoured=attr-dropout 4x8' \
    'sum --sdt=u8:s8 --stag=ba:abx --attr-deterministic=true 4x8'
has set.lua 'cover 60.0% of the logged time'
has set.lua 'shuffle +1 +1.000 +10.0% +0.0%'
has set.lua 'Assumed for 1 problem: a common scale'
has set.lua 'Assumed for 1 problem: what ran on a GPU'

# Windows' line ends and UTF-16, and the program's own output, change nothing.
{
    printf '\xff\x00 binary\r50%%\r'
    head -c 200000 /dev/zero | tr '\0' '='
    echo
    sed 's/$/ \r/' "$logs/3.x" | iconv -t UTF-16
} | exits 0 qbench import
cmp out set.lua

# Two implementations of one problem are merged, and together outweigh the slower single call.
copy() { echo "onednn_verbose,v1,primitive,exec,cpu,reorder,$1,undef,src:f32::blocked:a::f0 dst:${4:-f32}::blocked:a::f0,,,$2,$3"; }
{
    copy jit 8 3
    copy jit 4 2
    copy ref 4 2
    copy jit 4 1 'f99"]]os.exit()'
    copy jit 4 1 | cut -c-70
} >mixed.log
exits 5 qbench import mixed.log
has err '^UNDECIDED: over a tenth of the log could not be read'
same "$(grep -o 'dims = .*[0-9] ' out | xargs)" \
    'dims = 4, logged_ms = 4, logged_impl = jit,ref, calls = 2 dims = 8, logged_ms = 3, logged_impl = jit, calls = 1'
has out '^-- 4 ms, 50.0%'
has err '2 verbose lines could not be read'
has err "mixed.log:4: .*unknown data type 'f99"
has err 'mixed.log:5: it does not end in a time'

# One truncated line among many gives a warning, and the import still succeeds.
{ for _ in {1..20}; do copy jit 4 1; done && copy jit 4 1 | cut -c-70; } | exits 0 qbench import
has err 'of the logged time that could be read'

# Time that another part of oneDNN took is not covered. A graph's primitives count once.
{
    copy jit 4 6
    echo 'onednn_verbose,v1,graph,exec,cpu,100002,sdp,matmul;softmax,,in0_f32,fpm:strict,sdp_t,dnnl_backend,7'
    echo 'onednn_verbose,v1,ukernel,exec,cpu,brgemm,,undef,src:f32::blocked:ab::f0,,bs:1 beta:0,4x8:8x4,3'
} | exits 0 qbench import
has err 'covers 60.0% of' && has err '^ukernel +1 +3.000 ' && has err '^graph +1 +1.000 '

# A program's locale may give every number a decimal comma.
elu() { echo "onednn_verbose,17${1}5,exec,cpu,eltwise,jit,forward_inference,data_f32::blocked:a:f0,attr-post-ops:eltwise_relu:0${1}25,alg:eltwise_elu alpha:1${1}5 beta:$2,64,$3"; }
{ elu . 0 0.1369 && elu . 0 3 && elu . 0.5 0.1659 && elu . 0.5 2 && copy jit 4 1.5e-05; } | exits 0 qbench import
mv out points.lua
{ elu , 0 0,1369 && elu , 0 3 && elu , 0,5 0,1659 && copy jit 4 1,5e-05 && elu , 0,5 2,0; } | exits 0 qbench import
cmp out points.lua
has out '^-- all +5 +5.303 '

# What qbench lacks makes a problem unsupported, and not its line unreadable.
for lacking in attr-post-ops:dw:k3s1p1 attr-scales:dst:3:e8m0:1x32:dynamic_mx \
    attr-post-ops:sum+depthwise_scale_shift; do
    copy jit 32 1 | sed "s/,,,/,$lacking,,/" | exits 0 qbench import
    has out "unhonoured = \"${lacking//+/.}\""
    has err 'covers 0.0% of the logged time\.'
done

# Matmuls and convolutions in the forms of early versions.
imports "$logs/early-layers" \
    'matmul --stag=abx --wtag=acb --dtag=abx --bia-dt=f32 --bia_mask=4 2x3x4:2x4x5' \
    'convolution --dir=FWD_I --stag=aBc8b --wtag=Abcd8a --dtag=aBc8b g8mb1ic8oc8iw9kw3sw2pw1' \
    'matmul --stag=ba --wtag=abx --dtag=abx --strides=:9x1 --attr-scales=src:common:0.25 --attr-post-ops=sum:2 --api=gemm 3x4:4x5' \
    'matmul --stag=abx --wtag=abx --dtag=abx --attr-scales=src:common:0 --api=gemm 3x4:4x5' \
    'convolution --dt=u8:s8:u8 --stag=acdb --dtag=acdb --attr-scales=wei:per_oc --attr-post-ops=sum:0.5:0:s8 mb1ic8oc8ih4kh1'
has set.lua 'Assumed for 1 problem: a bias whose mask'
lacks set.lua 'that 1.x does not log are'

# Weights in a layout that only the library knows are left to it. All else that qbench lacks is named.
imports "$logs/special-layers" \
    'convolution --dir=FWD_I --stag=aBcd16b --dtag=aBcd16b --alg=wino mb1ic16oc16ih8kh3ph1' \
    'quantize --unhonoured=layout:wino 16x16x3x3' \
    'matmul --stag=abx --dtag=abx 3x4:4x5' \
    'convolution --dir=FWD_I --stag=acdb --wtag=abx --dtag=acdb --unhonoured=attr-post-ops:dw_k3s2p1 mb1ic8oc8ih8oh4kh1ph0' \
    'convolution --dir=FWD_I --dt=u8:s8:u8 --dtag=acdb --unhonoured=attr-post-ops:relu:0:0+dw:k3s2p1:u8 mb1ic8oc8ih8kh1' \
    'matmul --stag=abx --wtag=abx --dtag=abx --unhonoured=encoding:csr 3x4:4x5' \
    'matmul --stag=abx --wtag=abx --dtag=abx --unhonoured=encoding:grouped 1x3x4:2x4x5' \
    'matmul --stag=abx --dtag=abx --strides=0x4x1 1x3x4:2x4x5'

grep create "$logs/3.x" | exits 3 qbench import
has err 'no execution, only the creation of primitives'
grep shuffle "$logs/3.x" | exits 3 qbench import -
echo '8x8' | exits 2 qbench import
has err 'no verbose lines.*--driver'
exits 2 qbench import absent.log
exits 2 bash -c 'qbench import mixed.log >/dev/full'
has err 'No space left'

# A log of 35 MB takes no more memory than a single line, within 10 MB.
for lines in 1 300000; do
    head -n $lines <(yes "$(copy jit 4 1)") | exits 0 env time -f %M -o peak$lines qbench import
    has out "calls = $lines "
done
(($(<peak300000) < $(<peak1) + 10000)) || die "memory grew from $(<peak1) to $(<peak300000) KiB"
