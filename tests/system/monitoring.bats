#!/usr/bin/env bats
# Draining hosts, alerts, and where the logs go.
# shellcheck disable=SC2016,SC2154
load cluster

host() { drover host list --json | jq -r '.[0].name'; }
told() { eventually grep -qF -- "$1" told; }

@test "a drained host keeps its jobs and gets no more, and its log says who, when and why" {
    host=$(host)
    first=$(submit gate.sh)
    running "$first"
    prints "Host $host is drained." drover host drain "${host^^}" --reason $'new \e[31mdisk'
    prints "Host $host is already drained." drover host drain "$host"
    second=$(submit ok.sh)
    qmod -e '*'
    qconf -mattr queue slots 3 all.q
    crash master
    drover start
    in_state "$first" r
    has "$(drover why "$second")" 'the host is drained'
    matches "$(qstat -f)" "all.q@.* d"$'\n'
    has "$(drover host list)" 'drained: new \x1b[31mdisk'

    rejected 'not an execution host' drover host resume "$host" nowhere
    rejected 'not an execution host' drover host log nowhere
    rejected 1000 drover host drain "$host" --reason "$(printf %01001d 0)"
    ((EUID != 0)) || rejected operator as nobody drover host resume "$host"
    in_state "$second" qw
    drover host resume "$host"
    finished "$second"
    matches "$(drover host log "$host")" "drained $(id -un) +new .x1b.31mdisk"$'\n'"[-0-9T:]{19} .* resumed $(id -un) +-$"
    grep -q "info host=$host: $(id -un) resumes" "$DROVER_ROOT/log/droverd.log"
}

@test "alerts are raised, repeated and cleared, by command and by mail" {
    script tell.sh "cd $WORK" 'echo "$DROVER_ALERT $DROVER_ALERT_STATE $DROVER_ALERT_VALUE $1" >>told' 'cat >>told'
    script mailer.sh "echo \"\$*\" >>$WORK/told"
    {
        drover config export | sed '/^cluster/,/^};/d'
        echo "cluster = { mailer = \"$WORK/mailer.sh\"; load_report_time = 0.2; };"
        echo "alerts = ("
        echo "{ name = \"down\"; delay = 0; repeat = 1; command = \"$WORK/tell.sh 'one word'\"; },"
        echo "{ name = \"busy\"; measure = \"queues_in_alarm\"; delay = 0; mail_to = [\"ann\", \"bo@b.example\"]; },"
        echo "{ name = \"seats\"; measure = \"stale_licenses\"; delay = 0; command = \"$WORK/tell.sh\"; },"
        echo "{ name = \"many\"; above = 1; delay = 0; command = \"$WORK/tell.sh\"; },"
        echo "{ name = \"patient\"; command = \"$WORK/tell.sh\"; } );"
    } >farm.conf
    drover config apply farm.conf
    rejected 'add alerts' qconf -mattr global observers mail global
    rejected 'not a mail address' qconf -mattr alert mail_to -oQ/tmp busy
    rejected hosts_down qconf -mattr alert measure host_down busy

    drover license add solve --lmstat 'echo server gone'
    qconf -mattr queue load_thresholds np_load_avg=0 all.q
    told 'seats raised 1'
    told 'solve: '
    told '-s Drover alert busy raised: queues_in_alarm is 1 ann bo@b.example'
    drover stop execd
    told 'down raised 1 one word'
    told 'down repeated 1'
    told 'busy cleared'
    grep -qx "$(host)" told
    drover start
    told 'down cleared 0'
    prints 1 grep -c '^seats ' told
    run ! grep -E 'many|patient' told
}

@test "daemons and shepherds log to a file or to syslog, with the job and the host as fields" {
    host=$(host)
    listen() { socat -u "UNIX-RECV:$WORK/syslog.sock,unlink-early" "OPEN:$WORK/syslog,creat,append" 3>&- & }
    log_to() { drover stop && echo "log = \"$1\";" >"$DROVER_ROOT/drover.conf"; }
    qconf -mattr global execd_params KEEP_ACTIVE=TRUE global

    log_to "$WORK/all.log"
    drover start
    run_job -b y false
    grep -q "^20.* droverd\[[0-9]*\] info host=$host: host .* has joined" all.log
    grep -q "drover-shepherd.* info job=$JOB host=$host: .*kept in" all.log

    log_to nowhere
    rejected 'drover.conf:1: "nowhere" is none of' drover start
    echo "log = \"syslog:$WORK/syslog.sock\";" >"$DROVER_ROOT/drover.conf"
    rejected 'cannot log to' drover start
    listen
    eventually test -S syslog.sock
    drover start
    kill $!
    wait $! || true
    run_job -b y false # its shepherd logs while nobody listens
    listen
    eventually test -S syslog.sock
    run_job -b y false
    eventually grep -q "^<30>drover-shepherd\[[0-9]*\]: info job=$JOB host=$host: " syslog
    drover stop execd
    eventually grep -q "^<28>droverd\[[0-9]*\]: warning host=$host: " syslog
    log_to stderr
    kill $!
}
