# What the fault cases share, on top of a cluster for each case.
# shellcheck shell=bash disable=SC2016
load ../system/cluster

eval "cluster_$(declare -f setup)"

# counted.sh [STATUS] adds "JOB.TASK" to the file `runs`. held.sh does too, and writes its process
# id and its shepherd's to pid.JOB and shepherd.JOB; then it runs until `release`, and exits likewise.
setup() {
    cluster_setup
    : >runs
    local count='echo "$JOB_ID.${SGE_TASK_ID#undefined}" >>runs'
    script counted.sh "$count" 'exit "${1:-0}"'
    script held.sh "$count" 'echo $$ >"pid.$JOB_ID"' 'echo $PPID >"shepherd.$JOB_ID"' \
        '. ./gate.sh' 'exit "${1:-0}"'
}

drover() { timeout -k 2 90 drover "$@"; }

crash_both() { crash master && crash execd; }
restart_master() { crash master && drover start; }
spawner_pid() { pgrep -P "$(daemon_pid execd)" -x drover-spawner; }
job_pid() { cat "$WORK/pid.$1"; }
is_alive() { ! is_dead "$1"; }
results_are_spooled() { # a shepherd locks its run's record until the result is in it
    local file
    for file in "$DROVER_ROOT"/spool/*; do
        flock --nonblock --shared 0 <"$file" || return
    done
}
is_healthy() { drover status >/dev/null; }

run_count() { awk -F. -v job="$1" '$1 == job { n++ } END { print n + 0 }' "$WORK/runs"; }
ended_with() { # ended_with JOB STATUS: it ran once, and has one record, with that exit status
    finished "$1" &&
        prints "$2" acct_field "$1" exit_status &&
        prints 0 acct_field "$1" failed &&
        prints 1 run_count "$1"
}
takes_and_runs_a_job() {
    local job
    job=$(submit counted.sh) && ended_with "$job" 0
}
leaves_nothing_behind() { eventually prints '' find "$DROVER_ROOT"/{spool,tmp} -mindepth 1; }
shorten_alarms() { qconf -mattr global load_report_time 0.2 global >/dev/null; }

accounting_file() { echo "$DROVER_ROOT/default/common/accounting"; }
accounted_jobs() { awk -F: '!/^#/ { print $6 }' "${1:-$(accounting_file)}" | xargs; }

# in_background NAME COMMAND...: its output goes to NAME.out and NAME.err, and its status to NAME.status.
in_background() {
    {
        local status=0
        "${@:2}" >"$1.out" 2>"$1.err" || status=$?
        echo "$status" >"$1.status"
    } <&0 >/dev/null 2>&1 3>&- &
}
exits_with() { eventually test -s "$1.status" && file_is "$1.status" "$2"; } # exits_with NAME STATUS
