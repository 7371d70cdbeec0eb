# What the tests of preemption and calendars share. Load it after `cluster`, `probes` and `methods`.
# shellcheck shell=bash disable=SC2016

start_in() { # start_in QUEUE [OPTION...]: prints the id of a job that runs until it is released
    local job
    [ -e worker.sh ] || script worker.sh 'echo $$ >pid.$JOB_ID' ': >started.$JOB_ID' \
        'while [ -e gate.sh ] && [ ! -e go.$JOB_ID ]; do sleep 0.05; done'
    job=$(submit -q "$@" worker.sh) && running "$job" && echo "$job"
}

# Each looks at both the listing and the process.
stops_in() { eventually in_state "$1" "$2" && eventually is_stopped "$(cat "pid.$1")"; } # stops_in JOB STATE
goes_on() { eventually in_state "$1" r && eventually is_going "$(cat "pid.$1")"; }

state_of() { qstat -f -q "$1" | awk -v queue="$1@" 'index($1, queue) == 1 { print (NF > 5 ? $6 : "ok") }'; }
job_events() { drover events --json | jq -rs --argjson job "$1" 'map(select(.job == $job) | .type) | join(" ")'; }
