#!/usr/bin/env bats
# drover import, from a real Grid Engine.
# shellcheck disable=SC2016
load beside
load ../system/import

# An object's settings, whatever the order of lines and items, the separators and the letter case.
settings() { # settings QCONF_OPTION...
    SGE_SINGLE_LINE=1 qconf "$@" | grep -vE '^(#|$|load_values|processors)' | tr 'A-Z,[]' 'a-z   ' |
        awk '{ for (i = 2; i <= NF; i++) print $1, $i }' | sort
}
is_carried_over() { diff <(settings "$@") <(in_drover settings "$@") || fail "qconf $* differs"; }
# Grid Engine shows ru_maxrss 1024 times too small, and the texts of failures are its own.
records() { qacct -j | grep -v '^ru_maxrss' | sed -E 's/^(failed +[0-9]+).*/\1/'; }
has_records() { same "$(qacct -j | grep -c ^jobnumber)" "$1"; }
usage_of() { drover shares --json | jq --arg path "$1" '.[] | select(.path == $path) | .usage'; }

@test "a live site moves over with its queues, host groups, quotas, share tree and history" {
    "$BATS_TEST_DIRNAME/make-site"
    script busy.sh 'timeout 3 sh -c "while :; do :; done"' 'exit 7'
    submit -q all.q -P chips -l lic=1 busy.sh
    submit -q all.q -P bio -t 1-3 ok.sh
    script doomed.sh 'kill -9 $$'
    submit -q all.q -pe smp 2 -A grant doomed.sh
    PATIENCE=90 eventually has_records 5
    local held
    held=$(submit -h ok.sh)

    drover import config site
    check_report site/import-report.txt
    has "$(cat site/import-report.txt)" 'unfinished jobs (1): '
    has "$(cat site/import-report.txt)" 'disabled queues: qmod -d all.q@node2'
    has "$(cat site/import-report.txt)" 'common/sge_request: copy it'
    lacks "$(cat site/import-report.txt)" 'could not be asked'
    drover config apply site >/dev/null
    in_drover check_site
    local object
    for object in '-sq all.q' '-sq gpu.q' '-sq all.q@node2' '-shgrp @farm' '-shgrp @gpu' '-se node1' '-se global' \
        '-se gpu1.example.org' '-su designers' '-su lab' '-sprj chips' '-suser alice' '-sp mpi' '-scal nights' -ssconf; do
        # shellcheck disable=SC2086
        is_carried_over $object
    done
    for object in -sql -sel -shgrpl -sul -sprjl -spl -scall -sckptl -srqsl -sm -sstree; do
        same "$(in_drover qconf "$object")" "$(qconf "$object")"
    done

    local file=$SGE_ROOT/$SGE_CELL/common/accounting
    prints '5 records added, 0 there already, 0 lines left out. The next job is 100.' \
        drover import accounting "$file" --next-job 100
    prints '0 records added, 5 there already, 0 lines left out. The next job is 100.' drover import accounting "$file"
    diff <(records) <(in_drover records)
    diff <(qacct -P chips | squeeze | tail -n 1) <(in_drover qacct -P chips | squeeze | tail -n 1)
    local cpu
    cpu=$(acct_field 1 cpu)
    awk -v cpu="${cpu%s}" -v used="$(usage_of /chips)" 'BEGIN { exit !(cpu > 0 && used > 0.98 * cpu && used < 1.02 * cpu) }'

    # The quota binds here as it did there.
    prints 100 in_drover submit -q all.q -t 1-3 gate.sh
    eventually in_drover prints '1 2' tasks 100 r
    has "$(drover why 100)" per_user
    qdel "$held"
}
