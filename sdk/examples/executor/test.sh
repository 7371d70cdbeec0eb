#!/bin/sh
# `make check` runs this. It tries the executor in a private cluster, which is removed afterwards.
set -eu
[ "${1:-}" = inside ] || exec timeout 120 drover run --slots 1 -- sh "$0" inside
cd "$DROVER_ROOT/tmp"

qconf -mattr global executor expendable global
drover stop execd
drover start

# The job leaves a process behind, which the executor has to kill before the job counts as ended.
echo 'sleep 600 & cat /proc/self/oom_score_adj' | qsub -cwd -sync y -o score
[ "$(cat score)" = 1000 ] || { echo "the job's score is $(cat score)"; exit 1; }
echo passed
