#!/bin/bash
# The kernel cache and the compiler's process, under crowds, damage and signals. Usage: processes.sh HEDDLE PROGRAM
set -euo pipefail
heddle=$1 program=$2
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
export XDG_CACHE_HOME="$work/a café" TMPDIR=$work/tmp
mkdir "$TMPDIR"
kernels="$XDG_CACHE_HOME/heddle/kernels"

expect() {
    [ "$2" = "$3" ] || { echo "$1: got '$2', not '$3'"; exit 1; }
}
expect_right() { expect "$1" "$("$heddle" run "$program")" right; }
entries() { find "$kernels" -type f -printf '%f %i\n' | sort; }

for i in $(seq 16); do "$heddle" run "$program" >"$work/out$i" & done
wait
expect "sixteen processes on a cold cache" "$(cat "$work"/out* | grep -c '^right$')" 16
expect "one entry for each variant" "$(entries | wc -l)" 3
expect "what others may use" "$(find "$kernels" -perm /077)" ""

before=$(entries)
expect_right "a warm cache"
expect "nothing is compiled again" "$(entries)" "$before"

# Another build is one whose compiler has another build id, which is in its first page like the ELF header's padding.
mkdir -p "$work/other/bin" "$work/other/lib"
cp "$heddle" "$work/other/bin"
cp -a "$(dirname "$heddle")/../lib/heddle" "$work/other/lib"
printf x | dd of="$work/other/lib/heddle/heddle-compile" bs=1 seek=15 conv=notrunc status=none
expect "another build" "$("$work/other/bin/heddle" run "$program")" right
expect "it has entries of its own" "$(entries | wc -l)" 6

rm -r "$kernels"
expect_right "a deleted cache"
find "$kernels" -type f -exec dd if=/dev/zero of={} bs=64 count=4 seek=4 conv=notrunc status=none \;
expect_right "a corrupt cache"
find "$kernels" -type f -exec truncate -s 100 {} +
expect_right "a truncated cache"
expect "it is repaired" "$(find "$kernels" -type f -size 100c | wc -l)" 0

find "$kernels" -type f -delete
chmod -R a-w "$kernels"
expect_right "a read-only cache"
chmod -R u+w "$kernels"
rm -r "$kernels"
(ulimit -f 1 && expect_right "a full disk")
expect "what it leaves" "$(entries)" ""
XDG_CACHE_HOME=/dev/null/cache expect_right "no cache"

# Every compiler shares the program's stderr, so the end of that pipe shows that all have gone.
mkfifo "$work/pids" "$work/errors"
set -m # or a job would ignore SIGINT
for signal in INT KILL; do
    rm -r "$kernels"
    timeout 30 cat "$work/errors" >/dev/null &
    reader=$!
    "$heddle" run "$program" linger >"$work/pids" 2>"$work/errors" &
    command=$!
    read -r parent child <"$work/pids"
    expect "named shared memory" "$(grep -c /dev/shm "/proc/$parent/maps")" 0
    if [ $signal = INT ]; then kill -INT -- -$command; else kill -KILL "$parent"; fi
    status=0
    wait "$reader" || status=$?
    [ $signal = INT ] || kill -KILL "$child"
    wait
    expect "compilers outlive SIG$signal" "$status" 0
    expect "files outlive SIG$signal" "$(ls -A "$TMPDIR")" ""
done
