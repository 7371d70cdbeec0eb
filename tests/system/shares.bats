#!/usr/bin/env bats
# The share tree in qconf and in files, and its policies with real jobs.
# shellcheck disable=SC2016
load cluster
load probes
load qconf

tune() { qconf -mattr scheduler "$1" "$2" global >/dev/null; }
policies() { qconf -rattr scheduler policies "priority $1 backfill placement" global >/dev/null; }
projects() { local name; for name; do load_lines -Aprj "name $name"; done; }
of_node() { # of_node PATH FIELD [SCOPE]
    drover shares --json | jq -e --arg path "$1" --arg scope "${3:-global}" \
        "first(.[] | select(.path == \$path and .scope == \$scope)) | .$2"
}
node() { printf '%s\n' "id=$1" "name=$2" "type=$3" "shares=$4" "childnodes=$5"; }
two_levels() { node 0 Root 0 1 1,4 && node 1 tools 1 70 2,3 && node 2 zed 0 3 NONE &&
    node 3 default 0 1 NONE && node 4 default 0 30 NONE; }

@test "a tree goes through qconf and the files unchanged, however it was saved" {
    projects tools
    { printf '\xef\xbb\xbf' && two_levels | sed 's/^name=/Name = /; s/^id/\r\nid/; s/$/\r/'; } >tree
    qconf -Astree tree
    prints "$(two_levels)" qconf -sstree
    prints $'Root=1\n   tools=70\n      zed=3\n      default=1\n   default=30' qconf -sst
    drover config export >cluster.conf
    qconf -dstree
    rejected 'no sharetree' qconf -sstree
    drover config apply --force cluster.conf
    prints "$(two_levels)" qconf -sstree
    edit_with 'sed -i s/=70/=60/ "$1"' -mstree
    qconf -astnode /tools/amy=5 -mstnode /tools/zed=4 -dstnode /tools/default
    prints $'/tools=60\n/tools/zed=4\n/tools/amy=5' qconf -rsstnode /tools
    json_is '[["/tools/amy",5]]' 'map([.path, .shares])' qconf -sstnode amy --json
}

@test "a bad tree is refused with its place, and changes nothing" {
    projects tools
    two_levels >tree
    qconf -Astree tree
    with_fault() { two_levels | sed "$2" >bad && rejected "$1" qconf -Mstree bad; }
    with_fault 'bad:6: childnodes: node 0 is in the tree already' s/=2,3/=2,0/
    with_fault 'node 9 does not exist' s/=2,3/=2,9/
    with_fault 'bad:16: node 3 is not under the root' s/=2,3/=2/
    with_fault 'bad:6: share tree node "/tool"' s/tools/tool/
    with_fault 'bad:6: shares' s/=70/=-1/
    with_fault 'holds no nodes' d
    rejected 'does not exist' qconf -astnode /a/b=1
    rejected 'same jobs' qconf -astnode /more=1,/more/default=1
    rejected 'add that project first' qconf -astnode /more=1,/more/default=1
    rejected '16 levels' qconf -astnode "$(printf '/x%.0s' {1..17})=1"
    rejected 'under it' qconf -dstnode /tools
    rejected 'still referenced' qconf -dprj tools
    rejected wallclock tune usage_weight_list disk=1
    rejected '1 or more' tune compensation_factor 0.5
    rejected no.q qconf -rattr scheduler fairshare_scopes no.q global
    prints "$(two_levels)" qconf -sstree
}

@test "real jobs get roughly 60/30/10 from either policy" {
    projects a b c
    qconf -astnode /a=60,/b=30,/c=10
    qconf -rattr scheduler usage_weight_list wallclock=1 global
    tune fairshare_slot_charge 0.2
    has_used() { [ "$(of_node / 'usage | floor')" -ge 12 ]; }
    for policy in sharetree fairshare; do
        policies "$policy"
        qmod -d all.q
        for project in c b a; do submit -P "$project" -t 1-999 -o /dev/null -j y -b y sleep 0.1; done
        qconf -clearusage
        qmod -e all.q
        eventually has_used
        drover shares
        # A task that a busy machine holds up skews the shares, until the policy has made up for it.
        eventually json_is '[]' 'map(select(.actual - .target | fabs > 0.08))' drover shares --json
        qdel -u '*'
        eventually no_jobs
    done
}

@test "usage outlasts a crash and a change of policy, by scope, until a manager clears it" {
    needs_root
    qconf -rattr scheduler usage_weight_list wallclock=1 global
    qconf -mattr queue slots 1 all.q
    prints '[]' drover shares --json
    heavy=$(submit_as nobody -b y sleep 0.5)
    finished "$heavy"
    crash master
    drover start
    policies fairshare
    qconf -rattr scheduler fairshare_scopes 'all.q global' global
    of_node /nobody 'usage >= 0.4' all.q
    qmod -d all.q
    older=$(submit_as nobody gate.sh)
    newer=$(submit_as daemon gate.sh)
    prints 2 of_node /nobody rank
    qmod -e all.q
    running "$newer"
    in_state "$older" qw

    policies sharetree
    qconf -astnode /default=1
    of_node /nobody 'usage >= 0.4'
    matches "$(drover shares | squeeze)" '/nobody 1 50.0% [0-9.]+% [0-9.]+% [0-9.]+ 0 1 1'
    rejected manager as nobody qconf -clearusage
    qconf -clearusage
    crash master
    drover start
    prints 0 of_node /nobody 'usage | ceil'
}
