#!/bin/sh
# `make check` runs this. It tries the sensor in a private cluster, which is removed afterwards.
set -eu
[ "${1:-}" = inside ] || exec timeout 120 drover run --slots 1 -- sh "$0" inside
cd "$DROVER_ROOT/tmp"

qconf -sc >complexes
echo 'scratch_free scratch_free MEMORY <= YES NO 0 0' >>complexes
qconf -Mc complexes
qconf -mattr global sensor_params "scratch=$PWD" global
qconf -aattr global sensors scratch_space global

# The job can start only once the host has reported the value.
qsub -cwd -sync y -l scratch_free=1K -b y true
qhost -F scratch_free | grep 'scratch_free='
echo passed
