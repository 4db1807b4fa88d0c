#!/bin/bash
# Each shipped set catches the faults that are particular to its driver.
# A fault that a kernel has only in some problems is planted by running only those.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/faults.sh
source "$root/tests/cli/faults.sh"

# A sanitized build is ten times slower. It looks for errors in the harness, so a sample is enough.
sample=1
! is_sanitized || sample=12

# fpmath permits the mantissa of bf16, and the table plants fewer bits.
QBENCH_FAULT="narrow src 7" exits 0 check_faulty --batch="$root/inputs/inner_product.lua" --match=fpmath=bf16

# The faults in partial sums run the real kernel in steps. The steps alone change no result.
QBENCH_FAULT="narrow_total 40" exits 0 check_faulty --batch="$root/inputs/ci.lua" \
    --match='^sum.*--sdt=(bf16|s8):\w+:\w+ |mb13ic71oc37' --shard=$sample/$sample

# A fault that is misspelt is not taken for none.
QBENCH_FAULT="ignore scales:dts 1" exits 2 check_faulty --driver=sum 8
has err "unknown tensor 'dts'"

option=--timeout=0.5 caught sum hang ' 1$' timeout .

# oneDNN 3.x has this fault itself, so a known issue would excuse it.
option=--strict caught inner_product 'no_offset weights' --views

# Each row has the arguments of fails_with. no_fault_test.sh shows that the fault is the cause.
number=0
while IFS=';' read -r set fault match status reason; do
    ((number++ % sample == 0)) || continue
    fails_with "$set" "$fault" "$match" "$status" "$reason"
done <<'TABLE'
sum;narrow src 16;^sum --scales=[^ ]* 65$
sum;ulps 20;^sum --scales=[^ ]* 4097$
sum;toward_zero;--ddt=bf16
sum;ties_away;--ddt=f16
sum;ties_away;--ddt=u8
sum;wrap_around;--ddt=s32
sum;stop_short;--ddt=s8
sum;as_signed;--ddt=bf16
sum;drop_term src 63;--sdt=s8:u8:
sum;narrow_total 7;--sdt=bf16:bf16:bf16.*--ddt=bf16
sum;clamp_total 127;--sdt=s8:s8:s8 --ddt=s8
sum;swap_pairs 4000000; \d{7}$
sum;skip_tail 4096;--inplace
sum;no_strides dst;--strides
sum;no_offset src;--views
sum;dirty_gaps;--views;fail;between or around
sum;dirty_padding;aBcd4b;fail;padding
sum;write_past; 15$;(fail|crash);(outside|past)
sum;change_input;--sdt=u8:s8;crash;a write to the input
sum;crash;;crash;signal 11
eltwise;narrow src 15;--alg=log
eltwise;ulps 30;^eltwise --alg=tanh
eltwise;ulps 30;^eltwise --alg=exp
eltwise;ulps 30;^eltwise --alg=gelu_erf
eltwise;ulps 30;BWD_D --alg=logistic_dst
eltwise;band 0.01;^eltwise --alg=swish
eltwise;band -60;^eltwise --alg=exp
eltwise;band 9.5;BWD_D --alg=soft_relu
eltwise;nudge src 0;BWD_D \d
eltwise;nudge src 2.7000000476837158;BWD_D --alg=clip
eltwise;positive_alpha;--alg=elu
eltwise;toward_zero;--dt=bf16 --alg=mish
eltwise;ties_away;--dt=s8
eltwise;wrap_around;--dt=u8
eltwise;skip_tail 16;BWD_D --alg=elu
eltwise;repeat operand 256;--attr-post-ops
eltwise;swap_operands;--attr-post-ops=ge
eltwise;no_strides diff_dst;--strides
eltwise;no_offset dst;--views;fail;.
eltwise;dirty_padding;--alg=exp;fail;padding
eltwise;read_past diff_dst;BWD_D;crash;(outside|past)
eltwise;error;;fail;a planted error
quantize;narrow scales 16;--sdt=u8
quantize;ties_away;--ddt=s8
quantize;ties_away;--ddt=bf16
quantize;toward_zero;--ddt=s32
quantize;wrap_around;--sdt=s32 --ddt=u8
quantize;stop_short;--sdt=s32 --ddt=s8
quantize;repeat scales 1024;per_dim_0
quantize;repeat scales 19;scales=\w+:(6|10|14)
quantize;repeat scales 5;:1x32
quantize;repeat zero_points 256;zero-points=\w+:per
quantize;late_zero_point;zero-points
quantize;early_dst_scale;--attr-post-ops=sum
quantize;drop_last src 0;--runtime-dim-mask
quantize;swap_pairs compensation 64;--oflag
quantize;ties_away;--ddt=f8_e5m2
quantize;ties_away;--ddt=f8_e4m3
quantize;stop_short;--ddt=s4
quantize;swap_pairs 0;--ddt=u4
quantize;toward_zero;--ddt=f4_e2m1
quantize;ulps 1000000;--ddt=e8m0
quantize;no_strides src;--strides
quantize;write_before;;(fail|crash);(outside|before)
inner_product;narrow weights 10;^inner-product mb\d+ic\d{4}oc
inner_product;ulps 40;--dt=u8:s8:f32
inner_product;narrow_total 16;--dt=s8:s8:s32
inner_product;clamp_total 8388607;--dt=u8:s8:s32
inner_product;drop_term src 65536;^inner-product mb1ic
inner_product;drop_last weights 0;--dt=bf16.*iw\d
inner_product;ties_away;--dt=u8:s8:s8
inner_product;as_signed bias;--bia-dt=u8
inner_product;narrow bias 15;--bia-dt=s32
inner_product;scaled_bias;--attr-scales
inner_product;repeat scales 1024;oc\d{4}$
inner_product;repeat bias 256;oc\d{3}$
inner_product;ignore zero_points 0;--attr-zero-points
inner_product;early_dst_scale;dst:.*--attr-post-ops
inner_product;sum_first;\+sum
inner_product;sum_no_zero_point;=sum
inner_product;sum_no_type;=sum
inner_product;skip_post_op 31;(\+[^+]+){31}
inner_product;ignore operand 1;=add:f32 mb
inner_product;repeat operand 32;=sub:f32:per_oc
inner_product;repeat operand 8;=mul:f32:per_dim_0
inner_product;drop_last operand 400;per_tensor mb
inner_product;repeat operand 1;=prelu
inner_product;swap_operands;=le:
inner_product;skip_post_op 1;(\+[^+]+){31}
inner_product;no_strides dst;--strides;fail;.
inner_product;narrow src 5;fpmath=bf16
inner_product;narrow_total 10;^inner-product --attr-acc-mode
inner_product;add_to_old;--attr-scratchpad=user
inner_product;drop_term diff_dst 4096;BWD_D.*oc\d{4}
inner_product;add_to_old diff_weights;BWD_W mb
inner_product;drop_last diff_dst 0;BWD_WB
inner_product;skip_tail diff_bias 16;BWD_WB
softmax;set_parameter axis 0;--axis=3
softmax;set_parameter log 0;--alg=logsoftmax
softmax;set_parameter log 0;BWD_D --alg=logsoftmax
softmax;ulps 30;^softmax 8191x5
softmax;narrow src 20;^softmax 331x67
softmax;drop_term src 4098;^softmax 67x4099
softmax;drop_term diff_dst 50256;BWD_D 16x50257
softmax;narrow dst 12;BWD_D 331x67
softmax;ignore scales:src 1;--ddt=s8
softmax;ignore scales:dst 1;--ddt=u8
softmax;wrap_around;--ddt=s8
softmax;toward_zero;--ddt=u8
softmax;early_dst_scale;dst:.*--attr-post-ops
softmax;skip_post_op 1;relu
softmax;repeat operand 64;add:f32:per_oc
softmax;dirty_padding;aBcd16b;fail;padding
matmul;narrow weights 15;^matmul 3x1025:
matmul;narrow src 10;^matmul 17x9001:
matmul;narrow src 5;fpmath=bf16 19x3:
matmul;ulps 40;--dt=u8:s8:f32 19x67
matmul;narrow_total 7;--dt=bf16 65x257
matmul;narrow_total 16;--dt=s8:s8:s32 17x9001
matmul;drop_term src 65538;^matmul 2x65539
matmul;flat_batch src;^matmul [0-9x:]+$
matmul;flat_batch weights;^matmul [0-9x:]+$
matmul;stops_early weights 3;--runtime_dims_masks
matmul;stops_early scales:weights 2;--dt=f32:u4:f32.*:32x1
matmul;stops_early scales:weights 2;--dt=s8:s8:f32.*:32x1
matmul;stops_early scales:src 1;:1x32
matmul;stops_early zero_points:weights 2;--dt=f32:s4:f32.*:32x1
matmul;narrow scales:weights 16;--dt=s8:s8:f32.*:1x128
matmul;ignore scales:src 1;src:common.*:32x1
matmul;stops_early bias 3;--bia_mask=5
matmul;stops_early operand 4;=add:f32:9
matmul;scaled_bias;--attr-scales.*--bia-dt
matmul;ignore scales:weights 1;scales=src:host_scalar
matmul;ignore zero_points:dst 0;points=src:host_scalar
matmul;no_strides weights;--strides.*gemm
matmul;skip_post_op 0;sum.*gemm
convolution;narrow weights 15;^convolution mb
convolution;narrow diff_dst 15;BWD_D mb
convolution;narrow src 15;BWD_WB mb
convolution;narrow_total 7;--dt=bf16 mb
convolution;ulps dst 40;--dt=u8:s8:f32
convolution;ulps diff_src 100;BWD_D mb
convolution;ulps diff_weights 100;BWD_WB mb
convolution;ulps diff_bias 100;BWD_WB mb
convolution;add_to_old diff_src;BWD_D g
convolution;swap_pairs diff_weights 0;BWD_WB g
convolution;skip_tail diff_bias 16;BWD_WB
convolution;stops_early weights 5;^convolution g.*ih
convolution;padding_is src 0;--attr-zero-points=src:common
convolution;padding_is src 0;--attr-zero-points=src:per
convolution;stops_early scales:weights 3;wei:per_oc.* g.*ih
convolution;ignore scales:dst 1;scales=src:host_scalar
convolution;ignore zero_points:src 0;points=src:host_scalar
convolution;dirty_padding;aBcd8b.*linear;fail;padding
deconvolution;narrow weights 15;^deconvolution mb
deconvolution;narrow diff_dst 15;BWD_D mb
deconvolution;narrow src 15;BWD_WB mb
deconvolution;narrow_total 7;--dt=bf16 mb
deconvolution;ulps dst 40;--dt=u8:s8:f32
deconvolution;ulps diff_src 100;BWD_D mb
deconvolution;ulps diff_weights 100;BWD_WB mb
deconvolution;ulps diff_bias 100;BWD_WB mb
deconvolution;add_to_old diff_src;BWD_D g
deconvolution;swap_pairs diff_weights 0;BWD_WB g
deconvolution;skip_tail diff_bias 16;BWD_WB
deconvolution;stops_early weights 5;^deconvolution g.*ih
deconvolution;padding_is src 0;--attr-zero-points=src:common
deconvolution;padding_is src 0;--attr-zero-points=src:per
deconvolution;stops_early scales:weights 3;wei:per_oc.* g.*ih
deconvolution;ignore scales:dst 1;scales=src:host_scalar
deconvolution;ignore zero_points:src 0;points=src:host_scalar
deconvolution;dirty_padding;aBcd8b.*linear;fail;padding
layer_norm;ulps dst 30;^layer-norm --flags=CH --eps=1e-05 1031x5
layer_norm;ulps mean 10;^layer-norm --flags=CH --eps=1e-05 1031x5
layer_norm;ulps variance 20;^layer-norm --flags=CH --eps=1e-05 1031x5
layer_norm;ulps diff_src 40;BWD_DW.* 1031x5
layer_norm;ulps diff_scale 30;BWD_DW.* 3x4099
layer_norm;ulps diff_shift 10;BWD_DW.* 3x4099
layer_norm;narrow src 18;^layer-norm --flags=CH --eps=1e-05 67x67
layer_norm;narrow scale 18;^layer-norm --flags=CH --eps=1e-05 1031x5
layer_norm;drop_term src 4098;^layer-norm --flags=CH --eps=1e-05 3x4099
layer_norm;set_parameter epsilon 0;--eps=1e-05 7x4096
layer_norm;toward_zero dst;--dt=bf16 --flags=CH
layer_norm;wrap_around;--dt=s8
layer_norm;ignore scales:src 1;--dt=s8:f32
layer_norm;early_dst_scale;dst:.*--attr-post-ops
layer_norm;repeat variance 12;--flags=GM
batch_norm;ulps dst 30;^batch-norm --flags=CH mb5ic259
batch_norm;ulps mean 10;^batch-norm --flags=CH mb5ic259
batch_norm;ulps variance 20;^batch-norm --flags=CH mb5ic259
batch_norm;ulps diff_src 40;BWD_DW --flags=CH mb5ic259
batch_norm;ulps diff_scale 30;BWD_DW --flags=CH mb5ic259
batch_norm;ulps diff_shift 10;BWD_DW --flags=CH mb5ic259
batch_norm;narrow variance 15;FWD_I --flags=GCH
batch_norm;drop_last src 0;^batch-norm --flags=CH mb3ic5iw1367
batch_norm;drop_last diff_dst 0;BWD_DW --flags=CH mb3ic5iw1367
batch_norm;drop_parameter relu;BWD_DW.*--flags=CHR
batch_norm;drop_parameter global-stats;BWD_D.*--flags=G mb
batch_norm;set_parameter epsilon 0;^batch-norm --flags=CH mb5ic259
batch_norm;toward_zero dst;--dt=s8
batch_norm;skip_post_op 0;relu:0.25
batch_norm;dirty_padding;aBcd16b;fail;padding
group_norm;ulps dst 30;^group-norm --tag=abx --flags=CH g131
group_norm;ulps mean 10;^group-norm --tag=abx --flags=CH g131
group_norm;ulps variance 20;^group-norm --tag=abx --flags=CH g131
group_norm;ulps diff_src 40;BWD_DW.* g131
group_norm;ulps diff_scale 30;BWD_DW.* g131
group_norm;ulps diff_shift 10;BWD_DW.* g131
group_norm;narrow diff_dst 18;BWD_DW.* g131
group_norm;repeat mean 3;--flags=G g3
group_norm;repeat scale 19;--flags=C g3
group_norm;drop_last src 0;^group-norm --tag=abx --flags=CH g2mb2ic6iw1367
group_norm;set_parameter epsilon 0;^group-norm --tag=abx --flags=CH g131
group_norm;toward_zero dst;--dt=f32:u8
group_norm;ignore scales:dst 1;--dt=f32:s8
group_norm;repeat operand 19;add:f32:per_oc
pooling;ulps dst 2;^pooling mb2ic19ih13
pooling;ulps dst 30;^pooling --alg=avg_np mb2ic19ih13
pooling;ulps diff_src 10;BWD_D mb2ic19ih13
pooling;ulps diff_src 20;BWD_D --alg=avg_p mb2ic19ih13
pooling;narrow src 22;^pooling mb2ic19ih13
pooling;narrow diff_dst 18;BWD_D --alg=avg_np mb2ic19ih13
pooling;set_parameter average 1;^pooling --alg=avg_np mb2ic19ih13
pooling;set_parameter average 2;BWD_D --alg=avg_p mb2ic19ih13
pooling;padding_is src 0;^pooling mb2ic19ih13
pooling;drop_last src 0;--alg=avg_np mb2ic35ih23
pooling;add_to_old diff_src;BWD_D mb1ic17ih9kh2sh2
pooling;toward_zero dst;--dt=bf16 --alg=avg_np
pooling;toward_zero diff_src;BWD_D --dt=bf16 mb
pooling;ties_away;--dt=u8:s8.*avg_p
pooling;as_signed;--dt=u8 .*ih5kh3
pooling;wrap_around;--dt=s8:u8
pooling;skip_post_op 1;relu
pooling;dirty_padding;aBcd16b;fail;padding
resampling;ulps dst 2;^resampling mb2ic19iw13
resampling;ulps dst 100;^resampling --alg=linear mb2ic19iw13
resampling;ulps diff_src 10;BWD_D mb2ic19iw13
resampling;ulps diff_src 100;BWD_D --alg=linear mb2ic19iw13
resampling;narrow src 16;^resampling --alg=linear mb2ic19ih5
resampling;narrow diff_dst 16;BWD_D --alg=linear mb2ic19ih5
resampling;set_parameter linear 0;--alg=linear mb2ic19ih5
resampling;stops_early src 1;--alg=linear mb1ic19id3
resampling;add_to_old diff_src;BWD_D mb2ic19ih5
resampling;toward_zero dst;--ddt=bf16 --alg=linear
resampling;toward_zero diff_src;BWD_D --sdt=bf16
resampling;toward_zero;--ddt=u8.*linear
resampling;wrap_around;--sdt=s8 --ddt=u8
resampling;sum_first;relu
resampling;dirty_padding;aBcd16b;fail;padding
reduction;ulps 2;--alg=max 1031x5
reduction;ulps 10;^reduction 1031x5
reduction;ulps 20;--alg=mul 1031x5
reduction;ulps 40;norm_lp_sum --p=3.5
reduction;narrow src 19;--alg=mean 1031x5
reduction;drop_term src 4098;^reduction 19x4099
reduction;drop_term src 4098;--alg=mean 19x4099
reduction;drop_term src 4;--alg=min 1031x5
reduction;set_parameter epsilon 0;norm_lp_max.*--eps=0.5
reduction;set_parameter epsilon 0;power_p_sum.*--eps=0.5
reduction;set_parameter p 3;--p=3.5
reduction;toward_zero;--ddt=bf16
reduction;ties_away;--ddt=s8 --alg=mean 4x131
reduction;wrap_around;--sdt=s8 --ddt=s8 67x35
reduction;as_signed;--sdt=u8 --ddt=s32
reduction;sum_first;relu
binary;ulps 3;^binary 67x131
binary;ulps 3;^binary --alg=div 67x131
binary;narrow src:1 20;^binary --alg=mul 67x131
binary;toward_zero;--ddt=bf16 --alg=mul
binary;ties_away;--sdt=s8 --ddt=s8 --alg=div 37
binary;wrap_around;--sdt=u8 --ddt=u8 --alg=sub 37
binary;as_signed;--sdt=u8:s8 37
binary;set_parameter operation 9;--alg=lt 67x131
binary;ignore src:2 1;--alg=select 67x131
binary;ignore condition 1;aBcd16b.*select
binary;repeat src:1 16;3x19x5x7:1x19x1x1
binary;ignore scales:src 1;--alg=mul --attr-scales
binary;skip_post_op 1;sum:0.5\+linear
binary;swap_operands;post-ops=sub
binary;no_strides dst;--strides
binary;dirty_padding;aBcd16b;fail;padding
concat;ulps 1;^concat --dtag=abx 7x67
concat;narrow src:1 22;^concat --dtag=abx 7x67
concat;ulps 4;^concat --dtag=abx --attr-scales=msrc0
concat;toward_zero;--ddt=bf16
concat;ties_away;^concat --ddt=s8
concat;wrap_around;--sdt=s32 --ddt=u8
concat;as_signed;--sdt=u8 --dtag
concat;drop_term src 63;(3x\dx7:){63}
concat;ignore input_scale:2 1;msrc2
concat;no_offset src;--views
concat;dirty_gaps;--views;fail;between or around
concat;dirty_padding;aBcd16b;fail;padding
prelu;ulps dst 3;^prelu 67x131
prelu;ulps diff_src 3;BWD_DW 67x131
prelu;ulps diff_weights 3;BWD_DW 4099x3
prelu;narrow weights 20;^prelu 5x1031
prelu;narrow diff_dst 18;BWD_DW 67x131
prelu;toward_zero dst;--sdt=bf16
prelu;toward_zero diff_weights;--sdt=bf16
prelu;wrap_around;--sdt=s8
prelu;nudge src 0;BWD_DW 67x131
prelu;repeat weights 16;3x19x5x7:1x19x1x1
prelu;add_to_old diff_weights;BWD_DW 3x4099
prelu;skip_tail diff_weights 16;BWD_DW 5x
prelu;dirty_padding diff_weights;BWD_DW.*aBcd16b;fail;padding
TABLE

# A wrong tap at each edge of a 3-D image, in each pass. Without a zero point, padding that counts
# as a stored 0 is right, so that run shows that the wider copies alone change no result.
for set in convolution deconvolution; do
    QBENCH_FAULT="padding_is 0" exits 0 check_faulty --batch="$root/inputs/$set.lua" \
        --match="^$set (--dir=\S+ )?\S+id"
    for pass in "src;$set" 'diff_dst;BWD_D' 'src;BWD_WB'; do
        for edge in {0..5}; do
            ((number++ % sample == 0)) || continue
            fails_with $set "edge_repeats ${pass%;*} $edge" "${pass#*;} \S+id"
        done
    done
done
