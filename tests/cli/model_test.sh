#!/usr/bin/env bash
# From a program's log to a verdict on the program: its coverage, and how a run differs from it.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# copy SIZE MS and other PRIMITIVE MS print the line of one call.
copy() { echo "onednn_verbose,v1,primitive,exec,cpu,reorder,my:kernel,undef,src:f32::blocked:a::f0 dst:f32::blocked:a::f0,,,$1,$2"; }
other() { echo "onednn_verbose,v1,primitive,exec,cpu,$1,ref,undef,,,,4,$2"; }
header() {
    printf 'onednn_verbose,v1,info,%s\n' 'oneDNN v3.5.0 (commit N/A)' 'cpu,runtime:threadpool,nthr:7' \
        "cpu,isa:$1" 'gpu,runtime:OpenCL'
}
{ header 'Intel AVX10.1 and Intel AMX with bfloat16 and 8-bit integer support' &&
    copy 64 40 && copy 64 40 && copy 32 17 && other shuffle 3; } >most.log
{ copy 64 20 && copy 32 10 && other rnn 60 && other shuffle 10; } >third.log
check=(qbench --mode=check --threads=1 --csv=run.csv)

exits 0 "${check[@]}" --log=most.log
has out '^OK: .* 2 pass, over 97% of the logged time\. Not covered: shuffle\.$'
has out '^Warning: the log has version 3.5.0, runtime threadpool, ISA avx512_core_amx, threads 7\. This run differs: version .*, threads 1\.$'
has out '^  quantize 64 \(80.0% of the logged time\): .*, and my:kernel in the log'
same "$(joined calls) $(joined logged_pct) $(distinct log_library)" "2 1 80 17 3.5.0"

# A run like the log has nothing to warn of.
sed -E "/isa:|runtime/d; s/v3.5.0/v$(distinct library)/; s/my:kernel/$(distinct impl)/" most.log >alike.log
exits 0 "${check[@]}" --log=alike.log
lacks out Warning

exits 0 "${check[@]}" --log=most.log --driver=quantize
exits 3 "${check[@]}" --log=most.log --driver=sum

for isa in 'AVX-512 with float16, Intel DL Boost and bfloat16 support =avx512_core_fp16' \
    'AVX-512 with Intel DL Boost and bfloat16 support=avx512_core_bf16' 'AVX2=avx2' \
    'AVX10.1 and Intel AMX with bfloat16, float16 and 8-bit integer support=avx512_core_amx_fp16'; do
    { header "Intel ${isa%=*}" && copy 4 1; } | exits 0 qbench import
    has out "^logged .* isa = \"${isa#*=}\""
done

# Too little coverage is undecided, whichever way the set and its reports travel.
exits 0 qbench import third.log
mv out third.lua
for source in --log=third.log --batch=third.lua; do
    exits 5 "${check[@]}" "$source"
    has out '^UNDECIDED: less than 90% .* over 30% of the logged time\. Not covered: rnn, shuffle\.$'
done
exits 0 "${check[@]}" --batch=third.lua --allow=unsupported
exits 5 qbench compare run.csv run.csv
exits 5 qbench ab --base=native --new=onednn --mode=check --csv=ab.csv --markdown=ab.md --batch=third.lua
has ab.md 'over 30% of the logged time'
exits 5 "${check[@]}" --log=most.log --match=32
has out 'over 17% .* Not covered: shuffle, what --match left out'
exits 5 "${check[@]}" --log=most.log --batch=third.lua
has out 'over 63.5% '
other rnn 1 >none.log
exits 5 "${check[@]}" --log=none.log --driver=sum 8
{ copy 4 1 && copy 4 1 | cut -c-70; } >cut.log
exits 5 "${check[@]}" --log=cut.log
has out 'over 50% .* Not covered: unreadable lines'

# Each ISA and thread count covers the same time, and shards share it.
exits 5 qbench --mode=check --threads=1,2,3,4 --csv=run.csv --log=third.log
for log in most:0 third:5; do
    for shard in 1 2; do
        exits "${log#*:}" qbench --mode=check --shard=$shard/2 --csv=$shard.csv --log="${log%:*}.log"
    done
    exits "${log#*:}" qbench merge 1.csv 2.csv --csv=all.csv
done

exits 2 "${check[@]}" --log=absent.log
has err '--log: absent.log: No such file'
exits 2 "${check[@]}" --log= --driver=sum 8
exits 2 qbench --log=most.log --csv=most.log
for bad in 'ms = -1' 'mss = 1' 'isa = {}' '"3.5"' 'library = "3\n5"'; do
    printf '\nlogged { %s }\n' "$bad" >bad.lua
    exits 2 "${check[@]}" --batch=bad.lua
    has err 'bad.lua:2: '
done

# A program is run with logging on. Its options are its own, and its output stays out of the set.
# shellcheck disable=SC2016
program=(sh -c 'echo "hello $1"; [ "$ONEDNN_VERBOSE" = 1 ] && cat third.log; exit "$2"' program --help)
ONEDNN_VERBOSE=0 exits 0 qbench import -- "${program[@]}" 0
has err '^hello --help$'
has err "^oneDNN took [0-9.]+% of the program's wall time"
same "$(grep -v 'wall time' out)" "$(<third.lua)"
exits 5 qbench import -- "${program[@]}" 3
has out '^quantize'
has err '^UNDECIDED: .*the program failed'
exits 2 qbench import -- true
has err 'true logged nothing'
exits 2 qbench import -- ./absent
exits 2 qbench import --
