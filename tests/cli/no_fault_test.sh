#!/bin/bash
# With no fault planted, nothing in the shipped sets fails, apart from the library's known issues.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/faults.sh
source "$root/tests/cli/faults.sh"

# A sanitized build is ten times slower. It looks for errors in the harness, so a sample is enough.
sample=1
! is_sanitized || sample=12

# The backend copies every tensor in each call. By default glibc would map and unmap each large
# copy, which is a quarter of this test's time.
export GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x100000000
GLIBC_TUNABLES+=:glibc.malloc.hugetlb=1
exits 0 check_faulty --batch="$root/inputs/ci.lua" --shard=$sample/$sample
