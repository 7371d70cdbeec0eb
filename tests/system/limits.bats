#!/usr/bin/env bats
# The limits that the manual states are refused by name, with little memory and processor time.
# shellcheck disable=SC2016
load cluster
load caps
load hooks

COMMAND_MIB=128
COMMAND_SECONDS=5
# ASan's realloc always copies, which makes libconfig twenty times slower on a long list.
! is_sanitized || COMMAND_SECONDS=30
DAEMON_MIB=256

setup() {
    conformance_setup
    export DROVER_ROOT=$WORK/cluster SGE_ROOT=$WORK/cluster SGE_CELL=default
    drover init --slots 4 >/dev/null
    with_memory_cap "$DAEMON_MIB" drover start
    MASTER=$(daemon_pid master)
    prlimit --pid "$MASTER" --cpu=$((2 * COMMAND_SECONDS))
}

capped() { with_memory_cap "$COMMAND_MIB" prlimit --cpu="$COMMAND_SECONDS" "$@"; }
is_over() { rejected "$1" capped "${@:2}"; } # is_over WORD COMMAND...
repeat() { yes -- "$2" 2>/dev/null | head -n "$1" | tr -d '\n'; } # repeat COUNT TEXT
directive_is_over() { # directive_is_over WORD OPTIONS: they may be longer than an argument can be
    script job.sh "#\$ $2" true
    is_over "$1" qsub job.sh
}
file_is_over() { cat >file && is_over "$1" "${@:2}" file; } # file_is_over WORD COMMAND... <FILE
master_is_unharmed() { no_jobs && prints "$MASTER" daemon_pid master; }

@test "the limits on a job" {
    is_over 8M qsub /dev/zero
    is_over 1M qsub -@ /dev/zero ok.sh
    repeat 50 '-@ file ' >file
    is_over '8 deep' qsub -@ file ok.sh
    for level in 1 2 3 4 5 6; do
        repeat 100 "-@ level$((level + 1)) " >"level$level"
    done
    : >level7
    is_over 10000 qsub -@ level1 ok.sh
    directive_is_over 10000 "$(repeat 100000 '-cwd ')"
    directive_is_over 2M "$(seq -f "-v V%g=$(repeat 100000 x)" -s ' ' 30)"
    directive_is_over 2M "-v $(seq -s , -f 'V%.0f=1' 250000)"
    directive_is_over 2M "-ac $(seq -s , -f "c%g=$(repeat 100000 x)" 30)"
    directive_is_over 511 "-N $(repeat 1000000 n)"
    directive_is_over 256 "-l $(seq -s , -f 'r%.0f=1' 100000)"
    directive_is_over 256 "-q $(seq -s , -f 'q%.0f' 100000)"
    directive_is_over 1000 "-ac $(seq -s , -f 'c%.0f' 100000)"
    directive_is_over 32 "-M $(seq -s , -f 'm%.0f' 100000)"
    directive_is_over 100000 "-hold_jid $(seq -s , 200000)"
    directive_is_over 32 "$(repeat 33 '-jsv /bin/true ')"
    directive_is_over 200 "-stagein $(seq -s , 100000)"
    directive_is_over 16 "-stageout $(repeat 20000 p)"
    directive_is_over 16384 "-post $(repeat 20000 p)"
    directive_is_over 8192 '-binding linear:8193'
    master_is_unharmed
}

@test "the limits on patterns, selections and conditions" {
    directive_is_over 16384 "-l h=$(repeat 100000 'a|')b"
    directive_is_over '32 deep' "-l h=$(repeat 5000 '(')a$(repeat 5000 ')')"
    directive_is_over 8192 "-select $(repeat 100000 '1+')1"
    directive_is_over '32 deep' "-select $(repeat 4000 '(')1$(repeat 4000 ')')"
    directive_is_over '32 deep' "-select $(repeat 8000 '!')1"
    directive_is_over 16 "-select \"$(repeat 17 "hname =~ 'a' || ")1\""
    directive_is_over 8 "$(seq -s ' ' -f '-select mem>%g' 9)"
    directive_is_over 131072 "-depend $(repeat 100000 'done(1)&&')1"
    directive_is_over '32 deep' "-depend $(repeat 50000 '(')1$(repeat 50000 ')')"
    directive_is_over 64 "-depend $(seq -s '&&' -f 'done(n%g*)' 65)"
    master_is_unharmed
}

@test "the limits on configuration files" {
    is_over 8M drover config check /dev/zero
    repeat 1000000 '{ a = ' | { printf 'cluster = ' && cat; } | file_is_over '16 deep' drover config check
    echo "cluster = { $(seq -f 'a%.0f = 1;' 300000) };" | file_is_over 1000 drover config check
    echo "projects = ( $(seq -s , -f '{ name = "p%.0f"; }' 60000) );" | file_is_over 50000 drover config check
    mkdir many
    (cd many && seq -f %.0f.conf 10001 | xargs touch)
    is_over 10000 drover config check many
    {
        echo 'host_groups = ( { name = "@g0"; }'
        for i in {1..40}; do echo ", { name = \"@g$i\"; hostlist = \"@g$((i - 1))\"; }"; done
        echo ');'
    } | file_is_over 32 drover config check
}

@test "the limits on what qconf and the other commands take" {
    host=$(cat "$SGE_ROOT/default/common/act_qmaster")
    is_over 1M qconf -Aq /dev/zero
    is_over 4096 qconf -mattr queue prolog "/bin/$(repeat 5000 p)" all.q
    is_over 24 qconf -mattr queue method_timeout 25:00:00 all.q
    is_over 50 qconf -mattr global jsv_timeout 51 global
    is_over 1000 qconf -mattr scheduler reservation_depth 1001 global
    is_over 10000 qconf -mattr exechost complex_values 'gpu=2000000000(1-2000000000)' "$host"
    is_over 64 qconf -mattr exechost complex_values "gpu=1($(repeat 65 i))" "$host"
    is_over 16 qconf -astnode "/$(repeat 17 n/)leaf=1"
    printf 'calendar_name c\nyear NONE\nweek %s\n' "$(repeat 100000 'mon ')" | file_is_over 512 qconf -Acal
    printf '{\nname r\n%s\n}\n' "$(seq -f 'limit to slots=%.0f' 30000)" | file_is_over 1000 qconf -Arqs
    printf '{\nname r\nlimit users %s to slots=1\n}\n' "$(seq -s , -f u%.0f 100000)" | file_is_over 16384 qconf -Arqs
    is_over '4 years' qrsub -d 40000:00:00
    qconf -mattr global submit_hook "$(hook large "$(repeat 1100000 -)")" global
    is_over 1M qsub ok.sh
    has "$(head -c 40M /dev/zero | with_memory_cap 32 qacct -f - 2>&1)" 'longer than 16384'
    is_over 'not text' drover simulate /dev/zero
    repeat 2000000 1 | file_is_over 1M drover simulate
    is_over token drover join </dev/zero
    master_is_unharmed
}
