# For cases that run under with-sge: starts a Drover cluster beside Grid Engine's.
# The q* commands are Grid Engine's, and after in_drover they are Drover's.
# shellcheck shell=bash
bats_require_minimum_version 1.5.0
load ../conformance/helpers

DROVER_BIN=$(dirname "$(command -v drover)")
in_drover() { (export PATH=$DROVER_BIN:$PATH SGE_ROOT=$DROVER_ROOT && "$@"); } # in_drover COMMAND...

eval "conformance_$(declare -f setup)"

setup() {
    conformance_setup
    export DROVER_ROOT=$WORK/cluster
    drover init --slots 4 >/dev/null
    drover start
}

teardown() {
    cd /
    rm -f "$WORK/gate.sh"
    in_drover qdel -f -u '*' >/dev/null || true
    eventually prints '' ls "$DROVER_ROOT/spool" || true
    timeout 60 drover stop
    rm -rf "$WORK"
}
