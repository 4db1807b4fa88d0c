#!/usr/bin/env bash
# Builds and judges one commit, for `git bisect run`. See docs/tracking.md.
#
#     git bisect run bisect.sh wrong  BUILD qbench --onednn=LIB --mode=check PROBLEM...
#     git bisect run bisect.sh slower BUILD qbench ab --base=GOOD --new=LIB PROBLEM...
#
# BUILD is a shell command that makes LIB from the commit that is checked out.
set -u
good=0 bad=1 skip=125 abort=255

if (($# < 3)) || [[ $1 != wrong && $1 != slower ]]; then
    echo "usage: git bisect run $0 wrong|slower BUILD qbench ARGUMENT..." >&2
    exit $abort
fi
sought=$1 build=$2
shift 2
folder=$(mktemp -d) || exit $abort
trap 'rm -rf "$folder"' EXIT

sh -c "$build" || exit $skip
"$@" --csv="$folder/report.csv"
case $sought:$? in
wrong:0 | wrong:4) exit $good ;;
wrong:1 | slower:4) exit $bad ;;
# ab also exits 0 if it could rule out only a large slowdown. One commit that is wrongly called good
# would send the whole search astray.
slower:0) if grep -q ',inconclusive,' "$folder/report.csv"; then exit $skip; else exit $good; fi ;;
# A wrong result is not timed, so it says nothing about a slowdown.
slower:1 | *:3 | *:5) exit $skip ;;
# Bad usage or a signal would hit every other commit too.
*) exit $abort ;;
esac
