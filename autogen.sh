#!/bin/sh
# Generates the configure script. Run it once after cloning.
set -eu
cd "$(dirname "$0")"
mkdir -p m4
exec autoreconf --install
