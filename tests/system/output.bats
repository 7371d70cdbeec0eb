#!/usr/bin/env bats
# What the commands print, for programs (--json) and for people (--help, terminals).
# shellcheck disable=SC2016,SC2154
load cluster
load probes

running_and_held() { # leaves two ids in $RUNNING and $HELD
    RUNNING=$(submit -N first -pe smp 3 -l h_rt=100 -ac colour=red -v SIZE=9 gate.sh one 'two 2')
    HELD=$(submit -N second -t 1-9:2 -hold_jid first ok.sh)
    running "$RUNNING"
}

@test "listings are empty JSON arrays when there is nothing to list" {
    json_is '[]' . qstat --json
    json_is '[]' .tasks qstat -f --json
    json_is '[]' . qacct -o --json
    run -1 --separate-stderr qstat -j 99 --json
    same "$output" '[]'
    run -1 --separate-stderr qselect -qs d --json
    same "$output" '[]'
}

@test "qstat --json lists tasks, queues and summaries" {
    running_and_held
    json_is "[$RUNNING,\"first\",\"r\",3,\"all.q\",\"$(this_host)\"]" \
        '.[0] | [.job, .name, .state, .slots, .queue, .host]' qstat --json
    json_is "[$HELD,\"hqw\",{\"first\":1,\"last\":9,\"step\":2},null]" \
        '.[1] | [.job, .state, .tasks, .start_time]' qstat --json
    json_is '[1,3,5,7,9]' 'map(.tasks.first)' qstat -s p -g d --json
    json_is '["all.q",4,3,2]' '[(.queues[] | .queue, .slots, .used), (.tasks | length)]' \
        qstat -f --json
    json_is '["all.q",4,3,1]' '.[] | [.queue, .slots, .used, .available]' qstat -g c --json
}

@test "qstat -j --json gives requests, arguments, variables and dependencies" {
    running_and_held
    json_is "[\"100\",\"smp\",[\"one\",\"two 2\"],\"red\",\"9\",[$HELD]]" \
        '.[] | [.request.hard.h_rt, .request.pe, .arguments, .context.colour, .environment.SIZE,
                .successors]' qstat -j "$RUNNING" --json
    json_is "[[],[$RUNNING]]" 'map(.predecessors)' qstat -j "$RUNNING,$HELD" --json
}

@test "qhost, qselect and qconf print JSON" {
    host=$(this_host)
    memory=$(awk '$1 == "MemTotal:" { print $2 }' /proc/meminfo)
    json_is "[\"$host\",true,$memory]" '.[] | [.host, .up, .resources.mem_total / 1024]' qhost --json
    json_is "[\"all.q@$host\"]" . qselect --json
    json_is '["all.q"]' . qconf -sql --json
    json_is "[\"$host\"]" . qconf -sel --json
    json_is '["mpi","smp"]' sort qconf -spl --json
    json_is 'all.q 4' '"\(.qname) \(.slots)"' qconf -sq all.q --json
    json_is '$pe_slots' .allocation_rule qconf -sp smp --json
    json_is 'cgroup fork' .executor qconf -sconf --json
    json_is TIME '.[] | select(.name == "h_rt") | .type' qconf -sc --json
}

@test "qacct --json gives records and sums" {
    sync_job -N three -A grant -pe smp 2 -b y exit 3
    json_is "[$JOB,\"three\",\"grant\",2,3,0]" \
        '.[] | [.job, .name, .account, .slots, .result.exit_status, .result.failed]' \
        qacct -j "$JOB" --json
    json_is true '.[] | .submit_time <= .result.start_time and .result.start_time <= .result.end_time' \
        qacct -j "$JOB" --json
    sync_job -t 1-2 ok.sh
    json_is "[\"$(id -un)\",3]" '.[] | [.owner, .records]' qacct -o --json
}

@test "drover status --json counts slots and jobs" {
    running_and_held
    json_is "[true,$(daemon_pid master),$(daemon_pid execd),4,3,2,1]" \
        '[.healthy, .master.pid, .execd.pid, .slots, .used_slots, .jobs, .running_tasks]' \
        drover status --json
}

@test "drover events --json numbers every change, and resumes from a number" {
    sync_job -b y exit 3
    sync_job ok.sh
    same "$(drover events --json | jq -sc 'map(.seq)')" '[1,2,3,4,5,6,7,8]'
    same "$(drover events --job 1 --json | jq -r .type | xargs)" 'submitted started ended finished'
    json_is 3 'select(.type == "ended") | .result.exit_status' drover events --job 1 --json
    json_is 8 .seq drover events --since 7 --json
    json_is 8 .seq drover events --since -1 --json
}

@test "qstat --wide shows whole names, and keeps the columns aligned" {
    name=a_name_far_longer_than_ten_characters
    submit -h -N "$name" ok.sh
    submit -h -N short ok.sh
    lacks "$(qstat)" "$name"
    has "$(qstat --wide)" " $name "
    same "$(qstat --wide | awk 'NR != 2 { print match($0, /state|hqw/) }' | uniq | wc -l)" 1
}

@test "every command and subcommand explains itself, without a cluster" {
    for command in q{acct,alter,conf,del,hold,host,mod,resub,rls,rsh,select,stat,sub} \
        drover 'drover '{run,init,start,stop,status,events}; do
        read -ra words <<<"$command"
        run -0 --separate-stderr env DROVER_ROOT="$WORK/none" timeout 20 "${words[@]}" --help
        has "${lines[0]}" "usage: $command"
        same "$stderr" ''
    done
    [ ! -e none ]
}

@test "a request that can never be met gets a warning only on a terminal or with -w w" {
    run -0 qsub -terse -pe smp 5 ok.sh
    same "$output" 1
    run -0 --separate-stderr qsub -terse -w w -pe smp 5 ok.sh
    same "$output" 2
    has "$stderr" 'warning: no suitable queues'
    has "$(on_terminal 'qsub -pe smp 5 ok.sh')" 'warning: no suitable queues'
    lacks "$(on_terminal 'qsub -w n -pe smp 5 ok.sh')" warning
    lacks "$(on_terminal 'qsub -cwd -pe smp 4 ok.sh')" warning
}

@test "-sync y shows an array's progress on a terminal, and only there" {
    script second_fails.sh '[ "$SGE_TASK_ID" != 2 ]'
    run -1 on_terminal 'qsub -cwd -sync y -t 1-6 second_fails.sh'
    has "$output" '6/6 done, 0 running, 1 failed'
    has "$output" 'Job 1.2 exited with exit code 1'
    run -1 qsub -cwd -sync y -t 1-6 second_fails.sh
    lacks "$output" $'\r'
    same "$(grep -c 'exited with exit code' <<<"$output")" 6
}

@test "-sync y fails, and says why, when its job is deleted while waiting or running" {
    in_background qsub -cwd -sync y -h ok.sh
    eventually in_state 1 hqw
    qdel 1
    background_exits 1
    has "$(cat background.out)" "deleted by $(id -un)"
    in_background qsub -cwd -sync y gate.sh
    running 2
    qdel 2
    background_exits 1
    has "$(cat background.out)" "killed by $(id -un) with qdel"
}

@test "-sync y fails when some tasks are deleted, although the others succeed" {
    in_background qsub -cwd -sync y -h -t 1-4 ok.sh
    eventually in_state 1 hqw
    qdel 1.2-3
    qrls 1
    background_exits 1
    same "$(grep -c 'exit code 0' background.out)" 2
}

@test "-sync y deletes its job when it is interrupted" {
    job=0
    for signal in INT TERM; do
        job=$((job + 1))
        in_background qsub -cwd -sync y gate.sh
        running "$job"
        eventually grep -q submitted background.out
        kill -"$signal" "$BACKGROUND"
        background_exits $((128 + $(kill -l "$signal")))
        has "$(cat background.out)" "job $job is deleted"
        finished "$job"
    done
}

@test "--json and -xml together are refused" {
    rejected -xml qstat --json -xml
    rejected -xml qhost --json -xml
}
