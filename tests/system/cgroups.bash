# What the tests of cgroups share. Load it after `cluster`.
# shellcheck shell=bash disable=SC2034

# It touches 100 MiB and no more, whether or not a limit holds.
HOG='dd if=/dev/zero of=/dev/null bs=100M count=1 2>/dev/null'

status_of() { drover status --json | jq -er ".$1"; }
needs_cgroups() { # needs_cgroups [ABILITY]
    eventually status_of executor
    [ "$(status_of executor)" = cgroup ] || skip "$(status_of unenforced)"
    [[ $(status_of unenforced) != *"${1:-freezing}"* ]] || skip "$(status_of unenforced)"
}
params() { qconf -rattr global cgroups_params "$*" global; }
restart_execd() { drover stop execd && "$@" drover start execd && eventually status_of executor; }
result() { qacct -j "$1" --json | jq -r ".[0].result | $2"; }

# Starts a job that has a detached child. Sets JOB, PID, CHILD, and CLUSTER to its cluster's group.
start_job() {
    script family.sh "setsid sleep 600 & echo \$! >$WORK/child.\$JOB_ID" "echo \$\$ >$WORK/pid.\$JOB_ID" "exec $WORK/gate.sh"
    JOB=$(submit "$@" family.sh)
    running "$JOB"
    PID=$(cat "pid.$JOB") CHILD=$(cat "child.$JOB")
    CLUSTER=$(grep -o 'drover-[^/]*' "/proc/$PID/cgroup" | tail -n 1)
}
groups() { find /sys/fs/cgroup -type d -path "*/$CLUSTER${1:+/$1}" 2>/dev/null || true; } # groups [NAME]
control() { # control FILE...: those of these files that $JOB's groups have
    local group file
    for group in $(groups "$JOB.*"); do
        for file; do [ ! -e "$group/$file" ] || cat "$group/$file"; done
    done
}
is_frozen() { control cgroup.events freezer.state | grep -qx 'frozen 1\|FROZEN'; }
is_v2() { [ -e /sys/fs/cgroup/cgroup.controllers ]; }
shepherd_of() { awk '/^PPid/ { print $2 }' "/proc/$1/status"; }
