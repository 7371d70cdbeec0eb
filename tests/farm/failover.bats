#!/usr/bin/env bats
# Masters that stand by on PostgreSQL.
# shellcheck disable=SC2016
load farm
load database

export DROVER_WAIT=60
from_node3() { on_as node3 nobody "$@"; }
sql() { on node9 psql -qX "$STORE" -c "$1"; }
notices() { sed -n 's/.*Drover alert store \([a-z]*\):.*/\1/p' disks/node1/cluster/log/droverd.log | xargs; }
has_events() { (($(grep -c '"type": *"ended"' followed) == $1)); }

@test "a leader that is killed, frozen or cut off is replaced, and every waiter finds the next" {
    add_master node2
    add_host node3
    eventually is_standing_by node2
    has "$(drover host list)" stand-by
    script job.sh 'echo "$JOB_ID" >>ran' '. ./gate.sh' 'exit 3'
    : >ran
    chmod 666 ran
    from_node3 drover events --follow --json --since 0 >followed 3>&- &
    from_node3 qsub -sync y -cwd -l h=node1 job.sh >waited 2>&1 3>&- &
    waiter=$!
    running 1

    signal_master node1 KILL
    prints 2 from_node3 qsub -terse -cwd -l h=node2 job.sh
    leads node2 node1
    on node1 drover start
    eventually is_standing_by node1
    running 2

    signal_master node2 STOP
    prints 3 from_node3 qsub -terse -cwd -l h=node3 job.sh
    leads node1 node2
    signal_master node2 CONT
    eventually is_standing_by node2
    running 3

    cut_off node1
    release 1 2 3
    leads node2 node3
    prints 4 from_node3 qsub -terse -cwd -l h=node3 ok.sh
    DROVER_WAIT=1 rejected qmaster on node1 qsub ok.sh
    reconnect node1
    eventually is_standing_by node1
    wait "$waiter" || same $? 3
    has "$(cat waited)" 'exit code 3'
    PATIENCE=60 eventually has_events 4
    same "$(jq .seq followed | xargs)" "$(seq "$(wc -l <followed)" | xargs)"
    file_is ran 1 2 3
    same "$(qacct -j '*' | field exit_status | sort | xargs)" '0 3 3 3'

    prints 'node2 has handed over to node1.' drover failover
    rejected 'is no master' drover failover node3
    rejected manager from_node3 drover failover
    prints 'node1 has handed over to node2.' drover failover node2
    on node2 drover stop master
    leads node1
    rejected 'no master took over' drover failover
    lacks "$(cat disks/node[123]/cluster/{log/*,drover.conf}; drover host list --json; drover status; drover events)" s3cret
}

@test "while the database is away jobs go on and commands say so, and masters can be revoked, retired and moved" {
    token=$(drover host add node2 --master)
    lacks "$token" "$(printf s3cret | od -An -tx1 | tr -d ' \n')"
    add_master node2
    prints 600 stat -c %a disks/node2/cluster/store/location
    job=$(submit -l h=node2 gate.sh)
    waiting=$(submit -hold_jid "$job" ok.sh)
    running "$job"
    stop_database
    says_so() { DROVER_WAIT=0 rejected 'cannot use its database' qsub -h ok.sh; }
    eventually says_so
    release "$job"
    start_database
    accounted "$waiting"
    prints 0 acct_field "$job" exit_status

    prints node1 leader_seen_from node1 || drover failover node1
    drover host revoke node2
    on node1 drover stop master
    is_refused() { has "$(on node2 drover status || true)" 'has been revoked'; }
    eventually is_refused
    on node1 drover start
    leads node1

    on node2 drover stop execd
    token=$(drover host add node2)
    rejected 'drover stop' on node2 drover join "$token"
    on node2 drover stop
    echo 'execd_port = 7001;' >>disks/node2/cluster/drover.conf
    on node2 drover join "$token"
    on node2 drover start
    lacks "$(on node2 drover status)" qmaster
    prints '' ls disks/node2/cluster/store
    has "$(on node2 ss -ltn)" :7001

    on node1 drover stop
    echo 'listen = "10.77.0.1:7000";' >disks/node1/cluster/drover.conf
    on node1 drover start
    leads node1

    # The master takes office again after each failed write, which alone clears no alert.
    printf '%s\n' 'alert_name store' 'measure store_failing' 'delay 0' | load_object -Aalert
    sql 'CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(1.1); RAISE $e$stalled$e$; END $$;
        CREATE TRIGGER stall BEFORE INSERT ON drover_rows EXECUTE FUNCTION stall()'
    DROVER_WAIT=0 run ! qsub -h ok.sh
    has_failed_twice() { (($(grep -c stalled disks/node1/cluster/log/droverd.log) >= 2)); }
    eventually has_failed_twice
    prints raised notices
    sql 'DROP FUNCTION stall CASCADE'
    eventually prints 'raised cleared' notices

    on node1 drover stop
    on node1 drover store migrate sqlite
    on node1 drover start
    prints exec,submit,admin jq -r '.[0].roles | join(",")' <(drover host list --json)
}
