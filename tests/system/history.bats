#!/usr/bin/env bats
# drover report, the SQL views, retention and rotation.
# shellcheck disable=SC2016,SC2030,SC2031
load cluster
load database

FEBRUARY=1580515200 # 2020-02-01, in UTC
export TZ=UTC

old_line() { # old_line JOB OWNER PROJECT HOST WAIT WALL SLOTS FAILED STATUS RSS-KB NAME CATEGORY
    local end=$((FEBRUARY + ($1 - 101) * 86400 * 7))
    echo "all.q:$4:staff:$2:${11}:$1:sge:0:$((end - $6 - $5)):$((end - $6)):$end:$8:$9:$6:0:0:${10}:0:0:0:0:0:0:0:0:0:0:0:0:0:0:$3:defaultdepartment:NONE:$7:0:1800.0:7200.0:0.5:${12}:0.000000:NONE:0:0:0"
}

# Job 101 ends with February's first second, 105 on its last day, and 106 in March.
import_february() {
    {
        old_line 101 ann chips n1 30 3600 4 0 0 2097152 sim '-u ann -l h_rt=7200,h_vmem=1G,mem_free=2G -soft -l h_rss=9G'
        old_line 102 ann NONE n2 90 7200 1 0 3 1048576 '=cmd|"x",1;+2' NONE
        old_line 103 bob chips n2 7200 1800 2 37 137 0 $'caf\xe9\ttab' '-l s_rt=0:30:00'
        old_line 104 "o'hara" chips n2 0 0 1 19 0 0 lost NONE
        old_line 105 bob chips n1 0 900 1 25 99 0 again NONE
        old_line 106 bob chips n1 0 900 1 0 0 0 march NONE
    } >february
    drover import accounting february
}

february() { drover report --month 2020-02 --csv "$@" | paste -sd ' '; }
ask() { drover report --csv --sql "$1" | sed 1d | paste -sd ' '; }

reports_are_right() {
    prints "user,runs,wall_hours,slot_hours,cpu_hours,memory_gb_hours,io_gb ann,2,3,6,1,4,1 bob,2,0.75,1.25,1,4,1 o'hara,1,0,0,0.5,2,0.5" february
    matches "$(february --by project,HOST)" '^project,host,runs[^ ]* chips,n1,2,1.25,4.25,[^ ]* ,n2,1,2,2,[^ ]* chips,n2,2,0.5,1,[^ ]*$'
    prints 'queue,runs,mean_seconds,max_seconds,within_minute_percent,within_hour_percent all.q,5,1464,7200,60,80' february waits
    prints 'host,runs,exited,killed,over_limit,faults,failure_percent n2,3,1,0,1,1,100 n1,2,0,0,0,0,0' february failures
    prints 'runs,requested_gb,used_gb,memory_percent,requested_seconds,used_seconds,time_percent 5,8,2,25,4500,2700,60' february efficiency --by none
    prints "[{\"user\":\"o'hara\",\"runs\":1}]" jq -c 'map({user, runs})' <(drover report --since all --user "o'hara" --host n2 --json)
    prints 1 jq '.[].runs' <(drover report --since 2020-02-01T00:00:01 --until 2020-02-15 --by none --json)
    prints '[]' jq -c . <(drover report --month 2019-01 --json)
    prints 'license,user,runs,seat_hours,largest_grant' february licenses --by user
    prints "solve 1 2 view 1 1" xargs < <(drover report licenses --json | jq '.[] | .license, .runs, .largest_grant' | paste - - - | sort)

    prints 'mine,,1,3,exited,600,1048576,1 held,2,3,1,deleted,,,1' ask \
        'SELECT name, task, tasks, exit_status, outcome, requested_seconds, requested_memory / 1024, final FROM job_history WHERE import_time IS NULL ORDER BY job;'
    prints "\"'=cmd|\"\"x\"\",1;'+2\",-1 caf"$'\xef\xbf\xbd''\x09tab,-1' ask 'SELECT name, -1 FROM job_history WHERE job IN (102, 103) ORDER BY job'
    prints $'name   project  hours\nsim    chips    1.000\nlost   chips    0.000\nmarch  -        0.250' drover report --sql \
        "SELECT name, CASE WHEN job < 106 THEN project END AS project, wall_seconds / 3600 AS hours FROM job_history WHERE job IN (101, 104, 106) ORDER BY job"
}

sql_is_confined() {
    local change endless='WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)'
    for change in 'DROP VIEW job_history' 'DELETE FROM history' 'SELECT 1; DROP VIEW job_history' \
        'WITH gone AS (DELETE FROM drover_history RETURNING 1) SELECT * FROM gone' "VACUUM INTO '$WORK/stolen'" \
        "ATTACH '$WORK/stolen' AS other" 'PRAGMA user_version = 9' 'LOCK drover_lease' 'BEGIN' ''; do
        run -1 drover report --sql "$change"
    done
    [ ! -e stolen ]
    run -1 drover report --sql 'SELECT * FROM drover_lease FOR UPDATE'
    rejected nonsense drover report --sql 'SELECT nonsense FROM job_history'
    rejected 'more than 100000 rows' drover report --sql "$endless SELECT i FROM n"
    prints 8 ask 'SELECT count(*) FROM job_history'

    # The cluster works beside a query, which ends with its client or its time.
    drover report --timeout 50 --sql "$endless SELECT max(i) FROM n" 3>&- &
    run_job -b y true
    kill $!
    prints 9 ask 'SELECT count(*) FROM job_history'
    rejected 'timeout of 1 s' drover report --timeout 1 --sql "$endless SELECT max(i) FROM n"
}

@test "reports and SQL give the same right answers from SQLite and PostgreSQL, and change nothing" {
    start_database
    drover license add solve --count 3
    drover license add view --count 3
    run_job -N mine -l h_rt=0:10:00,mem_free=1G,solve=2,view=1 -b y exit 3
    qdel "$(submit -N held -h -t 2-6:2 ok.sh | cut -d. -f1)"
    import_february
    reports_are_right
    drover backup copy
    sql_is_confined

    rejected locked sqlite3 "$DROVER_ROOT/store/drover.db" 'SELECT count(*) FROM job_history'
    rejected 'no report "bills"' drover report bills
    rejected 'goes by "colour"' drover report --by colour
    rejected 'no date' drover report --since lately
    rejected 'not before its end' drover report --since 1d --until 2d
    rejected '--sql and --month' drover report --month 2020-02 --sql 'SELECT 1'
    rejected 'two columns' drover report --json --sql 'SELECT 1 AS a, 2 AS a'
    if ((EUID == 0)); then
        rejected manager as nobody drover report --sql 'SELECT 1'
        has "$(as nobody drover report --since all)" ann
    fi
    for column in $(drover report --csv --sql 'SELECT * FROM job_history, license_history LIMIT 0' | tr , ' '); do
        grep -qF "\`$column\`" "$BATS_TEST_DIRNAME/../../docs/history.md"
    done

    remove_cluster
    export DROVER_ROOT=$WORK/restored
    drover restore --store "$URL" copy
    drover start
    reports_are_right
    sql_is_confined
    prints 9 sql 'SELECT count(*) FROM job_history'
}

jobs_with_events() { drover events --json | jq -s -c 'map(.job) - [0] | unique'; }
history_is() { prints "$1" ask 'SELECT job FROM job_history ORDER BY number'; }

# Job 2 is watched by 4, and job 3 is live with one task ended. The last record always stays.
old_history_goes() {
    qconf -mattr global history_days 0.0000001 global
    eventually history_is '2 3 107'
    prints '2 3 107' xargs < <(qacct -j --json | jq '.[].job')
    prints '[2,3,4]' jobs_with_events
    prints 0 ask 'SELECT count(*) FROM license_history'
    rejected 'no trace of job 1' submit -depend 'done(1)' ok.sh
    drover stop master
    drover start master
    qrls 4
    finished 4
    prints 'succeeded' ask 'SELECT outcome FROM job_history WHERE job = 4'
}

@test "retention deletes old events and history from both stores, but not what live jobs need" {
    start_database
    drover license add solve --count 1
    run_job -l solve=1 ok.sh
    run_job -b y exit 3
    submit -h -t 1-2 ok.sh
    qdel 3.1
    submit -h -depend 'exit(2,3)' ok.sh
    import_february
    qdel "$(submit -h ok.sh)"
    rejected 'less than 0' qconf -mattr global history_days -1 global
    qconf -mattr global history_days 1 global
    qconf -mattr global event_days 0.0000001 global
    eventually prints '[2,3,4]' jobs_with_events
    history_is '1 2 3 101 102 103 104 105 106 107'
    qconf -mattr global event_days 0 global
    drover backup copy
    old_history_goes

    remove_cluster
    export DROVER_ROOT=$WORK/restored
    drover restore --store "$URL" copy
    drover start
    old_history_goes
}

jobs_in() { cat "$@" | awk -F: '$2 == "acct" { print $8; next } $1 == "all.q" { print $6 }' | xargs; }

@test "full accounting and reporting files are rotated, with no line lost or repeated" {
    common=$DROVER_ROOT/default/common
    rejected 'from 1 to 1000' qconf -mattr global rotate_keep 0 global
    qconf -mattr global reporting_params reporting=true global
    qconf -mattr global rotate_keep 2 global
    qconf -mattr global rotate_mib 1 global
    # A submission adds to the reporting file, and so rotates it before the job's acct line.
    for job in 1 2 3; do
        for file in "$common"/{accounting,reporting}; do
            eventually test -s "$file"
            printf '#%1048576s\n' '' >>"$file"
        done
        submit -h ok.sh
        eventually grep -qs ":new_job:[0-9]*:$job:" "$common/reporting.0"
        qrls "$job"
        eventually prints "$job" jobs_in "$common/accounting.0"
        eventually prints "$job" jobs_in "$common/reporting"
    done
    crash master
    drover start master
    run_job ok.sh
    prints '2 3 4' jobs_in "$common"/accounting{.1,.0,}
    eventually prints '1 2 3 4' jobs_in "$common"/reporting{.1,.0,}
    prints '' find "$common" -name '*.2'
}
