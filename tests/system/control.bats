#!/usr/bin/env bats
# Changing jobs and queues, and the order in which jobs start.
# shellcheck disable=SC2016
load cluster
load probes

job_is() { json_is "$2" ".[0] | $3" qstat -j "$1" --json; } # job_is JOB EXPECTED FILTER
queue_is() { json_is "$1" '.queues[0].state' qstat -f --json; }

@test "qalter replaces the lists that it names, and keeps the rest" {
    job=$(submit -h -l h_rt=10,h_cpu=10 -q all.q -M ann -m be -soft -l h_vmem=1G ok.sh)
    qalter -l h_rss=1G -l s_rt=5 -M bob -m a "$job"
    job_is "$job" '[["h_rss","s_rt"],["h_vmem"],["all.q"],["bob"],"a"]' \
        '[(.request | (.hard, .soft | keys), .hard_queues), .mail_to, .mail_when]'
    qalter -l NONE -q NONE "$job"
    job_is "$job" '[{},[]]' '.request | [.hard, .hard_queues]'
}

@test "a job runs with the variables, arguments and slots that qalter gave it" {
    script show.sh 'echo "$KEPT $CHANGED $ADDED $NSLOTS $# $*"'
    job=$(submit -h -o out -v KEPT=1,CHANGED=old show.sh a b c)
    qalter -h U -v CHANGED=new,ADDED=3 -pe smp 2 "$job" -- 'x y' -z
    finished "$job"
    file_is out '1 new 3 2 2 x y -z'
}

@test "qalter -ac, -dc and -sc edit the context" {
    job=$(submit -h -ac a=1,b=2 ok.sh)
    qalter -ac c=3 -dc a "$job"
    job_is "$job" '{"b":"2","c":"3"}' .context
    qalter -sc d=4 "$job"
    job_is "$job" '{"d":"4"}' .context
}

@test "a refused qalter changes nothing, and does not release the job" {
    job=$(submit -h -N before ok.sh)
    rejected h_vmen qalter -h U -N after -l h_vmen=1G "$job"
    job_is "$job" '["before","hqw"]' '[.name, .rows[0].state]'
}

@test "qalter -h sets and releases each kind of hold separately" {
    job=$(submit -h gate.sh)
    qalter -h os "$job"
    qalter -h UO "$job"
    same "$(listed -s hu)|$(listed -s ho)|$(listed -s hs)" "||$job"
    qalter -h n "$job"
    running "$job"
}

@test "qalter refuses a circle of dependencies, and can remove a dependency" {
    first=$(submit -h -N first ok.sh)
    second=$(submit -hold_jid "$first" ok.sh)
    third=$(submit -N third -hold_jid "$second" gate.sh)
    rejected itself qalter -hold_jid "$first" "$first"
    rejected itself qalter -hold_jid third "$first"
    job_is "$first" '[]' .predecessors
    qalter -hold_jid NONE "$third"
    running "$third"
    in_state "$second" hqw
}

@test "qresub copies the script, variables, arguments and tasks" {
    script show.sh 'echo "$JOB_ID.$SGE_TASK_ID $COLOUR $1"'
    job=$(submit -h -o out -t 2-4:2 -tc 1 -v COLOUR=red show.sh word)
    rm show.sh
    qresub "$job"
    in_state $((job + 1)) hqw
    qdel "$job"
    qresub -h n $((job + 1))
    finished $((job + 2))
    file_is out "$((job + 2)).2 red word" "$((job + 2)).4 red word"
}

@test "a disabled queue keeps its jobs and starts no more" {
    old=$(submit gate.sh)
    running "$old"
    qmod -d all.q
    new=$(submit gate.sh)
    queue_is d
    in_state "$old" r
    in_state "$new" qw
    has "$(qstat -j "$new")" disabled
    qmod -e "all.q@$(this_host)"
    running "$new"
    refused no.q qmod -d no.q
}

@test "a suspended queue stops its jobs, and resuming it leaves a job's own suspension" {
    script sleeper.sh 'sleep 60 &' 'echo $! >pid.$JOB_ID' 'exec ./gate.sh'
    plain=$(submit sleeper.sh)
    own=$(submit sleeper.sh)
    running "$plain"
    running "$own"
    qmod -sj "$own"
    qmod -sq all.q
    queue_is s
    in_state "$plain" S
    eventually is_stopped "$(cat "pid.$plain")"
    qmod -usq all.q
    release "$plain" "$own"
    finished "$plain"
    in_state "$own" s
    eventually is_stopped "$(cat "pid.$own")"
}

@test "qmod -rq runs again only the jobs that may be" {
    script count.sh 'echo "$RESTARTED" >>runs.$JOB_ID' 'exec ./gate.sh'
    may=$(submit -r y count.sh)
    may_not=$(submit -r n count.sh)
    running "$may"
    running "$may_not"
    run qmod -rq all.q
    eventually file_is "runs.$may" 0 1
    file_is "runs.$may_not" 0
    in_state "$may_not" r
}

@test "jobs start by priority, and then in the order of submission" {
    script note.sh 'echo "$JOB_NAME" >>order'
    qmod -d all.q
    for job in low:-100 early:0 raised:-5 late:0 high:100; do
        submit -pe smp 4 -N "${job%:*}" -p "${job#*:}" note.sh
    done
    qalter -p 50 raised
    qmod -e all.q
    eventually no_jobs
    file_is order high raised early late low
}

@test "small jobs pass a large one, unless it has -R y" {
    blocker=$(submit gate.sh)
    running "$blocker"
    large=$(submit -pe smp 4 gate.sh)
    sync_job ok.sh
    qalter -R y "$large"
    small=$(submit gate.sh)
    in_state "$small" qw
    release "$blocker"
    running "$large"
    in_state "$small" qw
    release "$large"
    running "$small"
}

@test "-R y on a job that can never fit holds nobody up" {
    submit -R y -pe smp 5 ok.sh
    running "$(submit gate.sh)"
}

@test "a slot range gets as many slots as are free" {
    running "$(submit gate.sh)"
    for case in 2-8:3 1-2:2 2-:3 -2:2; do
        sync_job -o out -pe smp "${case%:*}" -b y 'echo $NSLOTS'
        file_is out "${case#*:}"
        rm out
    done
    in_state "$(submit -pe smp 4-8 ok.sh)" qw
}

@test "-hold_jid_ad matches tasks by the ranges that their steps cover" {
    single=$(submit -h -t 1-6 ok.sh)
    pairs=$(submit -t 1-6:2 -hold_jid_ad "$single" gate.sh)
    after=$(submit -t 1-6 -hold_jid_ad "$pairs" ok.sh)
    qrls "$single.2-4"
    eventually prints 3 tasks "$pairs" r
    same "$(tasks "$pairs" hqw)" '1 5'
    release "$pairs.3"
    eventually prints '1 2 5 6' tasks "$after" hqw
    rejected 'same first and last' qsub -t 1-7 -hold_jid_ad "$single" ok.sh
}

@test "ten million tasks can be held, partly deleted and partly run" {
    job=$(submit -h -t 1-10000000 -o out -b y 'echo $SGE_TASK_ID')
    qdel "$job.2-9999990"
    qrls "$job.10000000"
    eventually file_is out 10000000
    eventually json_is '[[1,1],[9999991,9999999]]' 'map(.tasks | [.first, .last])' qstat --json
    same "$(qacct -j "$job" -t 5000000 | field taskid)" 5000000
    qdel "$job"
    no_jobs
}
