#!/bin/sh
# `make check` runs this. It tries the client in a private cluster, which is removed afterwards.
set -eu
[ "${1:-}" = inside ] || exec timeout 120 drover run --slots 1 -- sh "$0" inside
program=$PWD/run_and_wait
cd "$DROVER_ROOT/tmp"

"$program" -cwd -b y true
if "$program" -cwd -t 4 -b y false >said; then
    echo 'a job that failed was taken for a success'
    exit 1
fi
[ "$(cat said)" = 'task 4 ended with status 1' ] || { cat said; exit 1; }
echo passed
