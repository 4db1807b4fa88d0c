# Shows that known issues excuse no fault in a problem that the library gets right. Source it after
# lib.sh. tests/backends/broken/broken.c describes the faults.
# shellcheck shell=bash

# known_releases: the prefix of each installed library that the shipped entries name.
known_releases() {
    local library
    for library in /usr "${root:?}"/.onednn/*[0-9]; do
        qbench known --onednn="$library" >listed 2>err || continue
        if ! grep -q '^[^ ]* (' listed || grep -q 'which is judged as' listed; then continue; fi
        echo "$library"
    done
}

# rows_with STATUS FILE: the id, problem and ISA of each row whose status fits the regex, sorted.
rows_with() {
    # shellcheck disable=SC2016
    mlr --icsv --onidx --infer-none put -q -s wanted="$1" \
        'if ($status =~ @wanted) { print $id . " " . $problem . " on " . $isa }' "$2" | sort -u
}

# check_broken FAULT ARGUMENTS: writes the report FAULT.csv, whether the gate holds or not.
check_broken() {
    QBENCH_BROKEN=$1 qbench --backend="${build:?}/tests/broken.so" --mode=check --allow=known \
        --csv="$1.csv" "${@:2}" >out 2>err || (($? == 1)) || die "no verdict under the fault $1"
}

# excuses_no_sound_row ARGUMENTS: no row that passes becomes known if the library crashes, or if all
# or one of its results are wrong. The arguments give the library and the problems. The file "sound"
# receives the passing rows that some entry fits.
excuses_no_sound_row() {
    local fault fitting
    check_broken crash "$@"
    # The rows that crashed are those that an entry fits, and no other can become known. They are
    # selected by the start of their hashes, to keep the pattern short.
    fitting=$(rows_with 'crash|known' crash.csv |
        sed -E 's/^[^ ]*-(.{6})[^ -]* .*/\1/' | paste -sd '|')
    : >sound
    [[ -n $fitting ]] || return 0
    set -- "$@" --match="-($fitting)"
    exits 0 qbench --mode=check --allow=known --csv=sound.csv "$@"
    rows_with pass sound.csv >sound
    for fault in all last; do check_broken $fault "$@"; done
    for fault in crash all last; do
        rows_with known $fault.csv | comm -12 sound - | sed "s/^/$fault: /"
    done >out
    [[ ! -s out ]] || die "known issues excuse $(wc -l <out) faults in sound rows"
}
