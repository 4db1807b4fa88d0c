#!/usr/bin/env bash
# Empty or repeated options are refused, as is output that would overwrite an input or a report.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

native=(qbench --backend=native --mode=check)

for option in onednn isa threads impl rerun csv junit; do
    exits 2 qbench "--$option=" --driver=sum 8
    has err "--$option is empty"
done
exits 2 qbench --isa=avx2, --driver=sum 8
has err 'isa: an entry is empty'
exits 0 "${native[@]}" --label= --match= --driver=sum 8

while read -r first second; do
    exits 2 qbench "$first" "$second" --driver=sum 8
    has err "${first%=*} is given twice"
done <<'TABLE'
--isa=avx2 --isa=sse41
--match=8 --match=9
--onednn=2.6.3 --onednn=3.13.4
--threads=1 --threads=2
--mode=check --mode=perf
--strict --strict=false
TABLE
exits 0 "${native[@]}" --mode=check --driver=sum 8

echo 'sum { dims = require "module" }' >set.lua
echo 'return 8' >module.lua
echo '--sum --batch=inner' >outer
echo '8' >inner
for name in base new third; do exits 0 "${native[@]}" --batch=set.lua --csv=$name.csv; done
ln -s base.csv link.csv
kept=(set.lua module.lua outer inner base.csv new.csv)
cat "${kept[@]}" >before

# keeps_files CAUSE COMMAND...: the command is refused for that cause, and changes no file.
keeps_files() {
    exits 2 "${@:2}"
    has err "$1"
    cat "${kept[@]}" | cmp - before
}
keeps_files 'an input' "${native[@]}" --batch=set.lua --csv=./set.lua
keeps_files 'a Lua file' "${native[@]}" --batch=set.lua --junit=module.lua
keeps_files 'an input' "${native[@]}" --batch outer --html=inner
keeps_files 'an input' "${native[@]}" --rerun=base.csv --csv=base.csv
keeps_files 'an input' qbench compare base.csv new.csv --csv=link.csv
keeps_files 'an input' qbench merge base.csv --csv=base.csv
keeps_files 'an input' qbench ab --base=native --new=native --batch=outer --markdown=outer
keeps_files 'a CSV report' qbench report --html base.csv new.csv
keeps_files 'a CSV report' qbench report --bencher base.csv new.csv
keeps_files 'the report of a run' qbench history --csv base.csv new.csv third.csv
keeps_files 'the report of a run' qbench compare --csv base.csv new.csv third.csv
keeps_files 'both name' "${native[@]}" --batch=set.lua --csv=one --junit=./one
keeps_files 'both name' "${native[@]}" --batch=set.lua --csv=- --html=/dev/stdout
[[ ! -e one ]] || die "a refused run left a file"
exits 0 "${native[@]}" --batch=set.lua --csv=/dev/null --junit=/dev/null
