#!/bin/bash
# The manual's table of drivers has the names and the fields that the program has.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

manual=$root/docs/drivers.md
# shellcheck disable=SC2016 # The backticks are Markdown.
everywhere=$(sed -n '/^Every driver has these fields/,/^A driver has/s/^| \(`[^|]*`\) |.*/\1/p' "$manual" |
    tr -d '`,' | xargs | tr ' ' '|')

qbench --help | sed -En '/^Drivers/,/^$/s/^  (\S+) .*/\1/p' | while read -r driver; do
    qbench --driver="$driver" --help >help
    sed -En 's/^  --([a-z_-]+).*/\1/p' help >fields
    same "$(grep -Ecx "$everywhere" fields)" "$(tr '|' '\n' <<<"$everywhere" | wc -l)"
    echo "$driver|$(sed -n 's/^Also called \(.*\)\.$/\1/p' help)|$(grep -Evx "$everywhere" fields | xargs)"
done >program
awk -F ' *[|] *' '/^[|] \[`/ { sub(/\].*/, "", $2); print $2 "|" $3 "|" $5 }' "$manual" | tr -d '[`,' >table
diff program table >out || die "docs/drivers.md differs from --help"

# benchdnn's other drivers are refused by name, wherever a driver can be named.
for name in rnn lrn shuffle brgemm graph; do
    has "$manual" "\`$name\`"
    echo "$name { dims = 1 }" >set.lua
    echo "--$name 1" >problems
    for source in --driver=$name --$name --batch=set.lua --batch=problems; do
        exits 2 qbench "$source"
        has err "driver $name is not supported"
    done
done
