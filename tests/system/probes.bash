# Ways to look at what a command or a job did. Load it after `cluster`.
# shellcheck shell=bash

json_is() { # json_is EXPECTED FILTER COMMAND...: what jq makes of COMMAND's output, compactly
    local document
    document=$("${@:3}") || return
    same "$(jq -c -r "$2" <<<"$document")" "$1"
}

on_terminal() { # on_terminal COMMAND-LINE: prints what a terminal would be sent, keeps the status
    SHELL=/bin/sh timeout -k 2 40 script -qec "$1" /dev/null </dev/null
}

# A shell starts background commands with SIGINT ignored, and bats waits for whoever holds its
# descriptor 3.
in_background() { # in_background COMMAND...: writes background.out, leaves the id in $BACKGROUND
    env --default-signal "$@" >"$WORK/background.out" 2>&1 </dev/null 3>&- &
    BACKGROUND=$!
}

background_exits() { # background_exits STATUS
    local code=0
    eventually is_dead "$BACKGROUND" || return
    wait "$BACKGROUND" || code=$?
    same "$code" "$1"
}

all_dead() { # all_dead FILE COUNT: FILE lists COUNT process ids, and none of them is alive
    local pid
    same "$(wc -l <"$1")" "$2" || return
    while read -r pid; do
        is_dead "$pid" || fail "process $pid is alive" || return
    done <"$1"
}

this_host() { cat "$SGE_ROOT/$SGE_CELL/common/act_qmaster"; }

sync_job() { # sync_job OPTION...: like run_job, without polling and whatever the job's status
    JOB=$(qsub -terse -cwd -sync y "$@" 2>"$WORK/sync.err" | sed -n '1 { s/\..*//; p }')
    matches "$JOB" '^[0-9]+$' || fail "$(cat "$WORK/sync.err")"
}
