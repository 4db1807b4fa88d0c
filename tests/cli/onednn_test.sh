#!/bin/bash
# The oneDNN backend, on each major version: what it translates, what it refuses, and ISA caps.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/majors.sh
source "$root/tests/cli/majors.sh"

cat >both.lua <<'LUA'
sum { dims = each { "3x19x5", "2x0x3" }, sdt = "u8:f32", stag = each { "aBx16b", "aBx3b" }, scales = 0.3 }
sum { dims = "3x8", strides = "16x1:9x1:20x1", ["attr-scratchpad"] = each { "user", "library" } }
eltwise { dims = "2x19", alg = "soft_relu", alpha = each { 1, -1 }, dir = each { "FWD_D", "BWD_D" } }
eltwise { dims = "2x19", alg = "hardswish", alpha = 1 / 6, beta = 0.5 }
eltwise { dims = "2x19", alg = "tanh_dst", dir = "BWD_D", inplace = true }
eltwise { dims = "2x19x3", tag = "axb", ["attr-post-ops"] = "mul:f32:per_tensor" }
eltwise { dims = "3x8", views = "8x16@2x0:8x16@2x0" }
quantize { dims = "6x32", ddt = "s8", dtag = "ba", ["attr-post-ops"] = each { "", "sum:0.5" },
  ["attr-scales"] = "src:per_dim_0+dst:common:1.7" }
quantize { dims = "6x32", ddt = "u8", ["attr-zero-points"] = "dst:common:3", ["runtime-dim-mask"] = 1 }
inner_product { dims = "mb2ic5ih3iw2oc70", dir = each { "FWD_B", "BWD_D", "BWD_WB" } }
inner_product { dims = "mb3ic37oc19", dt = "s8:s8:u8", ["bia-dt"] = each { "f32", "s32", "s8" },
  ["attr-scales"] = "src:common:0.3+wei:per_oc+dst:common:1.3",
  ["attr-post-ops"] = each { "sum:0.5+relu", "linear:2:-3+relu" } }
matmul { dims = "2x3x5:1x5x7", stag = "abx", wtag = "acb", dtag = "abx", runtime_dims_masks = each { "", "6:2" } }
matmul { dims = "3x5:5x7", api = "gemm", strides = "8x1:1x6:9x1", attr_scales = "src:common:0.3", attr_post_ops = "sum:2" }
matmul { dims = "2x3x5:2x5x7", dt = "u8:s8:f32", attr_scales = "wei:per_oc", bia_dt = "f32", bia_mask = 4 }
for _, layer in ipairs { convolution, deconvolution } do
  layer { dims = "g2mb2ic6oc4ih7kh3sh2ph1iw6kw2dw1", dir = each { "FWD_B", "BWD_D", "BWD_WB" } }
  layer { dims = "g2mb2ic8oc8ih4kh3ph1", dt = "u8:s8:f32", attr_scales = "src:common:0.3+wei:per_oc" }
end
LUA
cat >only2.lua <<'LUA'
quantize { dims = "19x21x3x3", ddt = "s8", dtag = "ABcd4b16a4b",
  oflag = each { "s8s8_comp:1", "zp_comp:1", "s8s8_comp:1+zp_comp:1" } }
LUA
cat >only3.lua <<'LUA'
eltwise { dims = "19", alg = "hardswish", alpha = 0.25, beta = 0.5 }
inner_product { dims = "mb3ic37oc19", ["attr-post-ops"] = "prelu:per_oc" }
LUA
cat >since2.7.lua <<'LUA'
eltwise { dims = "19", alg = each { "hardsigmoid", "soft_relu" }, alpha = 0.25, beta = 0.5 }
LUA

# all_are STATUS CODE BATCH: every problem gets that status, and the run that exit code.
all_are() {
    exits "$2" "${run[@]}" --batch="$3"
    same "$(column status run.csv | sort -u)" "$1"
}

for library in $(library_of_each_major); do
    run=(qbench --onednn="$library" --mode=check --strict --csv=run.csv)
    all_are pass 0 both.lua
    major=$(column library run.csv | grep -om1 '^[23]')
    all_are pass 0 "only$major.lua"
    all_are unsupported 3 "only$((5 - major)).lua"
    has out "oneDNN $major "
    if [[ $library == 2.[3-6].* ]]; then
        all_are unsupported 3 since2.7.lua
    else
        all_are pass 0 since2.7.lua
    fi

    # A host scalar reaches oneDNN by value. Before 3.10 there is no such thing.
    by_value=("${run[@]}" --driver=matmul --dt=u8:s8:f32 --attr-scales=src:host_scalar:0.3
        --attr-zero-points=wei:host_scalar:-2 3x5:5x7)
    if [[ $library =~ ^(2|3\.[0-9])\. ]]; then
        exits 3 "${by_value[@]}"
    else
        ONEDNN_VERBOSE=1 exits 0 "${by_value[@]}"
        has out 'src0:0:f32:host_scalar .*wei:0:s32:host_scalar'
    fi

    # Every implementation comes once, also after the problem has been run before.
    exits 0 "${run[@]}" --driver=ip --dt=f32 --impl=all mb2ic8oc8
    implementations=$(column impl run.csv)
    [[ $implementations == *$'\n'*ref* ]] || die "the list ends early: $implementations"
    same "$(sort <<<"$implementations" | uniq -d)" ""

    # On a CPU with VNNI, --impl=all reaches kernels whose pairs of products saturate.
    exits 0 "${run[@]}" --driver=ip --dt=s8:s8:s32 --impl=all mb4ic64oc16

    # This known defect writes just past the scratchpad. ASan would report it as its own.
    if ! is_sanitized; then
        exits 1 "${run[@]}" --driver=sum --sdt=s8:s8 --ddt=s8 --dtag=ab --views=::6x8@3x0 \
            --attr-scratchpad=user 2x8
        same "$(column status run.csv)" crash
    fi

    exits 2 "${run[@]}" --driver=sum --isa=avx3 8
    has err "unknown ISA 'avx3'"
    [[ $(uname -m) == x86_64 ]] || continue
    has err 'choices here are sse41'
    exits 0 "${run[@]}" --driver=eltwise --isa=SSE41 8
    same "$(column isa run.csv) $(column impl run.csv)" "sse41 jit:sse41"
done
