#!/bin/bash
# The sweep command: which inputs it takes, and how it measures and reports their errors.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

sweep() { qbench sweep --threads=1 --csv=sweep.csv "$@"; }
faulty() { QBENCH_FAULT=$1 sweep --backend="$build/tests/faulty.so" "${@:2}"; }
total() { column "$1" sweep.csv | awk '{ sum += $1 } END { print sum }'; }

# Every code of a type is taken once, and each binade gets a row.
exits 0 faulty none --alg=tanh --dt=bf16 --html=sweep.html
same "$(total inputs)" 65536
same "$(column inputs_kind sweep.csv | grep -c normal)" $((2 * 254 + 2))
has out '-infinity gives -1;.* \+denormal gives 9\.18e-41 to .*nan gives nan'
has sweep.html max_ulp_input
exits 0 faulty none --sdt=s8,u4,f8_e4m3,f4_e2m1,e8m0
same "$(total inputs)" $((256 + 16 + 256 + 16 + 256))

# Both ends of a range are included, and --stride takes every nth input of it.
exits 0 faulty none --sdt=s32 --from=-5 --to=70000
same "$(total inputs)" 70006
exits 0 faulty none --alg=exp --dir=BWD_D --from=-2 --to=-1 --stride=1024
same "$(total inputs)" 8193

# An error in a narrow range is found, and reported in the row of its binade.
exits 1 faulty 'band 3' --alg=tanh --from=1 --to=8 --stride=101
same "$(paste -d' ' <(column status sweep.csv) <(column least_input sweep.csv) | grep -c '^fail')" 1
has sweep.csv ',normal,fail,2\.0'
has out 'worst ULP +1\.6.e\+03 +at (2\.9|3\.0)'

# An error is measured, whether or not it breaks the limit.
exits 0 faulty 'ulps 1' --alg=tanh --from=1 --to=2 --stride=101
has out 'worst ULP +1\.[0-9]+ '
exits 1 faulty 'ulps 1' --alg=square --from=1 --to=2 --stride=101
has out 'worst ULP +1\.5 '
exits 1 faulty 'ulps 20' --alg=tanh,tanh_dst --dir=BWD_D --from=0.25 --to=0.5 --stride=101
same "$(grep -c '^fail' out)" 2
exits 1 faulty ties_away --sdt=bf16 --ddt=s8
has out 'share of limit .* at -?0\.5: got -?1, right -?0\.5'

exits 1 faulty crash --alg=relu,abs --dt=bf16
same "$(column status sweep.csv | xargs)" 'crash crash'

# The installed oneDNN keeps within the limits, known issues aside.
exits 0 sweep --alg=all --dir=FWD_D,BWD_D --stride=1000003
has out '^pass: eltwise --alg=swish --alpha=1 '
exits 0 sweep --alg=tanh --impl=ref --stride=1000003
has sweep.csv ',ref:'

# Zero is an input like any other.
exits 1 faulty 'ulps 1000' --alg=exp --from=0 --to=0

# A range in which no result is promised leaves the run undecided.
exits 5 faulty none --alg=sqrt --dir=BWD_D --from=-4 --to=-2 --stride=100003
has out '^UNDECIDED: 1 problem had no input with a promised result'
lacks out 'no problem ran'

exits 3 sweep --alg=round --dir=BWD_D
exits 3 sweep --sdt=u8 --from=300
exits 2 sweep
exits 2 sweep --alg=tanh --sdt=f32
exits 2 sweep --alg=tanh --stride=0
exits 2 sweep --alg=tanh --from=2 --to=1
exits 2 sweep --alg=tanh,gelu_erg
has err gelu_erf
