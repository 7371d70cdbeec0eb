#!/usr/bin/env bats
# drover simulate, and the predictive policy in a real master.
# shellcheck disable=SC2016
load cluster
load probes

# Only the cases that need a cluster make one.
setup() {
    conformance_setup
    export DROVER_ROOT=$WORK/cluster
}

teardown() {
    cd /
    rm -f "$WORK/gate.sh"
    [ ! -d "$WORK/cluster" ] || remove_cluster
    rm -rf "$WORK"
}

simulate() { timeout 120 drover simulate "$@"; }
reports() { json_is "$1" "$2" simulate --json "${@:3}"; } # reports EXPECTED FILTER OPTION...
generate() { awk -v kind="$1" -v seed="$2" -v jobs=1500 -f "$BATS_TEST_DIRNAME/workload.awk"; }
needs_kth() { [ -n "${DROVER_TEST_KTH_TRACE:-}" ] || skip "DROVER_TEST_KTH_TRACE is not set"; }

trace() { # trace "SUBMIT RUN SLOTS REQUEST"...: for four slots; job N belongs to user N
    echo '; MaxProcs: 4'
    printf '%s\n' "$@" | awk '{ print NR, $1, -1, $2, $3, -1, -1, $3, $4, -1, 1, NR, -1, -1, -1, -1, -1, -1 }'
}

WAITS='.users | sort_by(.user) | map(.mean_wait_s)'

@test "each policy gives the schedule that is worked out by hand" {
    # Job 4 fits beside job 2 but would delay job 3. Job 5 delays nobody.
    trace '0 100 3 100' '1 100 2 100' '2 100 4 100' '3 300 1 300' '4 50 1 50' >t.swf
    reports '[0,99,198,297,296]' "$WAITS" --policy fifo t.swf
    reports '[0,99,301,0,96]' "$WAITS" --policy easy t.swf
    reports '[0,99,198,297,0]' "$WAITS" --policy conservative t.swf
}

@test "the figures follow their definitions" {
    trace '0 95 4 100' '0 5 2 100' >t.swf
    reports '[2,5.5,97.5,100,47.5,95,100,975]' '[.jobs, .mean_bounded_slowdown, .mean_response_s,
        .max_response_s, .mean_wait_s, .max_wait_s, .span_s, (.utilisation * 1000 | round)]' --policy easy t.swf
    reports '[["user1",97],["user2",3]]' '.users | map([.user, (.share * 100 | round)])' t.swf
    run simulate --policy easy t.swf
    has "$output" '97.5% of 4 slots'
    has "$(squeeze <<<"$output")" 'user2 1 2.6% 00:01:35 00:01:35 10.00'
}

@test "backfilling goes by requests, unless run times are exact" {
    trace '0 100 3 100' '1 100 4 100' '2 10 1 500' >t.swf
    reports '[0,99,198]' "$WAITS" --policy easy t.swf
    reports '[0,99,0]' "$WAITS" --policy easy --exact-runtimes t.swf
}

@test "easy gives the published figures on the KTH trace" {
    needs_kth
    reports '[28481,true]' '[.jobs, (.mean_bounded_slowdown / 92.58 - 1 | fabs < 0.01)]' \
        --policy easy "$DROVER_TEST_KTH_TRACE"
    reports true '.mean_bounded_slowdown / 71.72 - 1 | fabs < 0.01' \
        --policy easy --exact-runtimes "$DROVER_TEST_KTH_TRACE"
}

@test "predictive meets its targets on the KTH trace" {
    needs_kth
    reports '[28481,true,true]' '[.jobs, .mean_bounded_slowdown <= 45, .max_response_s <= 450000]' \
        --policy predictive "$DROVER_TEST_KTH_TRACE"
}

@test "predictive beats easy on every kind of generated workload" {
    for kind in habits drifting random wide farm; do
        generate "$kind" 1 >"$kind.swf"
        easy=$(simulate --json --policy easy "$kind.swf" | jq .mean_bounded_slowdown)
        reports '[1500,true]' "[.jobs, .mean_bounded_slowdown < $easy]" --policy predictive "$kind.swf"
    done
}

@test "predictive does not know how long a waiting job will take, and cuts none short" {
    trace '0 100 4 9000' '1 8000 4 9000' '2 1 4 9000' >t.swf
    reports '[0,99,8098]' "$WAITS" --policy predictive t.swf
    # One user's short job makes the next look short.
    trace '0 1 1 9000' '5 8000 1 9000' | awk 'NR > 1 { $12 = 1 } 1' >t.swf
    reports 8001 .slot_seconds --policy predictive t.swf
}

@test "a trace reads the same however it was saved" {
    generate habits 2 >clean.swf
    { printf '\357\273\277' && sed 's/MaxProcs/maxprocs/; s/ /\t/; s/$/\r\n\r/' clean.swf; } >saved.swf
    expected=$(simulate --json clean.swf)
    prints "$expected" simulate --json saved.swf
    tac clean.swf | prints "$expected" simulate --json /dev/stdin
}

@test "a bad trace is refused with the place and the remedy" {
    trace '0 10 1 10' '0 ten 1 10' >t.swf
    rejected 't.swf:3: field 4, "ten"' simulate t.swf
    trace '0 999999999 1 -1' >t.swf
    rejected 't.swf:2: field 4, the run time' simulate t.swf
    echo '1 2 3' >t.swf
    rejected 't.swf:1: a job has 18 fields' simulate t.swf
    trace '0 10 1 10' | gzip >t.swf
    rejected 'unpack' simulate t.swf
    trace '0 -1 1 10' >t.swf
    rejected 'no job that ran' simulate t.swf
    rejected 'missing.swf' simulate missing.swf
    trace '0 10 1 10' '0 -1 1 10' | sed 1d >t.swf
    rejected '--slots' simulate t.swf
    reports '[7,1,1]' '[.slots, .jobs, .skipped]' --slots 7 t.swf
}

@test "options that make no sense are refused by name" {
    trace '0 10 1 10' | tee t.swf >copy.swf
    rejected 'fifo, easy, conservative, predictive' simulate --policy best t.swf
    rejected '--history' simulate
    rejected '--history' simulate --history t.swf
    rejected '--since' simulate --since 2030-01-01 t.swf
    rejected 'no date' simulate --history --since 2030-02-31
    rejected '--slots' simulate --slots 2 --config x.conf t.swf
    rejected 'nowhere/chart.svg' simulate --svg nowhere/chart.svg t.swf
    rejected 'overwrite' simulate --svg ./t.swf t.swf
    cmp t.swf copy.swf
}

@test "a configuration gives the hosts, and the report says what was assumed and what never ran" {
    cat >site.conf <<'EOF'
scheduler = { policies = [ "priority", "fifo" ]; };
hosts = ( { name = "a"; complex_values = [ "slots=2" ]; }, { name = "b"; } );
parallel_environments = [ "smp" ];
queues = ( { name = "q"; hostlist = [ "a", "b" ]; slots = 3; pe_list = [ "smp" ]; h_rt = "1000";
             load_thresholds = [ "np_load_avg=1.75" ]; select = "mem_free > 1G"; } );
EOF
    trace '0 10 3 10' '0 10 3 10' '0 10 4 10' '0 10 1 2000' '0 5000 1 -1' '0 10 4 10' >t.swf
    reports '[5,3,3,["priority","backfill"],1000]' '[.slots, .jobs, .never_started, .policies, .max_response_s]' \
        --config site.conf --policy easy t.swf
    run simulate --config site.conf t.swf
    has "$output" '2, such as job 3: the job needs slots=4'
    has "$output" '1, such as job 4: -l h_rt=2000 is not offered'
    has "$output" 'the load_thresholds of q are never reached'
    has "$output" 'the selection of q is true'
    echo 'scheduler = { predictive_max_wait = "INFINITY"; };' >site.conf
    rejected predictive_max_wait simulate --config site.conf --policy predictive t.swf
}

@test "the chart is well-formed, and names in it stay text" {
    name=$'<b>&\'\e.swf'
    trace '0 95 4 100' '0 5 2 100' >"$name"
    simulate --policy easy --svg chart.svg "$name"
    same "$(xpath 'string(//*[local-name() = "text"])' <chart.svg)" "<b>&'\\x1b.swf under easy"
    has "$(xpath 'string(/*)' <chart.svg)" '97.4%, mean wait 00:00:00'
    trace '0 0 1 1' | simulate --svg chart.svg /dev/stdin
    xmllint --noout chart.svg
    lacks "$(cat chart.svg)" nan
}

@test "the history is replayed with its requests, under the cluster's configuration or another" {
    make_cluster "$WORK/cluster"
    rejected 'no job that ran' simulate --history
    sync_job -b y -t 1-3 -l h_rt=60,mem_free=1M true
    sync_job -b y -pe smp 2-3 -R y -soft -l h_rt=5 true
    sync_job -b y -q all.q -l 'arch=*' -select 'num_proc > 0 && mem_total > 1' true
    qdel "$(submit -h -b y true)"
    reports "[5,1,0,4,\"$(id -un)\"]" '[.jobs, .skipped, .never_started, .slots, .users[].user]' --history
    reports '["a -select that needs a sensor is true on every host","every host meets every request for arch"]' \
        '.assumptions | sort' --history --policy predictive --since 2001-01-01
    rejected '--since' simulate --history --since 2999-01-01T00:00
    echo 'parallel_environments = [ "smp" ];
          queues = ( { name = "small.q"; hostlist = [ "localhost" ]; slots = 2; pe_list = [ "smp" ]; } );' >site.conf
    reports '[3,[2,3]]' '[.jobs, (.refusals | map(.first_job))]' --history --config site.conf
    has "$(simulate --history --config site.conf)" 'the job needs slots=3'

    # The three tasks find no host with enough memory, and then one whose memory is not known.
    echo 'hosts = ( { name = "far"; complex_values = [ "mem_pool=1K" ]; } );
          queues = ( { name = "all.q"; hostlist = [ "far" ]; } );' >site.conf
    reports 3 '.refusals[] | select(.first_job == 1).jobs' --history --config site.conf
    sed -i 's/complex_values[^;]*;//' site.conf
    reports '[4,true]' '[.jobs, any(.assumptions[]; startswith("memory never runs out on 1 of 2"))]' \
        --history --config site.conf
}

scheduler_has() { qconf -rattr scheduler "$1" "$2" global; }

# Two jobs differ only in name, so only what was learnt can put the later one first.
is_known() { # is_known NAME
    rm -f order
    qmod -d all.q
    submit -N "not_$1" -l h_rt=3600 -b y 'echo $JOB_NAME >>order'
    submit -N "$1" -l h_rt=3600 -b y 'echo $JOB_NAME >>order'
    qmod -e all.q
    eventually no_jobs
    file_is order "$1" "not_$1"
}

@test "what predictive has learnt outlasts a restart, reconfiguration and a crash" {
    make_cluster "$WORK/cluster" 1
    scheduler_has policies 'priority predictive backfill'
    sync_job -N first -l h_rt=3600 -b y true
    drover stop
    drover start
    is_known first

    sync_job -N second -l h_rt=3600 -b y true
    scheduler_has policies 'priority backfill'
    scheduler_has policies 'priority predictive backfill'
    is_known second

    sync_job -N third -l h_rt=3600 -b y true
    scheduler_has predictive_max_wait 24:00:00
    crash master
    drover start
    is_known third
}

@test "predictive learns nothing from a run that is deleted" {
    make_cluster "$WORK/cluster" 1
    scheduler_has policies 'priority predictive backfill'
    job=$(submit -N mistake -l h_rt=3600 gate.sh)
    running "$job"
    qdel "$job"
    finished "$job"
    run -1 is_known mistake
    file_is order not_mistake mistake
}

@test "--with adds an installed plugin, or formulas" {
    trace '0 100 4 100' '1 100 4 100' '2 10 4 10' >t.swf
    reports '[0,99,198]' "$WAITS" --policy easy t.swf
    reports '[0,109,98]' "$WAITS" --policy easy --with predictive t.swf
    echo 'function priority(job) return -job.run_time end' >short.lua
    reports '[0,109,98]' "$WAITS" --policy easy --with short.lua t.swf

    echo 'function priority(job) return job.runtime end' >wrong.lua
    run simulate --with wrong.lua t.swf
    has "$output" 'wrong.lua:1: in a policy, a job has no "runtime"'
    rejected 'drover simulate --history --with short.lua' drover hook test short.lua priority
    rejected 'cannot read missing.so' simulate --with missing.so t.swf
    rejected 'there is no plugin missing.so' simulate --with missing t.swf
    rejected 'it adds one policy' simulate --with predictive --with short.lua t.swf
}
