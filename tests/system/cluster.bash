# Gives each case a cluster of its own, with four slots, and adds to the conformance suite's helpers.
# A case may stop, kill or reconfigure it at will. `drover` must be on PATH.
# shellcheck shell=bash
load ../conformance/helpers

eval "conformance_$(declare -f setup)"

setup() {
    conformance_setup
    make_cluster "$WORK/cluster"
}

teardown() {
    cd /
    rm -f "$WORK/gate.sh"
    remove_cluster
    rm -rf "$WORK"
}

make_cluster() { # make_cluster DIRECTORY [SLOTS]: makes it the current cluster, and starts it
    export DROVER_ROOT=$1 SGE_ROOT=$1 SGE_CELL=default
    drover init --slots "${2:-4}" >/dev/null
    drover start
}

remove_cluster() { # kills the current cluster's jobs and daemons; shows its logs if the case failed
    [ -n "${BATS_TEST_COMPLETED:-}" ] || tail -n 40 "$DROVER_ROOT"/log/* >&2 || true
    if timeout 60 drover start; then
        qmod -d '*' || true
        qdel -f -u '*' || true
        eventually prints '' ls "$DROVER_ROOT/spool" || true
    fi >/dev/null 2>&1
    timeout 60 drover stop
}

daemon_pid() { cat "$DROVER_ROOT/run/$1.pid"; } # daemon_pid master|execd
is_dead() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
# A shell that is stopped amid a vfork stays in state D, waiting for its stopped child.
is_stopped() {
    grep -qs '^State:.T' "/proc/$1/status" ||
        { grep -qs '^State:.D' "/proc/$1/status" && pgrep -P "$1" --runstates T >/dev/null; }
}
crash() { # crash master|execd: kill -9, and wait until it is gone
    local pid
    pid=$(daemon_pid "$1") && kill -9 "$pid" && eventually is_dead "$pid"
}
needs_root() { ((EUID == 0)) || skip "needs root"; }
