#!/bin/sh
# `make check` runs this. It tries the observer in a private cluster, which is removed afterwards.
set -eu
[ "${1:-}" = inside ] || exec timeout 120 drover run --slots 1 -- sh "$0" inside
cd "$DROVER_ROOT/tmp"

log=$PWD/failures
qconf -mattr global qmaster_params "failure_log=$log" global
qconf -aattr global observers failure_log global

qsub -cwd -sync y -b y true
echo 'exit 3' | qsub -cwd -sync y -t 5 || true

until [ -s "$log" ]; do sleep 0.1; done
[ "$(cat "$log")" = 'job 2 task 5 status 3' ] || { cat "$log"; exit 1; }
echo passed
