#!/usr/bin/env bats
# Subordination, suspend thresholds, and requeuing in their place.
# shellcheck disable=SC2016
load cluster
load probes
load methods
load preemption

superior() { # superior LIST: makes high.q, with that subordinate_list
    qconf -cloneq all.q high.q
    qconf -mattr queue subordinate_list "$1" high.q
}

@test "a busy superior suspends a whole queue, and every listing says so" {
    superior 'all.q = 2'
    low=$(start_in all.q)
    start_in high.q
    in_state "$low" r
    high=$(start_in high.q)
    stops_in "$low" S
    waiting=$(submit -q all.q gate.sh)
    has "$(drover why "$waiting")" 'suspended by a superior queue'
    has "$(drover why "$low")" 'suspended for a busy superior queue'
    has "$(qstat -explain a -q all.q)" 'subordinate: high.q uses 2 of its slots, and the threshold is 2'
    prints "all.q@$(this_host)" qselect -qs S
    prints "$low" listed -s s
    same "$(qstat -g c -ext -q all.q | awk '$1 == "all.q" { print $5, $7, $8, $11 }')" '0 4 0 4'
    same "$(qstat -f -xml -q all.q | xpath 'string(//Queue-List/state)')" S
    json_is 4 '.[0].subordinated' qstat -g c -q all.q --json
    release "$high"
    goes_on "$low"
    running "$waiting"
}

@test "slot-wise, one job gives way, is told by mail, and resumes ahead of a new one" {
    superior 'SLOTS = 2 ( all.q : 1 : SR )'
    old=$(start_in all.q)
    script mailer.sh "echo \"\$2\" >>$WORK/subjects"
    cluster_has mailer "$WORK/mailer.sh"
    new=$(start_in all.q -m s)
    waiting=$(submit -q all.q gate.sh)
    has "$(drover why "$waiting")" 'the subordinate_list of high.q leaves less'
    high=$(start_in high.q)
    stops_in "$new" S
    goes_on "$old"
    prints ok state_of all.q
    eventually file_is subjects "Job $new (worker.sh) Suspended"
    release "$high"
    goes_on "$new"
    in_state "$waiting" qw
    prints 'submitted started preempted readmitted' job_events "$new"
    release "$old"
    running "$waiting"
}

@test "a job resumes only when no cause is left" {
    superior 'slots=2(all.q)'
    low=$(start_in all.q -pe smp 2)
    high=$(start_in high.q)
    stops_in "$low" S
    qmod -sj "$low"
    qmod -usj "$low"
    stops_in "$low" S
    qmod -sq all.q
    qmod -sj "$low"
    release "$high"
    finished "$high"
    stops_in "$low" s
    qmod -usj "$low"
    stops_in "$low" S
    qmod -usq all.q
    goes_on "$low"
}

@test "suspensions follow crashes of both daemons, overrides and reconfiguration" {
    superior NONE
    low=$(start_in all.q)
    high=$(start_in high.q)
    qconf -mattr queue subordinate_list 'slots=1(all.q)' "high.q@$(this_host)"
    stops_in "$low" S
    crash master
    crash execd
    drover start
    stops_in "$low" S
    qconf -purge queue subordinate_list "high.q@$(this_host)"
    goes_on "$low"
    crash execd
    qconf -mattr queue subordinate_list all.q=1 high.q
    drover start
    stops_in "$low" S
    crash master
    release "$high"
    drover start
    goes_on "$low"
    prints 'submitted started preempted readmitted preempted readmitted' job_events "$low"
}

@test "bad lists, unknown queues and cycles are refused" {
    superior all.q
    rejected 'makes a cycle' queue_has subordinate_list 'slots=2(high.q)'
    rejected "on $(this_host)" qconf -mattr queue subordinate_list high.q "all.q@$(this_host)"
    rejected 'to itself' queue_has subordinate_list all.q
    rejected 'did you mean "high.q"' queue_has subordinate_list hihg.q
    rejected 'QUEUE[:SEQ_NO][:sr|:lr]' queue_has subordinate_list 'slots=2(high.q:1:xx)'
    rejected 'write slots=N(QUEUE,...)' queue_has subordinate_list 'slots=2(high.q'
    rejected 'given twice' queue_has subordinate_list 'high.q,high.q=2'
    rejected subordinate_list qconf -dq all.q
    rejected 'no job can catch' queue_has preempt_signal kill
    qconf -mattr queue subordinate_list NONE "high.q@$(this_host)"
    qconf -mattr queue subordinate_list high.q "all.q@$(this_host)"
}

@test "requeue warns a rerunnable job, tells it why, and suspends the others" {
    superior all.q=1
    queue_has preempt_action requeue
    queue_has preempt_signal usr1
    script saver.sh 'trap "echo saved >>log; exit 0" USR1' ': >started.$JOB_ID' \
        'while [ -e gate.sh ]; do sleep 0.05; done'
    saver=$(submit -q all.q -r y -e err saver.sh)
    running "$saver"
    other=$(start_in all.q)
    high=$(start_in high.q)
    eventually in_state "$saver" Rq
    stops_in "$other" S
    file_is log saved
    has "$(cat err)" "job $saver was requeued for a busy superior queue"
    has "$(acct_field "$saver" failed)" '25 : requeued for a busy superior queue'
    release "$high"
    eventually in_state "$saver" Rr
}

@test "requeue_all kills any batch job once its grace is over, and warns once across a crash" {
    superior 'slots=1(all.q)'
    queue_has preempt_action requeue_all
    queue_has preempt_grace 1
    script stubborn.sh 'trap "echo TERM >>log" TERM' ': >started.$JOB_ID' \
        'while [ -e gate.sh ]; do sleep 0.05; done'
    low=$(submit -q all.q -r n stubborn.sh)
    running "$low"
    submit -q high.q gate.sh
    crash master
    drover start
    eventually in_state "$low" Rq
    file_is log TERM
    json_is '[[25,9]]' 'map(.result | [.failed, .signal])' qacct -j "$low" --json
}

@test "a suspend threshold stops the newest job, and lets it go on when the load falls" {
    echo 1 >level
    script sensor.sh 'while read -r line && [ "$line" != quit ]; do' \
        "printf 'begin\n%s:m_core:%s\nend\n' $(this_host) \"\$(cat $WORK/level)\"; done"
    qconf -mattr complex relop '>=' m_core
    cluster_has sensors script
    cluster_has load_report_time 0.1
    cluster_has load_sensor "$WORK/sensor.sh"
    queue_has suspend_thresholds m_core=5
    queue_has suspend_interval 1:00:00
    old=$(start_in all.q)
    new=$(start_in all.q)
    echo 9 >next && mv next level
    stops_in "$new" T
    prints A state_of all.q
    has "$(qstat -explain A)" 'suspend alarm: hl:m_core=9, and the suspend threshold is 5'
    crash master
    drover start
    eventually prints A state_of all.q
    stops_in "$new" T
    goes_on "$old"
    echo 1 >next && mv next level
    eventually prints ok state_of all.q
    queue_has suspend_interval 0
    goes_on "$new"
}
