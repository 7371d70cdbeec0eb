#!/usr/bin/env bats
# Mail, through a stand-in for the mailer.
# shellcheck disable=SC2016
load cluster
load probes

fake_mailer() { # fake_mailer [LINE...]: each letter is added to "letters", and a line to "subjects"
    script mailer "cd $WORK" "$@" 'cat >>letters' 'shift' 'echo "$*" >>subjects'
    qconf -mattr global mailer "$WORK/mailer" global
}

subjects_are() { same "$(sort subjects)" "$(printf '%s\n' "$@" | sort)"; }

@test "mail goes out at the occasions that -m names, to the addresses of -M or the owner" {
    fake_mailer
    sync_job -N silent -M ann@example.org ok.sh
    sync_job -N unharmed -m a ok.sh
    sync_job -N both -m be -M ann@example.org,bob -b y exit 3
    eventually subjects_are "Job $JOB (both) "{Started,Complete}' ann@example.org bob'
    has "$(squeeze <letters)" 'Exit Status = 3'
    rm subjects
    sync_job -N tasks -m e -t 1-2 ok.sh
    eventually subjects_are "Job-array task $JOB."{1,2}" (tasks) Complete $(id -un)"
}

@test "mail tells of a suspension, and of who killed a job" {
    fake_mailer
    job=$(submit -m as -M ann gate.sh)
    running "$job"
    qmod -sj "$job"
    qdel "$job"
    eventually subjects_are "Job $job (gate.sh) "{Suspended,Aborted}' ann'
    has "$(cat letters)" "killed by $(id -un) with qdel"
}

@test "a mailer that is missing is logged, and jobs go on" {
    qconf -mattr global mailer "$WORK/absent" global
    qsub -cwd -sync y -m be ok.sh
    eventually grep -q "$WORK/absent" "$DROVER_ROOT/log/droverd.log"
}

@test "-m f sends one summary of an array, with the tasks that ended before a restart" {
    fake_mailer
    script task.sh 'exit $((SGE_TASK_ID % 2))'
    job=$(submit -h -N many -m f -M ann -t 1-50 task.sh)
    qrls "$job.1-10"
    eventually prints '' tasks "$job" qw
    eventually prints '' tasks "$job" r
    crash master
    drover start
    qdel "$job.47-50"
    qrls "$job"
    eventually subjects_are "Job-array $job (many) Finished: 23 succeeded, 23 failed, 4 deleted ann"
    matches "$(squeeze <letters)" 'Failed Tasks = ([0-9]*[13579],){19}[0-9]*[13579] and 3 more'
    matches "$(squeeze <letters)" 'Total CPU = [0-9.]+ s'
    json_is '[23,23,4]' 'select(.type == "finished").summary | [.succeeded, .failed, .deleted]' drover events --json
}

@test "a stuck mailer holds up neither jobs nor reporting, and letters over the rate become one" {
    fake_mailer 'while [ -e gate.sh ] && [ ! -e send ]; do sleep 0.1; done'
    qconf -mattr global mail_rate 2 global
    qconf -mattr global reporting_params reporting=true global
    sync_job -N many -m e -M ann -t 1-7 -tc 1 ok.sh
    eventually prints 7 grep -c :acct: "$SGE_ROOT/$SGE_CELL/common/reporting"
    [ ! -e subjects ]
    touch send
    drover stop master
    eventually subjects_are "Job-array task $JOB."{1,2}' (many) Complete ann' \
        "5 more letters about jobs of $(id -un) ann"
    has "$(cat letters)" "Job-array task $JOB.7 (many) Complete"
}
