#!/usr/bin/env bats
# qconf: single attributes, overrides, lists of people, and the command line.
# shellcheck disable=SC2016,SC2154
load cluster
load probes
load qconf

@test "the attribute options add, set, replace and delete the items of a list" {
    qconf -aattr queue complex_values h_vmem=1G,h_rt=5 all.q
    has "$(qconf -aattr queue complex_values H_RT=6 all.q 2>&1)" 'already exists'
    qconf -mattr queue complex_values h_vmem=2G,s_rt=1 all.q
    queue_has complex_values h_vmem=2G,h_rt=5,s_rt=1
    qconf -dattr queue complex_values h_rt all.q
    queue_has complex_values h_vmem=2G,s_rt=1
    has "$(qconf -dattr queue complex_values h_rt all.q 2>&1)" 'does not exist'
    qconf -rattr queue complex_values h_rt=7 all.q
    queue_has complex_values h_rt=7
    qconf -mattr queue qtype BATCH all.q -mattr queue priority -5 all.q -mattr queue shell /bin/a all.q
    queue_has qtype BATCH
    queue_has priority -5
    rejected -mattr qconf -aattr queue shell /bin/b all.q
    qconf -mattr global login_shells a,b global -mattr global login_shells c global
    prints c value_of login_shells -sconf
}

@test "overrides are set by target or in brackets, shown for an instance, and purged" {
    add_hostgroup @g 'a b'
    qconf -rattr queue hostlist '@g c' all.q
    qconf -mattr queue slots 2 all.q@@g -aattr queue slots '[A=1]' all.q -aattr queue pe_list mpi all.q@c
    queue_has slots '4,[@g=2],[a=1]'
    json_is '["a 1","b 2","c 4"]' 'map("\(.hostname) \(.slots)")' qconf -sq '*@*' --json
    json_is '["a","b"]' 'map(.hostname)' qconf -sq 'all.q@@g' --json
    queue_has pe_list mpi all.q@c
    rejected all.q@d qconf -sq all.q@d
    prints all.q@b qconf -sobjl queue_instance slots 2
    prints all.q@@g qconf -sobjl queue_domain 'sl*' 2
    prints all.q qconf -sobjl queue pe_list 'sm*'
    prints '' qconf -sobjl queue slots 2
    qconf -purge queue slots all.q@a
    queue_has slots '4,[@g=2]'
    qconf -purge queue '*' all.q@c
    queue_has hostlist @g
    queue_has pe_list 'smp mpi'
    qconf -rattr queue slots 9 all.q
    queue_has slots 9
    rejected @HOST qconf -purge queue slots all.q
    rejected 'of its own' qconf -mattr queue shell '[b=x]' all.q@a
}

@test "-cloneq copies the overrides too, and several objects change together or not at all" {
    qconf -mattr queue slots 2 "all.q@$(this_host)" -cloneq all.q new.q
    prints "$(qconf -sq all.q | sed s/all.q/new.q/)" qconf -sq new.q
    run_job -q new.q -o out -b y echo '$QUEUE'
    file_is out new.q
    rejected exists qconf -cloneq all.q new.q
    rejected no.q qconf -mattr queue seq_no 3 all.q no.q
    queue_has seq_no 0
    printf '%s\n' 'seq_no 3' 'owner_list ann,bob' >file
    qconf -Rattr queue file all.q,new.q
    echo 'owner_list ann' >file
    qconf -Dattr queue file new.q
    json_is '["3 ann,bob","3 bob"]' 'map("\(.seq_no) \(.owner_list)")' qconf -sq '*.q' --json
    qconf -Aattr queue file new.q
    queue_has owner_list bob,ann new.q
    echo 'pe_list nope' >>file
    rejected file:2 qconf -Mattr queue file all.q
}

@test "changes that are made at once are all kept" {
    pids=()
    for user in u{1..8}; do
        qconf -au "$user" crowd 3>&- &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    same "$(value_of entries -su crowd | tr , '\n' | sort | xargs)" 'u1 u2 u3 u4 u5 u6 u7 u8'
}

@test "user sets and roles take lists, and the owner and the master's host always stay" {
    qconf -au ann,bob one,two
    rejected already qconf -au ann,cy one
    rejected 'not in' qconf -du cy two
    json_is '["ann,bob,cy","ann,bob"]' 'map(.entries)' qconf -su one,two --json
    rejected none qconf -au none three
    rejected 'no operator' qconf -so
    qconf -am ann,bob -ao cy -ah far -as far -dm bob
    prints "$(printf '%s\n' ann root "$(id -un)" | sort -u)" qconf -sm
    prints cy qconf -so
    json_is "$(jq -nc --arg host "$(this_host)" '["far", $host] | sort')" . qconf -sh --json
    qconf -ds FAR
    prints "$(this_host)" qconf -ss
    prints "$(this_host)" qconf -sss
    rejected exists qconf -am ann
    rejected 'may not' qconf -dm "$(id -un)"
    rejected 'may not' qconf -dh "$(this_host)"
}

@test "the owner of a personal cluster is listed as a manager" {
    needs_root
    mine() { as nobody env DROVER_ROOT="$WORK/mine" "$@"; }
    managers=$(mine drover run -- qconf -sm)
    same "$managers" $'nobody\nroot'
}

@test "host groups are shown as a tree and as hosts, and a host with its load" {
    add_hostgroup @in 'a b'
    add_hostgroup @out '@in c'
    prints $'@out\n   @in\n      a\n      b\n   c' qconf -shgrp_tree @out
    json_is '["a","b"]' '.hostlist[0].hostlist' qconf -shgrp_tree @out --json
    prints 'a b c' qconf -shgrp_resolved @out
    rejected itself qconf -aattr hostgroup hostlist @out @in
    has_load() { matches "$(value_of load_values -se "$(this_host)")" 'mem_total=[0-9]+\.[0-9]{6}M'; }
    eventually has_load
    matches "$(value_of processors -se "$(this_host)")" '^[1-9][0-9]*$'
    prints NONE value_of load_values -se a
}

@test "-cq deletes what runs in a queue, and nothing else" {
    qconf -cloneq all.q new.q
    doomed=$(submit -q new.q gate.sh)
    spared=$(submit -q all.q gate.sh)
    waiting=$(submit -h -q new.q gate.sh)
    running "$doomed"
    running "$spared"
    rejected no.q qconf -cq new.q,no.q
    in_state "$doomed" r
    qconf -cq new.q
    finished "$doomed"
    in_state "$spared" r
    in_state "$waiting" hqw
}

@test "a bad option stops all, a failed change stops the rest, and a failed listing does not" {
    rejected -kec qconf -dq all.q -kec x
    has "$stderr" 'not supported'
    rejected -nope qconf -dq all.q -nope
    rejected 'OLD NEW' qconf -cloneq all.q -sql
    rejected empty qconf -dq ''
    rejected 'cannot name' qconf -cloneq all.q 'a/b' -dq all.q
    rejected nope qconf -sp nope -sql
    same "$output" all.q
}

@test "a setting without meaning is kept, and only a terminal is told so" {
    lacks "$(qconf -mattr global xterm /bin/a global 2>&1)" effect
    has "$(on_terminal 'qconf -mattr global xterm /bin/b global')" 'without effect in Drover: xterm'
    lacks "$(on_terminal 'qconf -mattr global min_uid 0 global')" effect
    prints /bin/b value_of xterm -sconf
}

@test "each change is logged with a summary" {
    qconf -mattr queue slots 6 all.q -cloneq all.q new.q -dq new.q -am ann
    log=$(drover events)
    has "$log" 'change queue all.q: slots 4 -> 6'
    has "$log" 'add queue new.q as a copy of all.q'
    has "$log" 'delete queue new.q'
    has "$log" 'managers NONE -> ann'
}
