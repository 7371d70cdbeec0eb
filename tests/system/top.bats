#!/usr/bin/env bats
# drover top: its plain form, and its live view on a terminal.
# shellcheck disable=SC2016
load cluster
load probes
load terminal

CTRL_L=$'\f' DOWN=$'\eOB'

eval "cluster_$(declare -f teardown)"

# A view outlasts its cluster, so one that a failed case left open has to be ended.
teardown() {
    [ -z "${BACKGROUND:-}" ] || [ -e "$WORK/after" ] || kill "$BACKGROUND" || true
    cluster_teardown
}

row_of() { drover top | squeeze | grep -a "^$1 "; } # row_of NAME

add_absent_hosts() { # add_absent_hosts COUNT: far1 and so on, in the queue far.q
    printf 'group_name @far\nhostlist %s\n' "$(seq -s ' ' -f 'far%g' "$1")" | load_object -Ahgrp
    qconf -sq all.q | with qname far.q hostlist @far | load_object -Aq
}

# The terminal's modes before and after are left in files, as is the process id.
open_top() {
    open_terminal 'stty -g >before; LC_ALL=C sh -c "echo \$\$ >pid; exec drover top --interval 0.1"
        code=$?; stty -g >after; exit $code'
}

# Curses sends only what changes. So this has it draw all anew, and keeps the words of that.
screen_matches() { # screen_matches REGEX
    local sent
    press "$CTRL_L"
    sleep 0.03
    sent=$(tr -d '\0' <"$WORK/screen" | sed 's/\x1b\[J/\f/g' | tr '\r\n' '  ' | tr '\f' '\n' | tail -n 1)
    matches "$(sed -E 's/\x1b\[[0-9;?]*[A-Za-z]|[\x0e\x0f]/ /g' <<<"$sent" | squeeze)" "$1"
}
sees() { eventually screen_matches "$1"; }

ends_restored() { # ends_restored STATUS
    background_exits "$1" && same "$(cat after)" "$(cat before)"
}

@test "without a terminal it prints hosts, queues and users once" {
    add_absent_hosts 2
    submit -t 1-6 -o /dev/null -j y -b y sleep 600
    submit -h -t 1-50 -b y true
    eventually eval 'matches "$(row_of "$(id -un)")" " 4 4 2 50 0 0 [0-9:]{8}$"'
    qmod -sj 1.1
    prints 'Tasks 3 running, 2 waiting, 50 held, 1 suspended, 0 in error' row_of Tasks
    prints 'Hosts 1 up, 2 down' row_of Hosts
    prints 'far2 down 0/4 - - -' row_of far2
    prints 'far.q down 0/8 0 - 2 2 down' row_of far.q
    matches "$(row_of all.q)" '^all.q full 4/4 0 [-0-9.]+ 1$'
    has "$(on_terminal 'drover top --once')" 'Slots  4 of 12 used'
    has "$(on_terminal 'TERM=dumb drover top')" 'Slots  4 of 12 used'

    has "$(drover top --help)" --interval
    rejected 'from 0.1 to 3600' drover top --interval 0
    rejected '--interval is for the live view' drover top --interval 1
    drover stop master
    DROVER_WAIT=0 rejected 'unable to contact the qmaster' drover top
}

@test "the keys sort, scroll and zoom, and the view follows the window's size" {
    add_absent_hosts 30
    open_top
    sees 'Hosts 1-8 of 31 .* far1 down .* far8 down .* Queues 2 .* Users 0'
    press "$DOWN" j
    sees 'Hosts 3-10 of 31 .* NOTE far3 down'
    press r
    sees "NOTE $(this_host) idle"
    press 2 r z
    sees 'in error Queues 2 .* far.q down .* all.q idle [^U]* help'
    press '>' r
    sees 'STATE ?\^ .* all.q idle .* far.q down'
    press 1
    on_own_terminal rows 12 cols 60
    sees 'Hosts 1-5 of 31'
    press '?'
    sees 'reverse the order'
    press qq
    ends_restored 0
}

@test "a reason stays text, and the view outlasts the master" {
    qmod -d all.q --reason $'\e]0;x\a\xc2\x9b'
    matches "$(row_of "$(this_host)")" ' disabled .* \\x1b]0;x\\x07\\xc2\\x9b$'
    open_top
    on_own_terminal cols 200
    sees '\\x1b]0;x\\x07\\xc2\\x9b'
    crash master
    sees 'No answer from the master.* all.q disabled'
    drover start master
    qmod -e all.q
    sees 'drover top master .* all.q idle'
    lacks "$(cat -v "$WORK/screen")" '^[]'

    kill -STOP "$(daemon_pid master)"
    sleep 0.15 # for it to be amid a request
    kill "$(cat pid)"
    local code=0
    ends_restored 143 || code=$?
    kill -CONT "$(daemon_pid master)"
    same "$code" 0
}
