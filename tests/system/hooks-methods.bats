#!/usr/bin/env bats
# Lua in place of a queue's methods.
# shellcheck disable=SC2016
load cluster
load probes
load methods
load hooks

few_runs_of() { (($(failed_codes "$1" | wc -w) < 10)); }

@test "the scratch example makes a directory, and removes it when the job is deleted" {
    method=$(example scratch "s|/scratch/jobs|$WORK/scratch|")
    queue_has prolog "$method"
    queue_has epilog "$method"
    job=$(submit -o out -b y 'echo $SCRATCH; touch $SCRATCH/file; exec ./gate.sh')
    running "$job"
    file_is out "$WORK/scratch/$job.0"
    prints file ls "scratch/$job.0"
    qdel -f "$job"
    eventually prints '' ls scratch
}

@test "the health example disables the host and requeues the job" {
    cluster_has prolog "$(example health "s|\"/home\", \"/tools\"|\"$WORK/tools\"|")"
    job=$(submit ok.sh)
    eventually prints "all.q@$(this_host)" qselect -qs d
    has "$(drover why "$job")" 'tools is missing'
    mkdir tools
    qmod -e all.q
    finished "$job"
    prints '25 0' failed_codes "$job"
}

@test "the termination example sends INT, TERM and KILL" {
    queue_has terminate_method "$(example terminate 's/PAUSE_SECONDS = 10/PAUSE_SECONDS = 1/')"
    script stubborn.sh 'trap "echo INT >>log" INT' 'trap "echo TERM >>log" TERM' 'touch started.$JOB_ID' \
        'while :; do sleep 0.05; done'
    job=$(submit -S /bin/sh stubborn.sh)
    running "$job"
    qdel "$job"
    accounted "$job"
    file_is log INT TERM
    prints '137 (Killed)' acct_field "$job" exit_status
}

@test "an epilog sees the job, what it was granted, its status and its usage" {
    queue_has epilog "$(hook epilog 'function epilog(job)' "local file = io.open('$WORK/log', 'w')" \
        'file:write(table.concat({ job.id, job.task, job.name, job.user, job.queue, job.host,' \
        'job.requests.h_rt, job.granted.slots, job.exit_status, type(job.usage.cpu) }, " "))' \
        'file:close() end')"
    sync_job -N named -t 4 -pe smp 2 -l h_rt=0:1:0 -b y 'exit 3'
    file_is log "$JOB 4 named $(id -un) all.q $(this_host) 60 2 3 number"
}

@test "a starter wraps the command" {
    queue_has starter_method "$(hook starter 'function starter(job)' \
        'job.command = { "/usr/bin/env", "WRAPPED=yes", table.unpack(job.command) } end')"
    sync_job -o out -b y 'printenv WRAPPED'
    file_is out yes
}

@test "suspend and resume signal the job" {
    method=$(hook pause 'function suspend(job) job:signal("STOP"); job:log("paused") end' \
        'function resume(job) job:signal("CONT") end')
    queue_has suspend_method "$method"
    queue_has resume_method "$method"
    job=$(submit -b y 'echo $$ >pid; exec ./gate.sh')
    running "$job"
    qmod -sj "$job"
    eventually is_stopped "$(cat pid)"
    eventually logged "suspend of job $job: paused"
    qmod -usj "$job"
    eventually is_going "$(cat pid)"
}

@test "job:fail puts the job in error with its reason, and leaves the queue open" {
    queue_has prolog "$(hook prolog 'function prolog(job) job:fail("no input for " .. job.name) end')"
    job=$(submit -N hungry ok.sh)
    eventually in_state "$job" Eqw
    has "$(drover why "$job")" 'no input for hungry'
    queue_is_open
}

@test "a prolog with an error closes the queue, loses no job, and is followed by the epilog" {
    method=$(hook both 'function prolog(job)' 'return job.env.NONE .. ""' 'end' \
        'function epilog(job) job:log("cleaned up") end')
    queue_has prolog "$method"
    queue_has epilog "$method"
    job=$(submit -t 1-20 ok.sh)
    eventually prints "all.q@$(this_host)" qselect -qs E
    eventually in_state "$job" qw
    has "$(drover why "$job")" 'both.lua:2: attempt to concatenate'
    logged 'cleaned up'
    same "$(tasks "$job" qw)" "$(seq 20 | xargs)"
}

@test "a prolog that always requeues cannot spin" {
    queue_has prolog "$(hook prolog 'function prolog(job) job:requeue("not now") end')"
    job=$(submit ok.sh)
    eventually qacct -j "$job"
    has "$(drover why "$job")" 'not now'
    steadily few_runs_of "$job"
}

@test "a prolog that loops is stopped, and says where" {
    queue_has method_timeout 1
    queue_has prolog "$(hook prolog 'function prolog()' 'while true do end' 'end')"
    job=$(submit ok.sh)
    eventually prints "all.q@$(this_host)" qselect -qs E
    matches "$(queue_error)" 'prolog.lua:2: it ran for too long|took longer'
}

@test "commands take lists, and no shell reads a user's text" {
    queue_has prolog "$(hook prolog 'function prolog(job)' \
        'local status, output = job:run_as_owner({ "printf", "%s", job.env.TEXT })' \
        'job.env.SEEN = status .. output .. tostring(pcall(os.execute, "true")) end')"
    TEXT='$(touch bad); `id`' sync_job -v TEXT -o out -b y 'printenv SEEN'
    file_is out '0$(touch bad); `id`false'
}

@test "the daemon's environment does not reach a hook's commands" {
    drover stop
    SECRET=hidden drover start
    queue_has prolog "$(hook prolog 'function prolog(job)' \
        'job.env.SEEN = select(2, job:run_as_owner({ "env" })) end')"
    sync_job -o out -b y 'printenv SEEN'
    has "$(cat out)" PATH=
    lacks "$(cat out)" hidden
}