#!/usr/bin/env bats
# Tokens, keys, roles, and what the master does with strangers.
# shellcheck disable=SC2016
load farm

roles_of() { drover host list --json | jq -r --arg name "$1" '.[] | select(.name == $name).roles | join(",")'; }
as_nobody() { on_as "$1" nobody "${@:2}"; }

@test "three commands add a host, which runs jobs and takes them, with no shared files" {
    boot node2
    run -0 --separate-stderr drover host add node2
    matches "$output" '^drover_[0-9a-f]+$'
    prints invited host_state node2
    on node2 drover join --slots 3 "$output"
    on node2 drover start
    prints up host_state node2
    prints exec,submit roles_of node2
    same "$(qstat -f | awk '$1 == "all.q@node2" { print $3, NF }')" '0/0/3 5'
    has "$(drover config log)" 'host node2 joined'
    on node2 drover status

    printf '%s\n' 'echo "$(hostname) $(id -un) $SGE_O_HOST"' >disks/node2/private.sh
    as_nobody node2 qsub -sync y -cwd -l h=node1 -o far -j y "$DISK/private.sh"
    file_is far 'node1 nobody node2'
    qsub -sync y -cwd -l h=node2 -o near -j y -b y hostname
    file_is near node2
    same "$(as_nobody node2 qacct -j 2 | field hostname)" node2
    prints "node1 node2" xargs < <(as_nobody node2 drover report --by host --json | jq ".[].host" | sort)
}

@test "a token works once, expires, and is read as people paste it" {
    boot node2
    boot node3
    token=$(drover host add node2)
    rejected 'not a whole token' on node2 drover join "${token:0:100}"
    rejected 'cannot reach the master at 10.77.0.1:1 ' on node2 drover join --master 10.77.0.1:1 "$token"
    prints '' ls -A disks/node2/cluster
    fold -w 40 <<<"${token^^}" | sed 's/^/  /; s/$/\r/' | on node2 drover join
    prints 600 stat -c %a disks/node2/cluster/host.key
    rejected 'has been used' on node3 drover join "$token"

    replaced=$(drover host add node3)
    token=$(drover host add node3 --expires 0.001)
    host_is node3 expired
    rejected 'has expired' on node3 drover join "$token"
    rejected replaced on node3 drover join "$replaced"
    rejected "master's own" drover host add node1
    rejected 'none of the roles' drover host add node3 --roles exec,boss
    rejected manager as nobody drover host add node3
    lacks "$(cat disks/*/cluster/log/*; drover events)" "${token:20}"
}

@test "a revoked key is refused at once and after a restart, until the host joins again" {
    add_host node2
    drover host revoke node2
    prints keyless host_state node2
    rejected 'refuses the key' as_nobody node2 qstat
    on node1 drover stop master
    on node1 drover start
    rejected 'refuses the key' as_nobody node2 qstat
    on node2 drover stop
    rejected 'refuses the key' on node2 drover start
    on node2 drover stop
    on node2 drover join "$(drover host add node2)"
    on node2 drover start
    prints up host_state node2
    same "$(drover events --json | jq -r 'select(.type | startswith("host_")).type' | xargs)" \
        'host_invited host_joined host_revoked host_invited host_joined'
}

@test "a host's roles decide for whom it may vouch" {
    add_host node2
    add_host node3 --roles exec
    add_host node4 --roles submit
    qconf -am daemon
    roots=$(submit -h -v SECRET=hidden ok.sh)

    rejected 'qconf -ah node2' on node2 qsub ok.sh
    rejected 'not an admin host' on node2 qdel "$roots"
    lacks "$(on node2 qstat -j "$roots")" hidden
    rejected manager on_as node2 daemon qconf -ao nobody
    on_as node2 daemon qsub -h ok.sh
    qconf -ah node2
    on node2 qdel "$roots"
    on_as node2 daemon qconf -ao bin

    rejected 'not a submit host' as_nobody node3 qstat
    job=$(submit_as nobody -l h=node3 gate.sh)
    running "$job"
    has "$(as_nobody node3 qstat)" gate.sh
    rejected 'not a submit host' on_as node3 daemon qstat

    prints joined host_state node4
    lacks "$(qhost)" node4
    run -0 on node4 drover status
    has "$output" 'runs no jobs'
    prints node3 as_nobody node4 qrsh -cwd -l h=node3 hostname
}

@test "a user who is unknown on a host, or is root there, gets the reason" {
    add_host node2
    grep -v '^daemon:' /etc/passwd | sed 's/^bin:x:[0-9]*:/bin:x:0:/' >passwd
    on node2 mount --bind passwd /etc/passwd
    unknown=$(submit_as daemon -l h=node2 ok.sh)
    impostor=$(submit_as bin -l h=node2 ok.sh)
    eventually in_state "$unknown" Eqw
    eventually in_state "$impostor" Eqw
    has "$(drover why "$unknown")" 'user "daemon" is not known on host node2'
    has "$(drover why "$impostor")" 'user "bin" is root on host node2'
    rejected 'not known on host node2' on_as node2 daemon qstat
}

@test "strangers, and a host that speaks nonsense or out of turn, are turned away" {
    add_host node2
    job=$(submit -l h=node1 gate.sh)
    running "$job"
    on node2 drover stop
    run -0 on node2 "$BATS_TEST_DIRNAME/stranger.py" "$MASTER_ADDRESS" "$(cat disks/node2/cluster/host.key)"
    same "$output" "$(
        cat <<-'END'
			no TLS: closed
			no key: closed
			wrong key: closed
			another's name: closed
			oversized: over the limit
			malformed: refused
			request before vouching: may not
			joining without a token: may not
			hello as another host: does not speak for
			after 1100 idle connections: answered
		END
    )"
    same "$(grep -c 'refused a connection' disks/node1/cluster/log/droverd.log | sed 's/^[1-9]$/few/')" few
    release "$job"
    accounted "$job"
    prints 0 acct_field "$job" failed
}

@test "drover.conf is read as people save it, and a mistake is named with its line" {
    on node1 drover stop
    printf '\xef\xbb\xbf# ours\r\n\r\nListen = "0.0.0.0:7000";\r\nexecd_port = 7001\r\n' >disks/node1/cluster/drover.conf
    on node1 drover start
    add_host node2
    has "$(on node1 ss -ltn)" 0.0.0.0:7001
    prints node1 as_nobody node2 qrsh -cwd -l h=node1 hostname

    on node1 drover stop
    printf '\nlisten = "7000";\n' >disks/node1/cluster/drover.conf
    rejected 'drover.conf:2: "7000" is not ADDRESS:PORT' on node1 drover start
    echo 'listen = "10.77.0.9:7000";' >disks/node1/cluster/drover.conf
    rejected 'cannot listen on port 7000 of 10.77.0.9' on node1 drover start
    rm disks/node1/cluster/drover.conf
    on node1 drover start
    prints '' on node1 ss -Hltn
    rejected 'listens for no other host' drover host add node3
}

@test "a revocation voids the passes that were given out before it, and the host can then be removed" {
    SLOTS=3 add_host node2
    add_host node3 --roles submit,admin
    job=$(submit -l h=node2 ok.sh)
    accounted "$job"
    pass=$(on node3 "$BATS_TEST_DIRNAME/passes.py" get "$job")
    use_pass() { on node3 "$BATS_TEST_DIRNAME/passes.py" use "$pass"; }
    prints admitted use_pass
    drover host revoke node3
    eventually prints refused use_pass
    drover logs "$job"

    drover host revoke node2
    qconf -purge queue '*' all.q@node2
    qconf -dattr queue hostlist node2 all.q
    qconf -de node2
    qconf -ds node2
    lacks "$(drover config export)" node2
}
