# A mixed load, daemons killed at random under it, and the check that each task ran exactly once.
# Submitters add "JOB.TASK" to `acknowledged`, "EARLIER LATER" to `dependencies`, and whatever went
# wrong to `complaints`.
# shellcheck shell=bash

SUBMITTERS=3
ARRAY_SIZE=6
LONGEST_PAUSE_MS=80

submit_task() { # submit_task OPTION...: prints the job id
    local said
    said=$(qsub -terse -cwd -o /dev/null -j y "$@" counted.sh 2>>complaints) ||
        echo "status $? from qsub $*" >>complaints
    echo "${said%%[!0-9]*}"
}

submit_single() {
    JOB=$(submit_task "$@")
    echo "$JOB." >>acknowledged
}

submit_array() {
    JOB=$(submit_task -t "1-$ARRAY_SIZE" "$@")
    seq -f "$JOB.%g" "$ARRAY_SIZE" >>acknowledged
}

submit_after() { # submit_after JOB FUNCTION OPTION...
    "$2" -hold_jid "$1" "${@:3}"
    echo "$1 $JOB" >>dependencies
}

# Waiting for the last job of each round keeps the backlog short, however slow the machine is.
submit_round() {
    submit_single
    submit_single -r y
    submit_array -r y
    submit_after "$JOB" submit_single
    submit_after "$JOB" submit_array -sync y
}

submit_until_told() {
    submit_round
    while [ -e submitting ]; do
        submit_round
    done
}

start_submitters() {
    touch submitting acknowledged dependencies complaints
    local i
    for ((i = 0; i < SUBMITTERS; i++)); do
        in_background "submitter$i" submit_until_told
    done
}

stop_submitters() {
    rm submitting
    local i
    for ((i = 0; i < SUBMITTERS; i++)); do
        PATIENCE=60 exits_with "submitter$i" 0 || return
    done
    eventually no_jobs
}

kill_one() { # kill_one master|execd|spawner; an execd has no spawner until it has had a job
    local pid
    if [ "$1" = spawner ]; then
        pid=$(spawner_pid) || return 0
    else
        pid=$(daemon_pid "$1")
    fi
    kill -9 "$pid"
    echo "$1" >>kills
}

kill_at_random() { # kill_at_random SEED ROUNDS
    local choices=(master master execd execd 'master execd' spawner 'spawner execd')
    local round pause victim
    RANDOM=$1
    for ((round = 0; round < $2; round++)); do
        printf -v pause '0.%03d' $((RANDOM % LONGEST_PAUSE_MS))
        sleep "$pause"
        for victim in ${choices[RANDOM % ${#choices[@]}]}; do
            kill_one "$victim"
        done
        drover start || return
    done
}

matches_acknowledged() { # matches_acknowledged WHAT <TASKS
    local difference
    difference=$(sort | diff <(sort acknowledged) -) ||
        fail "$1 (>) differ from the acknowledged tasks (<):" "$difference"
}

tasks_in_qacct() {
    qacct -j | awk '$1 == "jobnumber" { job = $2 } $1 == "taskid" { print job "." ($2 + 0 ? $2 : "") }'
}

tasks_in_accounting_file() { awk -F: '!/^#/ { print $6 "." ($36 ? $36 : "") }' "$(accounting_file)"; }
failed_records() { awk -F: '!/^#/ && ($12 || $13)' "$(accounting_file)"; }
misnumbered_events() { drover events | awk '$1 != NR { print; exit } END { if (!NR) print "none" }'; }

broken_dependencies() {
    awk -F'[. ]' 'FILENAME == "runs" { last[$1] = FNR; if (!first[$1]) first[$1] = FNR; next }
                  last[$1] > first[$2]' runs dependencies
}

each_task_ran_once() {
    [ -s acknowledged ] || fail "nothing was submitted" || return
    prints '' cat complaints &&
        matches_acknowledged "the runs" <runs &&
        tasks_in_qacct | matches_acknowledged "qacct's records" &&
        tasks_in_accounting_file | matches_acknowledged "the accounting file's lines" &&
        prints '' failed_records &&
        prints '' broken_dependencies &&
        prints '' misnumbered_events
}
