#!/usr/bin/env bats
# What one job may cost the master is bounded, and a job at the bounds still works.
load cluster
load probes

@test "an array can be split into only so many pieces, and then survives a restart" {
    qmod -d all.q
    job=$(submit -t 1-100000 ok.sh)
    qhold "$job.1-20000:2" >/dev/null
    refused scattered qhold "$job.20001-40000:2"
    refused scattered qhold "$job.1-100000:3"
    drover stop
    drover start
    json_is 20000 length qstat --json
    same "$(qstat | wc -l)" 4
    qdel "$job"
    no_jobs
}

@test "qstat -r shows the requests on each of a job's lines" {
    qmod -d all.q
    job=$(submit -t 1-9 -l h_rt=77 ok.sh)
    qhold "$job.4-5"
    same "$(qstat -r | grep -c 'h_rt=77')" 2
    json_is '["77","77","77"]' 'map(.request.hard.h_rt)' qstat -r --json
}

@test "long patterns, accounts, addresses and commands are refused with their limits" {
    long=$(printf 'a%.0s' {1..2000})
    rejected 1024 qsub -hold_jid "$long*" ok.sh
    rejected 1024 qstat -j "$long*"
    rejected 511 qsub -A "$long" ok.sh
    rejected 'mail address' qsub -M "$long@example.org" ok.sh
    long=$(printf 'a%.0s' {1..70000})
    rejected 128K qsub -b y echo "$long" "$long"
    no_jobs
    sync_job -o /dev/null -b y -shell n /bin/echo "$long" "$long"
    prints 0 acct_field "$JOB" exit_status
}

@test "options that would do nothing are refused" {
    job=$(submit -h ok.sh)
    rejected -tc qsub -tc 2 ok.sh
    rejected -h qalter -w v -h U "$job"
    rejected -inherit qrsh -inherit -l h_rt=1 "$(this_host)" true
    rejected held qsub -now y -h ok.sh
    prints "$job" listed -s h
}

@test "a slow mailer does not keep a stopped master from being started again" {
    script mailer "while [ -e $WORK/gate.sh ] && [ ! -e $WORK/send ]; do sleep 0.1; done" \
        "echo \"\$2\" >>$WORK/sent"
    qconf -mattr global mailer "$WORK/mailer" global
    sync_job -t 1-3 -m e ok.sh
    timeout 20 drover stop master
    drover start
    sync_job ok.sh
    touch send
    all_sent() { same "$(grep -c Complete sent)" 3; }
    eventually all_sent
}

@test "qacct finds a job by its name or a pattern, and no other" {
    sync_job -N alpha ok.sh
    sync_job -N alphabet ok.sh
    json_is '["alpha"]' 'map(.name)' qacct -j alpha --json
    json_is '["alpha","alphabet"]' 'map(.name)' qacct -j 'alpha*' --json
    rejected 'not found' qacct -j alph
}
