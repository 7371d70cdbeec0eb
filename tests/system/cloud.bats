#!/usr/bin/env bats
# Host templates. A "machine" here is a file, without which its remote command fails.
# shellcheck disable=SC2016
load cluster

# Like bpsh, the remote command takes a node and a program, and has no shell read them.
describe_cloud() { # describe_cloud TEMPLATE-SETTINGS
    script bpsh "cd $WORK" '[ -e "on.$1" ] || { echo "$1 is down" >&2; exit 1; }' 'echo Welcome!' \
        'echo $$ >"link.$1"' 'exec "$2"'
    script start.sh "cd $WORK" 'echo "start $1" >>calls' '[ ! -e "broken.$1" ] && : >"on.$1"'
    script stop.sh "cd $WORK" 'echo "stop $1" >>calls' 'rm -f "on.$1"'
    : >calls
    local name hosts=
    for name in c1 c2 c3; do
        hosts+="{ name = \"$name\"; remote_executor = \"rsh\"; remote_command = \"/bin/sh \$sge_root/../bpsh\";
            remote_directory = \"$WORK/$name\"; },"
    done
    cat >cloud.conf <<END
cluster = { observers = ["cloud"]; };
hosts = ( ${hosts%,} );
parallel_environments = ( { name = "mpi"; allocation_rule = "\$fill_up"; } );
host_groups = ( { name = "@burst"; hostlist = ["c1", "c2", "c3"]; } );
queues = ( { name = "cloud.q"; hostlist = ["@burst"]; slots = 2; pe_list = ["mpi"]; } );
host_templates = ( { name = "small"; hostlist = ["@burst"]; start_command = "$WORK/start.sh \$host";
    stop_command = "$WORK/stop.sh \$host"; $1 } );
END
    drover config apply --force cloud.conf >/dev/null
}
states() { drover host list | awk '/^c[0-9]/ { print $3 }' | xargs; }
called() { same "$(grep "$1" calls | cut -d ' ' -f 2 | sort | xargs)" "$2"; } # called start|stop HOSTS
all_stop() { PATIENCE=60 eventually prints '' find . -name 'on.*' && eventually prints '' pgrep_nodes; }
pgrep_nodes() { pgrep -f -- "$WORK/c[0-9]" || true; }

@test "hosts are started for the jobs that need them, within max_hosts, and stopped when idle" {
    describe_cloud 'max_hosts = 2; idle_time = 1;'
    submit -q cloud.q -h gate.sh
    submit -q cloud.q -w n -l h=elsewhere gate.sh
    steadily called start ''

    job=$(submit -q cloud.q -t 1-2 gate.sh)
    PATIENCE=60 eventually test -e "started.$job.1" -a -e "started.$job.2"
    called start c1
    more=$(submit -q cloud.q -t 1-6 gate.sh)
    PATIENCE=60 eventually test -e "started.$more.2"
    called start 'c1 c2'

    crash master
    drover start
    eventually prints 'up up unknown' states
    release "$job" "$more"
    PATIENCE=60 finished "$job" "$more"
    all_stop
    called start 'c1 c2'
    called stop 'c1 c2'
    prints 'off off unknown' states
}

@test "max_hosts counts the hosts that are on, whichever of them the jobs need" {
    describe_cloud 'max_hosts = 2; idle_time = 1;'
    qmod -d cloud.q@c1
    submit -q cloud.q -w n -pe mpi 6 ok.sh
    job=$(submit -q cloud.q -l h=c3 gate.sh)
    PATIENCE=60 running "$job"
    called start c3
    qmod -e cloud.q@c1
    wide=$(submit -q cloud.q -pe mpi 2-6 -o hosts -b y 'cut -d " " -f 1 $PE_HOSTFILE')
    PATIENCE=60 accounted "$wide"
    same "$(sort hosts | xargs)" 'c1 c3'
    called start 'c1 c3'
    release "$job"
    all_stop
}

@test "a host that fails to start is stopped and passed over, and a parallel job starts several" {
    : >broken.c1
    describe_cloud 'idle_time = 1;'
    job=$(submit -q cloud.q -pe mpi 4 -o hosts -b y 'cut -d " " -f 1 $PE_HOSTFILE')
    PATIENCE=60 accounted "$job"
    same "$(sort hosts | xargs)" 'c2 c3'
    has "$(cat calls)" 'stop c1'
    has "$(cat "$DROVER_ROOT/log/droverd.log")" 'stopping host c1, whose start_command failed'
    all_stop

    rm broken.c1
    qconf -mattr template min_hosts 1 small
    is_one_up() { same "$(states | grep -o up)" up; }
    PATIENCE=60 eventually is_one_up
    steadily is_one_up
    rejected 'add cloud' qconf -mattr global observers NONE global
    rejected 'must not be stopped' qconf -aattr template hostlist "$(cat "$DROVER_ROOT/default/common/act_qmaster")" small
    rejected 'knows only $host' qconf -mattr template stop_command '/bin/stop $job_id' small
    rejected 'no execd of its own' qconf -mattr exechost remote_front c2 c1
    qconf -mattr template min_hosts 0 small
    all_stop
}
