#!/bin/bash
# Problems stated in ranges: inputs/mxnet.lua passes, and catches faults in the handling of ranges.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/majors.sh
source "$root/tests/cli/majors.sh"
# shellcheck source=tests/cli/faults.sh
source "$root/tests/cli/faults.sh"

mapfile -t libraries < <(library_of_each_major)
mxnet=(qbench --batch="$root/inputs/mxnet.lua" --mode=check --csv=run.csv)

for library in "${libraries[@]}"; do
    exits 0 "${mxnet[@]}" --onednn="$library" --strict
    # Only bf16 may be missing, on an old CPU.
    same "$(paste <(column status run.csv) <(column problem run.csv) | grep -v -e '^pass' -e bf16)" ""
done

stale='of dst are wrong .* with new ranges'
caught mxnet 'key_lacks range:src' '^dequantize$' fail "$stale"
caught mxnet 'key_lacks range:dst' '^quantize$' fail "$stale"
caught mxnet 'key_lacks range:src1' '^add$' fail "$stale"
for fault in 'key_lacks range:'{weights,bias,sum} key_lacks_{min,max}; do
    caught mxnet "$fault" '^fc sum$' fail "$stale"
done
caught mxnet 'set_parameter convention 127' '^quantize$' fail 'of dst are wrong'
caught mxnet wide_output_range '^add$' fail 'of output_range are wrong'
caught mxnet neighbour_scale '^fc per channel$' fail 'of dst are wrong'
caught mxnet 'drop_parameter accumulate' '^multiply' fail 'of dst are wrong'

# The first call builds the kernels, and later calls find them.
exits 0 qbench --driver=quantize --ddt=s8 --ranges=dst:data 64 --csv=run.csv
for figure in first_call_us time_us; do
    column "$figure" run.csv >measured
    has measured '^[0-9]'
done

exits 0 qbench --driver=sum --sdt=u8:s8 --ddt=s32 '--ranges=SRC1:-1e+0:2.50 + src0:0:6' 8 --mode=list
has out ' --ranges=src:0:6\+src1:-1:2.5 8$'

# refuses CODE RANGES MESSAGE: a conversion with those ranges gives that exit code and message.
refuses() {
    exits "$1" qbench --driver=quantize --ddt=s8 --ranges="$2" 8 --mode=check --csv=run.csv
    cat out err >both
    has both "$3"
}
refuses 2 dst:3:1 'min 3 is above the max 1'
refuses 2 dst:0:0 'from 1e-6 to 1e9'
refuses 2 dts:0:1 "unknown tensor 'dts'"
refuses 2 src:data 'is not TENSOR:MIN:MAX'
refuses 2 dst:0:1+dst:data 'dst is given twice'
refuses 3 src:0:1+dst:data 'src takes no range'
