#!/usr/bin/env bats
# drover events, and the reporting file.
# shellcheck disable=SC2016
load cluster
load probes

report() { qconf -mattr global reporting_params "$1" global; }
reporting() { echo "$SGE_ROOT/$SGE_CELL/common/reporting"; }
records() { # records FILE...: the type, job and gist of each record, with commas between them
    awk -F: '$2 == "new_job" { print "new " $4 }
             $2 == "job_log" { print $4 " " $5 "." $6 }
             $2 == "acct" { print "acct " $8 "." $38 "=" $15 }' "$@" | paste -sd ,
}
lines_of() { grep -c ":$1:" "$2"; } # lines_of TYPE FILE

@test "events name their job, are printed for Globus, and are followed across a crash with no gap" {
    sync_job -N first -A books -p -5 -b y exit 3
    json_is "[\"first\",\"$(id -un)\",\"$(id -gn)\",\"books\",-5]" \
        'select(.type == "ended") | [.name, .owner, .group, .account, .priority]' drover events --json
    in_background drover events --follow --since -1 --json
    eventually grep -q finished background.out
    crash master
    drover start
    array=$(submit -h -t 2-6:2 gate.sh)
    qrls "$array.2"
    eventually test -e "started.$array.2"
    qdel "$array"
    finished "$array"
    all_followed() { same "$(cat background.out)" "$(drover events --json --since 3)"; }
    eventually all_followed
    kill "$BACKGROUND"
    same "$(drover events --globus | sed -E 's/^001;[0-9]{10};//' | xargs)" \
        '1.0;1;0 1.0;2;0 1.0;8;3 2.2;1;0 2.4;1;0 2.6;1;0 2.2;2;0 2.4;4;1 2.6;4;1 2.2;4;100'
    rejected --globus drover events --json --globus
}

@test "the reporting file has Grid Engine's records while it is on, and is rotated by renaming" {
    file=$(reporting)
    sync_job ok.sh
    [ ! -e "$file" ]
    report 'Reporting=TRUE, joblog=true sharelog=01:00:00'
    sync_job -N named -A books -p -5 -b y exit 3
    eventually prints 'new 2,pending 2.-1,sent 2.0,delivered 2.0,acct 2.0=3,finished 2.0,deleted 2.0' records "$file"
    who=named:$(id -un):$(id -gn)::defaultdepartment:books
    matches "$(grep new_job "$file")" "^[0-9]{10}:new_job:[0-9]{10}:2:-1:NONE:$who:1019$"
    matches "$(grep delivered "$file")" "^[0-9]{10}:job_log:[0-9]{10}:delivered:2:0:NONE:r:master:$(this_host):0:1019:[0-9]{10}:$who:"
    same "$(sed -En 's/^[0-9]{10}:acct://p' "$file")" "$(tail -n 1 "${file%/*}/accounting")"
    has "$(cat "$DROVER_ROOT/log/droverd.log")" 'sharelog=01:00:00 has no effect'

    mv "$file" "$file.0"
    qdel "$(submit -h -t 1-2 -l "h=$(printf 'node%d|' {1..100})x" -select "$(printf '1 > 0 && %.0s' {1..100}) 1 > 0" ok.sh)"
    eventually prints 'new 3,pending 3.-1,acct 3.1=1,deleted 3.1,deleted 3.2' records "$file"
    same "$(awk -F: '$2 == "acct" { print NF, length($42) }' "$file")" '47 600'
    qdel "$(submit -h -t 1-1000000 ok.sh)"
    eventually grep -q ':deleted:4:-1:' "$file"

    mv "$file" "$file.1"
    report reporting=false
    sync_job ok.sh
    report reporting=true
    sync_job ok.sh
    eventually prints 'new 6,acct 6.0=0' records "$file"
}

@test "the reporting file misses and repeats nothing, through crashes and a time that it cannot be written" {
    file=$(reporting)
    report 'reporting=true joblog=true'
    sync_job ok.sh
    eventually grep -q :deleted:1: "$file"
    eventually grep -q "^ *$(drover events --since -1 | cut -d ' ' -f 1) " "${file%/*}/.reporting-bookmark"
    mv "$file" "$file.0"
    mkdir "$file"
    sync_job -t 1-20 ok.sh
    eventually grep -q 'cannot write .*reporting' "$DROVER_ROOT/log/droverd.log"
    crash master
    rmdir "$file"
    drover start
    for _ in 1 2 3; do
        job=$(submit -t 1-20 ok.sh)
        crash master
        drover start
    done
    finished 2 3 4 "$job"
    eventually prints 80 lines_of deleted "$file"
    same "$(sed -En 's/^[0-9]{10}:acct://p' "$file.0" "$file")" "$(grep -v '^#' "${file%/*}/accounting")"
    prints 4 lines_of new_job "$file"
    same "$(records "$file" | tr , '\n' | sort | uniq -d)" ''
}
