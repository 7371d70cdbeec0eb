#!/usr/bin/env bats
# A site whose users wait behind each other's bursts writes a policy, tries it, and turns it on.
# shellcheck disable=SC2016
load ../system/cluster
load ../system/probes
load ../system/sdk

MONDAY=1704103200
RUN_SECONDS=600
BURST=20

setup() {
    needs_root
    conformance_setup
    mkdir -m 755 plugins
    DROVER_PLUGIN_PATH=$WORK/plugins make_cluster "$WORK/cluster" 2
}

old_record() { # old_record JOB OWNER SUBMITTED STARTED: a line of Grid Engine's accounting file
    printf 'all.q:old1:staff:%s:run:%s:sge:0:%s:%s:%s:0:0:%s:' "$2" "$1" "$3" "$4" $(($4 + RUN_SECONDS)) "$RUN_SECONDS"
    echo '0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:NONE:defaultdepartment:NONE:1:0:0:0:0:-l h_rt=3600:0:NONE:0:0:0'
}
longest_waits() { drover simulate --json --history "$@" | jq -r '[.users[] | "\(.user)=\(.max_wait_s + 0)"] | sort | join(" ")'; }
holders() { qstat -u '*' -s r | awk 'NR > 2 { print $4 }' | sort | xargs; }

@test "a site writes a policy, tries it on its history, and turns it on" {
    the_history_shows_one_user_behind_anothers_burst
    the_policy_is_written
    the_simulator_shows_who_gains_and_who_pays
    the_same_happens_in_the_cluster_today
    the_policy_is_turned_on_while_jobs_run
    it_can_be_turned_off_again
}

the_history_shows_one_user_behind_anothers_burst() {
    local job
    for ((job = 0; job < BURST; job++)); do
        old_record $((job + 1)) ann "$MONDAY" $((MONDAY + RUN_SECONDS * (job / 2)))
    done >accounting
    old_record $((BURST + 1)) ben $((MONDAY + 60)) $((MONDAY + RUN_SECONDS * BURST / 2)) >>accounting
    drover import accounting accounting
    json_is 'ben=5940 ann=5400' 'map("\(.user)=\(.max_seconds + 0)") | join(" ")' \
        drover report waits --by user --since all --json
}

the_policy_is_written() {
    drover plugins new policy turns
    cp "$BATS_TEST_DIRNAME/site-policy/turns.c" turns
    make -C turns
    drover plugins check turns/turns.so
}

the_simulator_shows_who_gains_and_who_pays() {
    prints 'ann=5400 ben=5940' longest_waits
    prints 'ann=6000 ben=540' longest_waits --with turns/turns.so
}

the_same_happens_in_the_cluster_today() {
    BURSTING=$(submit_as daemon -t 1-"$BURST" gate.sh)
    LATE=$(submit_as nobody gate.sh)
    release "$BURSTING.1"
    eventually test -e "started.$BURSTING.3"
    prints 'daemon daemon' holders
}

the_policy_is_turned_on_while_jobs_run() {
    refused turns.so qconf -aattr scheduler policies turns global
    make -C turns install PLUGINDIR="$WORK/plugins"
    qconf -aattr scheduler policies turns global
    json_is 1.0 '.[] | select(.name == "turns") | .version' drover plugins --json

    release "$BURSTING.2"
    running "$LATE"
    prints 'daemon nobody' holders
}

it_can_be_turned_off_again() {
    drover config rollback
    local later
    later=$(submit_as nobody gate.sh)
    release "$LATE"
    eventually test -e "started.$BURSTING.4"
    in_state "$later" qw
}
