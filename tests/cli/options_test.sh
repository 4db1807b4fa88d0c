#!/usr/bin/env bash
# No option is lost in silence, and no output destroys a file that the user did not mean to replace.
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

# spares CAUSE COMMAND...
spares() {
    exits 2 "${@:2}"
    has err "$1"
    cat "${kept[@]}" | cmp - before
}
spares 'an input' "${native[@]}" --batch=set.lua --csv=./set.lua
spares 'a Lua file' "${native[@]}" --batch=set.lua --junit=module.lua
spares 'an input' "${native[@]}" --batch outer --html=inner
spares 'an input' "${native[@]}" --rerun=base.csv --csv=base.csv
spares 'an input' qbench compare base.csv new.csv --csv=link.csv
spares 'an input' qbench merge base.csv --csv=base.csv
spares 'an input' qbench ab --base=native --new=native --batch=outer --markdown=outer
spares 'a CSV report' qbench report --html base.csv new.csv
spares 'a CSV report' qbench report --bencher base.csv new.csv
spares 'the report of a run' qbench history --csv base.csv new.csv third.csv
spares 'the report of a run' qbench compare --csv base.csv new.csv third.csv
spares 'both name' "${native[@]}" --batch=set.lua --csv=one --junit=./one
spares 'both name' "${native[@]}" --batch=set.lua --csv=- --html=/dev/stdout
[[ ! -e one ]] || die "a refused run left a file"
exits 0 "${native[@]}" --batch=set.lua --csv=/dev/null --junit=/dev/null
