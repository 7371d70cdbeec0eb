#!/bin/sh
# `make check` runs this. It tries the policy in a private cluster, which is removed afterwards.
set -eu
[ "${1:-}" = inside ] || exec timeout 120 drover run --slots 1 -- sh "$0" inside
cd "$DROVER_ROOT/tmp"

qconf -mattr scheduler policies 'priority short_first backfill placement' global

# Live: the short job passes the long one.
qmod -d all.q
qsub -cwd -o order -l h_rt=10:00:00 -N long -b y echo long
qsub -cwd -o order -l h_rt=0:10:00 -N short -b y echo short
qmod -e all.q
qsub -cwd -sync y -hold_jid long,short -b y true
[ "$(xargs <order)" = 'short long' ] || { echo "the jobs ran as: $(xargs <order)"; exit 1; }

# Simulated: behind a job of 100 s wait one user's of 1000 s and another's of 10 s. They wait 109 s
# and 98 s; in the order of submission, the short one would wait 1098 s.
cat >trace.swf <<'TRACE'
1 0 0 100 1 -1 -1 1 100 -1 1 1 1 1 1 1 -1 -1
2 1 0 1000 1 -1 -1 1 1000 -1 1 2 1 1 1 1 -1 -1
3 2 0 10 1 -1 -1 1 10 -1 1 3 1 1 1 1 -1 -1
TRACE
drover config export >cluster.conf
drover simulate --json --config cluster.conf trace.swf >report
grep -Eq '"max_wait_s": ?109\b' report || { cat report; exit 1; }
echo passed
