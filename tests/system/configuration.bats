#!/usr/bin/env bats
# qconf -mattr, and what the settings do to jobs.
# shellcheck disable=SC2016
load cluster
load probes

@test "a queue's h_rt kills jobs that ask for none, and keeps out those that ask for more" {
    qconf -mattr queue h_rt 0:0:1 all.q
    rejected h_rt qsub -w e -l h_rt=2 ok.sh
    sync_job gate.sh
    has "$(acct_field "$JOB" failed)" 'h_rt limit'
}

@test "more slots start waiting jobs at once, and the setting survives a restart" {
    job=$(submit -pe smp 6 gate.sh)
    in_state "$job" qw
    qconf -mattr queue slots 6 all.q
    running "$job"
    drover stop
    drover start
    same "$(total_slots)" 6
}

@test "posix_compliant ignores #! for -S, or for the queue's shell" {
    printf '%s\n' '#!/bin/false' 'echo "${BASH_VERSION:+bash}"' >job.sh
    qconf -mattr queue shell_start_mode posix_compliant all.q
    sync_job -o out -S /bin/bash job.sh
    qconf -mattr queue shell /bin/bash all.q
    sync_job -o out job.sh
    qconf -mattr queue shell_start_mode unix_behavior all.q
    sync_job -o out -S /bin/bash job.sh
    file_is out bash bash
    same "$(acct_field "$JOB" exit_status)" 1
}

@test "a queue's tmpdir holds its jobs' TMPDIR, and a name that is taken is left alone" {
    mkdir -p scratch/1.1.all.q
    : >scratch/1.1.all.q/theirs
    qconf -mattr queue tmpdir "$WORK/scratch" all.q
    sync_job -o out -b y 'echo $TMPDIR; ls $TMPDIR'
    matches "$(cat out)" "^$WORK/scratch/1\.1\.all\.q\.[[:alnum:]]+\$"
    same "$(find scratch -mindepth 1 -printf '%P ')" '1.1.all.q 1.1.all.q/theirs '
}

@test "a job waits, with the reason, while its queue's tmpdir is missing" {
    qconf -mattr global load_report_time 1 global
    qconf -mattr queue tmpdir "$WORK/scratch" all.q
    job=$(submit gate.sh)
    eventually eval "qstat -j $job | grep $WORK/scratch"
    mkdir scratch
    eventually test -e "started.$job"
}

@test "a wrong setting is refused by name, and changes nothing" {
    before=$(qconf -sq all.q)
    rejected soon qconf -mattr queue h_rt soon all.q
    rejected many qconf -mattr queue slots many all.q
    rejected colour qconf -mattr queue colour red all.q
    rejected no.q qconf -mattr queue slots 1 no.q
    rejected nope qconf -mattr queue pe_list nope all.q
    rejected prolog qconf -mattr queue prolog bin/true all.q
    rejected script_from_stdin qconf -mattr queue shell_start_mode script_from_stdin all.q
    rejected thing qconf -mattr thing slots 1 all.q
    rejected -mattr qconf -mattr queue slots 1
    same "$(qconf -sq all.q)" "$before"
}
