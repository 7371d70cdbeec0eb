#!/bin/sh
# `make check` runs this. It tries the hook in a private cluster, which is removed afterwards.
set -eu
[ "${1:-}" = inside ] || exec timeout 120 drover run --slots 1 -- sh "$0" inside
cd "$DROVER_ROOT/tmp"

variables=$DROVER_ROOT/site.env
printf '# For all jobs\r\n\r\nLICENCE=27000@server\r\n' >"$variables"
chmod 644 "$variables"
qconf -mattr queue prolog "envfile:$variables" all.q

qsub -cwd -sync y -o seen -b y printenv LICENCE
[ "$(cat seen)" = 27000@server ] || { echo "the job saw: $(cat seen)"; exit 1; }
echo passed
