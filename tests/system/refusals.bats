#!/usr/bin/env bats
# Wrong requests of administrators: each is refused with its cause, and leaves nothing behind.
load cluster

@test "a reservation or a maintenance window with impossible times or names is refused" {
    at() { date -d "$1" +%Y%m%d%H%M; }
    rejected 'give only two' qrsub -a "$(at '1 day')" -e "$(at '2 days')" -d 60
    rejected 'years from now' qrsub -e "$(at '5 years')"
    rejected 'in the past' qrsub -a "$(at '1 day ago')" -e "$(at '1 day')"
    rejected 'in the future' qrsub -e "$(at '1 day ago')"
    rejected 'and not "!"' qrsub -d 60 -u '!'
    rejected 'printable' qrsub -d 60 -A $'a\tb'
    prints '' qrstat -u '*'
}

@test "a share tree that is not one is refused with its line, and a trace with its field" {
    node() { printf '%s\n' "id=$1" "name=$2" "type=${4:-0}" shares=1 "childnodes=$3"; }
    tree_is_refused() { cat >tree && rejected "$1" qconf -Astree tree; }
    tree_is_refused 'holds no nodes' <<<'# nothing'
    tree_is_refused 'must start with its id=' <<<'name=Root'
    { node 0 Root NONE && echo shares=2; } | tree_is_refused 'shares is given twice'
    { node 0 Root 1 && node 1 a NONE && node 1 b NONE; } | tree_is_refused 'two nodes have id 1'
    { node 0 Root 1 && node 1 a NONE 2; } | tree_is_refused 'the type must be 0'
    { node 0 Root 1 && node 1 a/b NONE; } | tree_is_refused 'cannot hold a "/"'
    { node 0 Root NONE && node 1 a NONE; } | tree_is_refused 'not under the root'
    { node 0 Root 1 && node 1 default 2 && node 2 a NONE; } | tree_is_refused 'no nodes under it'
    refused 'no sharetree' qconf -sstree

    echo '1 0 0 10' >short.swf
    rejected 'short.swf:1: a job has 18 fields' drover simulate short.swf
    echo '1 0 0 ten 1 -1 -1 1 10 -1 1 1 1 1 1 1 -1 -1' >word.swf
    rejected 'field 4, "ten"' drover simulate word.swf
}

@test "hosts and clusters that cannot be invited or revoked are refused by name" {
    rejected 'whole cluster' drover host add global
    rejected 'has no key and no token' drover host revoke stranger
    rejected 'not an execution host' drover host dead stranger
    rejected 'listens for no other' drover license invite other
    rejected 'joined no authority' drover license leave
    rejected 'there is no cluster "other"' drover license revoke other
}
