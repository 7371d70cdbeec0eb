#!/usr/bin/env bats
# A chip-design farm that has come from LSF, through one day on which its master's machine dies.
# shellcheck disable=SC2016,SC2030,SC2031
load ../farm/farm
load ../farm/database
load ../system/probes
load ../system/terminal

export DROVER_WAIT=60
SITE=$BATS_TEST_DIRNAME/chip-farm
FLEXLM=$BATS_TEST_DIRNAME/../licenses
ENGINEER=daemon
HOSTS_AND_PROCESSORS='node2=2 node3=3'

# Everyone works on node3, which outlives the master's machine.
admin() { on node3 "$@"; }
engineer() { on_as node3 "$ENGINEER" "$@"; }
bsub_id() { engineer bsub -o /dev/null "$@" | sed -n 's/^Job <\([0-9]*\)> is submitted.*/\1/p' | grep .; }
shown() { engineer bjobs -noheader -o "$@" | squeeze; } # shown FIELDS [OPTION...] [JOB]
state_is() { eventually prints "$2" shown stat "$1"; }  # state_is JOB STATE
tally() { shown "$@" | sort | uniq -c | awk '{ print $2 "=" $1 }' | xargs; } # tally FIELD [OPTION...]
seats() { admin drover license status --json | jq -r '.[0] | "\(.used_inside) inside, \(.used_outside) outside"'; }
slots_out_of_service() { admin qstat -g c | awk 'NR > 2 { slots += $NF } END { print slots }'; }
every_processor_has_one_job() { eventually prints "$HOSTS_AND_PROCESSORS" tally exec_host -r; }

@test "a day on a chip-design farm" {
    the_farm_is_set_up
    a_job_without_a_project_is_turned_away
    an_editor_opens_on_the_fastest_host
    regressions_fill_the_farm_by_their_shares
    timing_runs_push_regressions_aside_as_far_as_licences_go
    a_tape_out_pushes_all_else_aside
    the_masters_machine_dies
    the_edit_is_saved
    the_work_drains_in_order_of_priority
    every_job_has_run_once
}

the_farm_is_set_up() {
    add_master node2
    add_host node3 --roles exec,submit,admin
    eventually is_standing_by node2

    mkdir -m 755 site flexlm
    chmod 1777 "$WORK"
    cp "$SITE/hooks.lua" "$FLEXLM/client" site
    address_of node9 >flexlm/address
    ON_SECONDS=$MACHINE_SECONDS on node9 python3 "$FLEXLM/server.py" flexlm sta=2 >/dev/null 2>&1 3>&- &
    eventually test -s flexlm/port

    run -0 drover hook test site/hooks.lua submit -P core
    has "$output" h_rt
    sed "s|WORK|$WORK|g" "$SITE/farm.conf" >site/farm.conf
    drover config apply --force site/farm.conf >/dev/null
    eventually prints 0 slots_out_of_service
}

a_job_without_a_project_is_turned_away() {
    run -255 engineer bsub ./gate.sh
    has "$output" 'name your project with -P'
}

an_editor_opens_on_the_fastest_host() {
    echo 'module adder;' | install -o "$ENGINEER" /dev/stdin adder.v
    local login
    login="nsenter --target $(cat power/node3) --net --uts --ipc --mount --pid --wdns=$WORK"
    login+=" setpriv --reuid $ENGINEER --regid $ENGINEER --clear-groups env DROVER_ROOT=$DISK/cluster"
    open_terminal "$login bsub -Is -P cad -J editor vi -n -i NONE adder.v"
    shows 'module adder;'
    prints 'node3 480.0' shown 'exec_host runtimelimit' -J editor
}

regressions_fill_the_farm_by_their_shares() {
    admin qmod -d low
    MODEM=$(bsub_id -q low -P modem -J 'modem[1-4]' ./gate.sh)
    CORE=$(bsub_id -q low -P core -J 'core[1-4]' ./gate.sh)
    admin qmod -e low
    every_processor_has_one_job
    prints 'core=3 modem=1' tally proj_name -r -q low
}

timing_runs_push_regressions_aside_as_far_as_licences_go() {
    JOB_ID=desk SGE_TASK_ID=undefined WHO='ann desk7' on node9 site/client flexlm use sta 1 ./gate.sh 3>&- &
    eventually prints '0 inside, 1 outside' seats
    script timing.lsf '#BSUB -P core -J timing -m node2' '#BSUB -R "rusage[sta=1]"' \
        'echo "$CELL_LIBRARY" >library' 'exec site/client flexlm use sta 1 ./gate.sh'

    FIRST_TIMING=$(bsub_id <timing.lsf)
    eventually prints '1 inside, 1 outside' seats
    file_is library /libraries/core
    prints low=1 tally queue -s
    every_processor_has_one_job

    SECOND_TIMING=$(bsub_id <timing.lsf)
    eventually eval 'has "$(engineer bjobs -p "$SECOND_TIMING")" "too few seats of sta are free"'
}

a_tape_out_pushes_all_else_aside() {
    TAPE_OUT=$(bsub_id -q high -P core -J 'tapeout[1-2]' -m node2 ./gate.sh)
    eventually prints 'low=2 normal=1' tally queue -s
    state_is "$FIRST_TIMING" SSUSP
    every_processor_has_one_job
}

the_masters_machine_dies() {
    local before
    before=$(shown 'jobid jobindex stat exec_host')
    press o 'endmodule'
    power_off node1
    leads node2 node3
    eventually prints "$before" shown 'jobid jobindex stat exec_host'
    eventually prints '1 inside, 1 outside' seats
    a_job_without_a_project_is_turned_away
}

the_edit_is_saved() {
    press ' // adder' "$ESCAPE"
    enter :wq
    background_exits 0
    file_is adder.v 'module adder;' 'endmodule // adder'
}

the_work_drains_in_order_of_priority() {
    release "$TAPE_OUT.1"
    state_is "$FIRST_TIMING" RUN
    prints low=2 tally queue -s

    release "$TAPE_OUT" "$FIRST_TIMING"
    state_is "$SECOND_TIMING" RUN
    eventually prints low=1 tally queue -s
    every_processor_has_one_job

    release "$SECOND_TIMING" "$CORE" "$MODEM" desk
    eventually prints DONE=13 tally stat -a
}

every_job_has_run_once() {
    json_is 'cad=1 core=8 modem=4' 'map("\(.project)=\(.runs)") | sort | join(" ")' \
        engineer drover report --by project --json
    lacks "$(cat flexlm/log)" deni
}
