[rank0]: onednn_verbose,v1,primitive,exec,cpu,reorder,simple:any,undef,src:f8_e4m3::blocked:ab:40x1:f0 dst:f32::blocked:ab::f0,attr-scales:src0:3:f16:1x16+dst:0:f32,runtime-dim-mask:1,4x32,4
onednn_verbose,primitive,exec,gpu:0,eltwise,ocl:gen9,forward_training,data_f16::blocked:ab::f0,attr-post-ops:binary_mul:f32:3:ba attr-dropout:any,alg:eltwise_relu_use_dst_for_bwd alpha:0.25 beta:0,4x8,3
onednn_verbose,v1,primitive,exec,cpu,sum,ref:any,undef,src:u8::blocked:ba::f0 src:s8::blocked:ab::f0 dst:f32:a:blocked:ab::f0,attr-deterministic:1,,4x8,2
onednn_verbose,v1,primitive,exec,cpu,shuffle,ref:any,forward_training,data:f32::blocked:ab::f0,,axis:1 group:2,4x8,1
onednn_verbose,v1,primitive,create:cache_miss,cpu,sum,ref:any,undef,src:u8::blocked:ba::f0 dst:f32:a:blocked:ab::f0,,,4x8,50
