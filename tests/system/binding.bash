# What the tests of binding, RSMAP and GPUs share. Load it after `cluster` and `probes`.
# shellcheck shell=bash disable=SC2016

host_value() { qhost -F "$1" | sed -n "s/\.000000$//; s/^.*[gh][lc]:$1=//p" | sort -u; }
shows() { eventually prints "$2" host_value "$1"; } # shows NAME VALUE
is_told() { has "$(drover why "$1")" "$2"; }
waits_because() { eventually is_told "$@" && in_state "$1" qw; } # waits_because JOB WORDS
restart_execd() { drover stop execd && drover start execd; }

# hwloc believes in this machine, but the kernel does not: only its own processors can be set.
pretend() { # pretend DESCRIPTION TOPOLOGY
    export HWLOC_SYNTHETIC=$1
    restart_execd
    shows m_topology "$2"
}
needs_processors_0_and_1() { taskset -c 0 taskset -c 1 true || skip "needs processors 0 and 1"; }

# Starts a job that notes its environment and affinity, and stays. Its id is left in $JOB.
start_job() {
    script note.sh 'env >"env.$JOB_ID"' 'grep Cpus_allowed_list /proc/self/status | cut -f 2 >"cpus.$JOB_ID"' \
        "exec $WORK/gate.sh"
    JOB=$(submit "$@" note.sh)
    running "$JOB"
}
variable() { sed -n "s/^$2=//p" "$WORK/env.$1"; } # variable JOB NAME
job_prints() { # job_prints TEXT COMMAND OPTION...: a job of that one command writes TEXT
    script once.sh "$2"
    sync_job -j y -o once.out "${@:3}" once.sh || return
    same "$(cat once.out && rm once.out)" "$1"
}

needs_ability() { # needs_ability WORDS: as `drover status` names it
    local status
    eventually eval 'drover status --json | jq -e .executor'
    status=$(drover status --json)
    [[ $(jq -r .executor <<<"$status") == cgroup && $(jq -r .unenforced <<<"$status") != *"$1"* ]] ||
        skip "$(jq -r .unenforced <<<"$status")"
}
