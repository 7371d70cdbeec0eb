#!/usr/bin/env bats
# Calendars. The rules themselves, and the days on which clocks change, have unit tests.
load cluster
load probes
load methods
load preemption

calendar() { printf 'calendar_name cal\nyear %s\nweek %s\n' "$1" "$2" | load_object -Acal; }
week_is() { qconf -mattr calendar week "$1" cal; }
day() { date -d "$1" +%-d.%-m.%Y; }

@test "a calendar suspends a queue and its jobs, across a crash and beside qmod" {
    calendar NONE NONE
    queue_has calendar cal
    job=$(start_in all.q -l c=cal)
    week_is suspended
    stops_in "$job" S
    prints C state_of all.q
    has "$(drover why "$job")" "suspended by its queue's calendar"
    has "$(qstat -explain c)" 'calendar cal does not open it in the next 400 days'
    crash master
    drover start
    eventually prints C state_of all.q
    qmod -sq all.q
    qmod -usq all.q
    stops_in "$job" S
    week_is off
    goes_on "$job"
    prints "all.q@$(this_host)" qselect -qs D
    json_is 4 '.[0].calendar_disabled' qstat -g c --json
}

@test "the queue opens by itself, and no job starts before" {
    cluster_has load_report_time 1:00:00 # nothing else wakes the master
    opening=$(($(date +%s) + 2))
    calendar "$(day yesterday)-$(day '3 days')=off $(day "@$opening")=$(date -d "@$opening" +%T)-24=on" NONE
    queue_has calendar cal
    job=$(submit gate.sh)
    eventually test -e "started.$job"
    (($(date -r "started.$job" +%s) >= opening - 1)) # file times lag by a tick
}

@test "a job that would run into an off period waits, and drover why says until when" {
    calendar "$(day '3 days')" NONE
    queue_has calendar cal
    long=$(submit -l h_rt=100:00:00 gate.sh)
    start_in all.q -l h_rt=1:00:00
    start_in all.q
    in_state "$long" qw
    run -0 drover why "$long"
    has "$output" "reaches past $(date -d '3 days' +%F)T00:00:00, when the queue closes"
    has "$output" "calendar cal opens it at $(date -d '4 days' +%F)T00:00:00"
    qconf -mattr calendar year NONE cal
    running "$long"
}

@test "calendars are checked, kept while in use, and carried by files" {
    calendar 24.12.2035 'mon-fri=6-20=suspended sat,sun'
    rejected 'week: in "mon=6-25": "25" is not a time' week_is mon=6-25
    rejected 'did you mean "cal"' queue_has calendar call
    queue_has calendar cal
    rejected all.q qconf -dcal cal
    drover config export >all.conf
    queue_has calendar NONE
    qconf -dcal cal
    drover config apply --force all.conf
    same "$(qconf -scal cal | field week)" 'mon-fri=6-20=suspended sat,sun'
}

@test "a simulation waits for the calendar, and gives up on a job that never fits" {
    calendar NONE 0-1,3-24
    queue_has calendar cal
    drover config export >all.conf
    printf '%s\n' '1 60 -1 600 1 -1 -1 1 600 -1 1 1 -1 -1 -1 -1 -1 -1' \
        '2 60 -1 600 1 -1 -1 1 9000 -1 1 2 -1 -1 -1 -1 -1 -1' >t.swf
    json_is '[1,3540]' '[.jobs, .max_wait_s]' env TZ=UTC0 timeout 60 drover simulate --json --config all.conf t.swf
}
