#!/usr/bin/env bats
# Backups, and moving between SQLite and PostgreSQL.
# shellcheck disable=SC2016,SC2030,SC2031
load cluster
load database

# A job that has ended, two that wait with one script, one that runs, and a changed queue.
fill() {
    script shared.sh 'echo "$JOB_NAME $WORD"'
    run_job -N old -b y exit 3
    submit -h -N first -o out -v WORD=one shared.sh
    submit -h -N second -t 1-2 -o out -v WORD=two shared.sh
    running "$(submit gate.sh)"
    qconf -mattr queue h_rt 600 all.q
}
portrait() { qstat | awk '{ $2 = ""; print }' && qstat -j 2,3 --json | jq '.[] | [.name, .environment]' && qacct -j old && drover config export && drover config log; }
held_jobs_run() {
    qdel 2
    qrls 3
    finished 3
    file_is out 'second two' 'second two'
}

@test "a backup of a running cluster is restored whole, and no id or running job comes twice" {
    fill
    portrait >before
    drover backup copy
    prints 600 stat -c %a copy
    ((EUID != 0)) || rejected manager as nobody drover backup stolen
    release 4
    accounted 4
    later=$(submit -h ok.sh)
    remove_cluster
    rm started.4

    export DROVER_ROOT=$WORK/restored
    head -c -1 copy >short
    rejected 'damaged or cut short' drover restore short
    sed '1s/format 1/format 2/' copy >newer
    rejected 'upgrade Drover' drover restore newer
    rejected 'not a file from' drover restore ok.sh
    rejected 'jobs up to 4' drover restore --first-job 4 copy
    prints '' ls -A restored
    drover restore copy
    rejected 'is a cluster already' drover restore copy
    drover start master
    portrait | diff before -
    drover start
    accounted 4
    has "$(drover why 4)" 'ended after the backup'
    [ ! -e started.4 ]
    held_jobs_run
    (($(submit ok.sh) > later + 999990))

    next_numbers() { submit -h ok.sh && reserve -a "$(date -d tomorrow +%Y%m%d%H%M)" -d 60 && drover events --json | jq -s 'last.seq'; }
    next_numbers >first
    remove_cluster
    export DROVER_ROOT=$WORK/restored-again
    drover restore copy
    drover start
    next_numbers >second
    prints '1 1 1' xargs < <(paste first second | awk '{ print ($2 > $1) }')
}

@test "a cluster moves to PostgreSQL and back while a job runs, and a wrong database is left alone" {
    start_database
    fill
    portrait >before
    drover events >logged
    rejected 'daemons run' drover store migrate "$URL"
    drover stop
    rejected 'a URL such as' drover store migrate mysql
    rejected %40 drover store migrate 'postgresql://drover:se@cret@nowhere/drover'
    lacks "$stderr" cret@
    rejected 'not of the form' drover store migrate postgresql://drover:s3cret/drover
    lacks "$stderr$(cat "$DROVER_ROOT"/log/*)" s3cret
    drover store migrate "$URL"
    drover start
    portrait | diff before -
    drover events | diff logged -
    prints 3 sql 'SELECT count(*) FROM drover_rows WHERE kind = 4'
    rejected 'no master stands by' drover failover
    qrsh -cwd true

    drover backup copy
    DROVER_ROOT=$WORK/other rejected 'not empty' drover restore --store "$URL" copy
    DROVER_ROOT=$WORK/other rejected 'already holds' drover init --store "$URL"
    drover stop
    sql 'UPDATE drover_format SET format = 9'
    rejected 'has format 9' drover start
    sql 'UPDATE drover_format SET format = 1'

    drover store migrate sqlite
    drover start
    release 4
    accounted 4
    prints 0 acct_field 4 failed
    held_jobs_run
    prints '(moved)' sql 'SELECT holder FROM drover_lease'
    lacks "$(cat "$DROVER_ROOT"/log/*)" s3cret
}

# The lease has a session of its own, which goes on. A commit of the lost one could still arrive.
@test "a master waits for replicas; if it loses its session it fails no reader, and goes on only under a new epoch" {
    start_database
    run_job -b y exit 3
    drover stop
    drover store migrate "$URL"
    sql 'ALTER USER drover SET synchronous_commit = local'
    sql "ALTER TABLE drover_events ADD CHECK (current_setting('synchronous_commit') = 'on') NOT VALID"
    drover start
    run_job ok.sh
    epoch=$(sql 'SELECT epoch FROM drover_lease')
    eventually prints 1 sql "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'UPDATE drover_lease%beat%'"
    prints t sql "SELECT pg_terminate_backend(pid, 20000) FROM pg_stat_activity
        WHERE application_name = 'droverd' AND query NOT LIKE 'UPDATE drover_lease%'"
    DROVER_WAIT=30 prints 3 acct_field 1 exit_status
    (($(sql 'SELECT epoch FROM drover_lease') > epoch))
    run_job ok.sh
}

@test "commands are told that the database hangs, although a commit waits for it" {
    start_database
    drover stop
    drover store migrate "$URL"
    drover start
    PGAPPNAME=blocker sql 'BEGIN; LOCK drover_lease; SELECT pg_sleep(60)' 3>&- &
    eventually prints 1 sql "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    DROVER_WAIT=60 submit -h ok.sh >submitted 3>&- &
    submitter=$!
    eventually grep 'does not lead' "$DROVER_ROOT/log/droverd.log"
    DROVER_WAIT=0 rejected 'cannot reach its database' qstat
    sql "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'blocker'"
    wait "$submitter"
    prints "$(cat submitted)" listed
}
