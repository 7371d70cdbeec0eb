#!/usr/bin/env bats
# A host that lacks what its jobs need. $DISK is a directory of each machine's own.
# shellcheck disable=SC2016
load farm

export SLOTS=4

changes() { drover host log "$1" --json | jq -r 'map(.type) | join(" ")'; }
awaits_verdict() { has "$(drover why "$1")" 'runs again if its host turns out to be bad'; }
records() { qacct -j "$1" --json | jq -r 'map("\(.host):\(.result.failed):\(.result.exit_status)") | unique | join(" ")'; }

@test "a broken script drains nothing, and a broken host is drained and its victims run elsewhere" {
    add_host node2
    host_is node2 up
    qconf -mattr global bad_host_failures 3 global
    qconf -mattr global bad_host_time 3 global
    script tell.sh "cat >>$WORK/told"
    printf '%s\n' 'alert_name bad' 'measure bad_hosts' 'delay 0' "command $WORK/tell.sh" | load_object -Aalert

    run -1 qsub -cwd -sync y -r y -t 1-20 -o /dev/null -j y -b y false
    prints '' changes node1
    prints '' changes node2

    on node1 touch "$DISK/library"
    script needy.sh "[ -e $DISK/library ] || exit 127" ". $WORK/gate.sh"
    job=$(submit -r y -t 1-10 -o /dev/null -j y needy.sh)
    eventually prints host_drained changes node2
    matches "$(drover host log)" "node2 +drained \(automatic\) +[34] jobs in a row .* 1 other host: $job\.[0-9]+ of root \(status 127\)"
    eventually grep -q '^node2: .* jobs in a row' told
    release "$job"
    finished "$job"
    prints 'node1:0:0 node2:25:127' records "$job"

    # A directory that is missing puts no job into the error state.
    drover host resume node2 --reason 'the library is back'
    on node1 mkdir "$DISK/work"
    qsub -sync y -wd "$DISK/work" -l h=node1 -o /dev/null -j y "$WORK/ok.sh"
    qsub -sync y -wd "$DISK/work" -t 1-10 -o /dev/null -j y "$WORK/ok.sh"
    prints 'host_drained host_resumed host_drained' changes node2

    # A run that waits for a verdict can be rescheduled, and keeps its true result when deleted.
    drover host resume node2
    qconf -mattr global bad_host_time 60 global
    qconf -mattr global bad_host_failures 10 global
    running "$(submit -l h=node1 needy.sh)"
    job=$(submit -r y -l h=node2 needy.sh)
    eventually awaits_verdict "$job"
    qmod -rj "$job"
    eventually prints node2:25:127 records "$job"
    eventually awaits_verdict "$job"
    qdel -f "$job"
    prints 'node2:0:127 node2:25:127' records "$job"
}
