#!/usr/bin/env bash
# benchdnn batch files: tokens, nesting, limits, and their import into Lua.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

list() { exits "$1" qbench --mode=list --driver=sum --batch="$2"; }

mkdir sets
cat >sets/main <<'X'
--reset # --ddt=bf16
--ddt=s8, \
  # a comment between the parts
  u8 --batch=größen
4_n"a#b" # the included file's --scales holds here too
--ddt=f32 \
,s32 --reset 5
X
echo '--scales=2 2x3' >sets/größen
list 0 sets/main
cp out clean
same "$(<out)" "sum --ddt=s8 --scales=2 2x3
sum --ddt=u8 --scales=2 2x3
sum --ddt=s8 --scales=2 4  # a#b
sum --ddt=u8 --scales=2 4  # a#b
sum 5"

# A byte order mark, CRLF, tabs, no-break spaces and upper case change nothing.
{
    printf '\xef\xbb\xbf'
    sed 's/$/\r/; s/ --batch/\t\xc2\xa0--BATCH/; s/--ddt=s8/--DDT=S8/' sets/main
} >sets/saved
list 0 sets/saved
cmp out clean

# A listing is a batch file, and so is what benchdnn prints; neither needs --driver.
exits 0 qbench --mode=list --batch=clean
same "$(<out)" "$(sed 's/  #.*//' clean)"
printf '%s\n' '--ip --dir=FWD_I ic2oc3' '--ip ic2oc3' >pasted
exits 0 qbench --mode=list --batch=pasted
same "$(<out)" $'inner-product --dir=FWD_I mb2ic2oc3\ninner-product mb2ic2oc3'
exits 2 qbench --mode=list --batch=sets/main
has err 'sets/main:2: .*--driver'

exits 0 qbench import --driver=sum sets/main
has out 'name = "a#b"'
mv out imported.LUA
list 0 imported.LUA
cmp out clean
exits 2 qbench --mode=list --driver=sum --ddt=s8 --batch=imported.LUA
has err 'would change nothing'

# One word that only benchdnn 2.x has gives the whole file the 2.x defaults of alpha and beta.
echo '--alg=linear 4 --alpha=6 --beta=0 --alg=bounded_relu 4' >old
exits 0 qbench --mode=list --driver=eltwise --batch=old
same "$(wc -l <out)" 10
# 2.x scales a post-op by its third number, which 3.x ignores.
echo '--attr-post-ops=linear:2:1:3 ic1oc1 --cfg=f32' >old
echo '--attr-post-ops=linear:2:1:3 ic1oc1 --dt=f32' >new
exits 0 qbench --mode=list --ip --batch=old --batch=new
same "$(grep -o 'linear\S*' out | xargs)" 'linear:2:1+linear:3 linear:2:1'

# Up to 3.4, a reorder's scale of 0 is each of --def-scales. In qbench's own words it is 0.
echo '--attr-scales=src:common:0*+dst:common:0,src:common:0.5 --def-scales=2,4 8' >zeros
exits 0 qbench --mode=list --reorder --batch=zeros
same "$(grep -o 'common:[0-9.]*' out | cut -d: -f2 | xargs)" '2 2 2 4 4 2 4 4 0.5'
exits 0 qbench --mode=list --reorder '--attr-scales=src:common:0*' 8
same "$(wc -l <out)" 7
exits 0 qbench --mode=list --driver=reorder --attr-scales=src:common:0 8
same "$(<out)" 'quantize --attr-scales=src:common:0 8'

# benchdnn's own output, and its command lines.
cat >transcript <<'X'
$ ./benchdnn --sum --ddt=s8 \
    3x3
16:SKIPPED (Case not supported) (0 ms) __REPRO: --engine=gpu --sum 4
[   5][DST][0:5] exp_f32:           1 exp:           1 got:           0 diff:       1 rdiff:       1
[COMPARE_STATS][DST]: trh=0 err_max_diff:       1 err_max_rdiff:       1
17:FAILED (errors:2 total:64) __REPRO: --reorder 8x8
# 18:FAILED __REPRO: --reorder 9x9
7x7 # total: 49
===========================================================
= Failed cases summary (--summary=no-failures to disable) =
===========================================================
17:FAILED (errors:2 total:64) __REPRO: --reorder 8x8
============================
tests:18 passed:16 skipped:1 mistrusted:0 unimplemented:0 invalid_arguments:0 failed:1 listed:0
total: 0.02s; create_pd: 0.00s (1%); fill: 0.01s (40%);
X
exits 0 qbench --mode=list --batch=transcript
same "$(<out)" $'sum --ddt=s8 3x3\nsum --unhonoured=engine:gpu 4\nquantize 8x8\nquantize 7x7'
echo 'Segmentation fault' >>transcript
exits 2 qbench --mode=list --batch=transcript
has err 'transcript:16: '

echo '--ddt=f32,s8 --inplace=true 4 --engine=gpu --ddt= 4' >skips
exits 0 qbench --driver=sum --batch=skips --backend=native --mode=check --csv=skips.csv
same "$(column status skips.csv | xargs)" 'pass invalid unsupported'
has skips.csv 'cannot honour --engine'

refused() {
    printf '\n%b\n' "$1" >bad
    list 2 bad
    has err "$2"
}
refused '--dtd=s8 4' "bad:2: unknown option 'dtd'"
refused '4\n--ddt=s9' "bad:3: ddt: unknown data type 's9'"
refused '--reorder --attr-zero-points=src:common:300:s8 4' 'bad:2: .*300 is outside s8'
refused '--reorder --attr-zero-points=dst:common:-1:u4 4' 'bad:2: .*-1 is outside u4'
refused '--reorder --attr-scales=src:common:1e5:f16 4' 'bad:2: .*100000 is outside f16'
refused '--reorder --attr-scales=src:common:1e-9:f16 4' 'bad:2: .*would be 0 as f16'
refused '--scales=1e-60 4' 'bad:2: .*would be 0 as f32'
refused '4y4' "bad:2: .*'4y4'"
refused '--batch=absent' 'bad:2: absent: No such file'
refused '--batch=./bad' 'bad:2: .*includes itself'
echo '--batch=../bad' >sets/back
refused '--batch=sets/back' 'sets/back:1: .*includes itself'
refused '4\0' 'UTF-16, or not text'
many=$(seq -s, 1500)
refused "--scales=$many --views=$(printf ',%.0s' {1..1500}) 4" 'bad:2: .*the limit is 1000000'
refused "--scales=$many,$many" 'limit of 2000 alternatives'

touch deep40 wide20
for i in {0..39}; do echo "--batch=deep$((i + 1))" >"deep$i"; done
refused '--batch=deep0' 'nest deeper'
for i in {0..19}; do echo "--batch=wide$((i + 1)) --batch=wide$((i + 1))" >"wide$i"; done
refused '--batch=wide0' 'limit of 10000 batch files'
