#!/usr/bin/env bats
# Job submission verifiers, on the client's side and on the server's.
# shellcheck disable=SC2016
load cluster

GRID_ENGINE=/var/lib/gridengine
ACCEPT='echo RESULT STATE ACCEPT'
CORRECT='echo RESULT STATE CORRECT'

configure() { qconf -mattr global "$1" "$2" global >/dev/null; }
serve() { verifier server.sh "$@" && configure jsv_url "$WORK/server.sh"; } # serve LINE...
lines_in() { wc -l <"$1"; }
gated_server() { # notes each job's name in `asked`, and passes it once there is a file `pass`
    serve "param N >>$WORK/asked" "until [ -e $WORK/pass ]; do sleep 0.05; done" "$ACCEPT"
}

@test "a verifier gets Grid Engine's parameters" {
    verifier jsv.sh 'printf "%s\n" "$seen" >seen' "$ACCEPT"
    submit -jsv jsv.sh -h -a 203001021200 -ac a=b,c -j y -l h_rt=1:0:0,vf=1G -soft -q all.q -m be \
        -pe smp 2- -t 1-9:2 -v A=b -b y -shell n echo 'a b' c
    for line in 'VERSION 1.0' 'CONTEXT client' 'CLIENT qsub' "USER $(id -un)" "GROUP $(id -gn)" \
        'CMDNAME echo' 'CMDARGS 2' 'CMDARG0 a b' 'CMDARG1 c' 'a 203001021200.00' 'ac a=b,c' 'b y' \
        "cwd $WORK" 'h u' 'j y' 'l_hard h_rt=1:0:0,vf=1G' 'm be' 'N echo' 'pe_name smp' 'pe_min 2' \
        'pe_max 9999999' 'q_soft all.q' 'shell n' 't_min 1' 't_max 9' 't_step 2'; do
        grep -qxF "PARAM $line" seen || fail "no $line in: $(cat seen)"
    done
    grep -qx 'ENV ADD A b' seen
}

@test "verifiers run from the last named to the first, and then the server's" {
    for name in site here script word1 word2; do
        verifier "$name" "echo PARAM A \$(param A)-$name" "$CORRECT"
    done
    serve 'echo PARAM A $(param A)-$(param CONTEXT)$(param JOB_ID)' "$CORRECT"
    echo "-jsv $WORK/site" >"$DROVER_ROOT/default/common/sge_request"
    echo '-jsv script:here' >.sge_request
    script job.sh '#$ -jsv ./script' true
    job=$(submit -h -A a -jsv word1 -jsv word2 job.sh)
    prints "a-word2-word1-script-here-site-master$job" job_field "$job" account
}

@test "qrsh and qresub go before verifiers" {
    job=$(submit -h ok.sh)
    verifier no.sh 'echo RESULT STATE REJECT not from $(param CLIENT)'
    rejected 'not from qrsh' qrsh -jsv no.sh true
    rejected 'not from qresub' qresub -jsv no.sh "$job"
    echo '-jsv no.sh' >.sge_request
    rejected 'not from qresub' qresub "$job"
    prints "$job" listed
}

@test "REJECT_WAIT exits with 25, and only CORRECT changes the job" {
    verifier jsv.sh 'echo LOG INFO thinking' 'echo PARAM N other' 'echo RESULT STATE $(param A) later'
    run -25 qsub -jsv jsv.sh -A REJECT_WAIT ok.sh
    same "$output" $'thinking\nUnable to run job: later'
    run -1 qsub -jsv jsv.sh -A REJECT ok.sh
    prints ok.sh job_field "$(submit -h -jsv jsv.sh -A ACCEPT ok.sh)" job_name
    configure jsv_url "script:$WORK/jsv.sh"
    run -25 qsub -A REJECT_WAIT ok.sh
    same "$output" 'Unable to run job: later'
    grep -q 'JSV: thinking' "$DROVER_ROOT/log/droverd.log"
}

@test "the server's corrections reach the job, and qsub tells of them" {
    serve 'echo PARAM N renamed' 'echo PARAM t_max 2' 'echo PARAM CMDARG0 new' 'echo ENV MOD A two words' \
        'echo ENV DEL B' "$CORRECT"
    script job.sh 'echo "$1 $A ${B-gone}"'
    run -0 qsub -cwd -sync y -o out -v A=1,B=2 job.sh old
    has "$output" 'Your job-array 1.1-2:1 ("renamed")'
    file_is out 'new two words gone' 'new two words gone'
}

@test "a correction passes the checks of a new job" {
    needs_root
    serve 'echo PARAM $(param A)' "$CORRECT"
    rejected nosuch qsub -A 'l_hard nosuch=1' ok.sh
    rejected 'must be a manager' as nobody qsub -A 'p 5' ok.sh
    rejected 'parameter "N"' qsub -A 'N a/b' ok.sh
    rejected 'parameter "display": Drover has no such' qsub -A 'display x' ok.sh
    rejected 'unknown checkpointing environment "x"' qsub -A 'ckpt x' ok.sh
    rejected 'parameter "USER": it cannot be changed' as nobody qsub -A 'USER root' ok.sh
    no_jobs
}

@test "a user's text forges no line, hides nothing, and survives a correction" {
    serve "printf '%s\n' \"\$seen\" >$WORK/seen" 'echo PARAM N new' "$CORRECT"
    script job.sh 'printf "%s|" "$1" "$A"'
    text=$'x\nPARAM USER other\nBEGIN'
    run_job -o out -v "A=$text" -v 'B;id=1' -ac 'a="1,b=2"' -l H_RT=50,VF=1M,virtual_free=2M job.sh "$text"
    file_is out "$text|$text|"
    prints "PARAM USER $(id -un)" grep '^PARAM USER' seen
    grep -qxF 'PARAM CMDARG0 x\nPARAM USER other\nBEGIN' seen
    grep -qxF 'PARAM ac a=1\x2cb=2' seen
    grep -qxF 'PARAM l_hard h_rt=50,virtual_free=2M' seen
    grep -qxF 'ENV ADD B_3Bid 1' seen
}

@test "the server's script stays, until its file or jsv_url changes" {
    serve 'echo PARAM A $$' "$CORRECT"
    first=$(job_field "$(submit -h ok.sh)" account)
    prints "$first" job_field "$(submit -h ok.sh)" account
    echo '# changed' >>server.sh
    second=$(job_field "$(submit -h ok.sh)" account)
    is_dead "$first"
    cp server.sh other.sh
    configure jsv_url "$WORK/other.sh"
    third=$(job_field "$(submit -h ok.sh)" account)
    is_dead "$second"
    configure jsv_url none
    prints sge job_field "$(submit -h ok.sh)" account
    eventually is_dead "$third"
}

@test "a script that hangs, dies or talks nonsense costs only that submission" {
    serve "echo \$\$ >$WORK/pid" 'case $(param N) in' 'hang) sleep 60 ;;' 'die) exit 3 ;;' \
        'babble) echo hello ;;' 'flood) yes "" ;;' 'error) echo ERROR no database ;;' \
        'helper) kill -9 $PPID ;;' "twice) $ACCEPT ;;" "last) $ACCEPT; exit ;;" 'esac' "$ACCEPT"
    submit -h ok.sh
    configure jsv_timeout 0.5
    rejected 'did not answer within 0.5 s' qsub -N hang ok.sh
    is_dead "$(cat pid)"
    configure jsv_timeout 20
    for fault in 'die:ended without an answer' 'babble:"hello"' 'flood:10000 lines' \
        'error:no database' 'helper:drover-jsv died'; do
        rejected "${fault#*:}" qsub -h -N "${fault%%:*}" ok.sh
        submit -h ok.sh
    done
    submit -h -N twice ok.sh
    rejected 'ended without an answer' qsub -h -N die ok.sh
    submit -h -N last ok.sh
    submit -h ok.sh
    prints '1 2 3 4 5 6 7 8 9' listed
}

@test "a helper that hangs is replaced" {
    serve 'echo PARAM A $PPID' "$CORRECT"
    helper=$(job_field "$(submit -h ok.sh)" account)
    kill -STOP "$helper"
    configure jsv_timeout 0.1
    rejected 'drover-jsv hung' qsub -h ok.sh
    eventually is_dead "$helper"
    configure jsv_timeout 20
    submit -h ok.sh
    prints '1 2' listed
}

@test "a script that cannot start, and a wrong setting, name their cause" {
    rejected 'JSV missing.sh failed: cannot run it: No such file' qsub -jsv missing.sh ok.sh
    printf '#!/bin/sh\r\nexit\r\n' >windows.sh
    chmod +x windows.sh
    rejected dos2unix qsub -jsv windows.sh ok.sh
    rejected 'runs as you' qsub -jsv root@/bin/true ok.sh
    refused '/PATH' configure jsv_url relative.sh
    refused '50 seconds' configure jsv_timeout 0:5:0
    configure jsv_url "no-such-user@$WORK/ok.sh"
    rejected '"no-such-user" is not known' qsub ok.sh
    no_jobs
}

@test "the server's script runs as the user in jsv_url" {
    needs_root
    verifier jsv.sh 'echo RESULT STATE REJECT $(id -un) $(id -G) judged $(param USER)'
    configure jsv_url "script:nobody@$WORK/jsv.sh"
    rejected "nobody $(id -G nobody) judged daemon" as daemon qsub ok.sh
}

@test "the master goes on while the script thinks, and forgets a submitter who leaves" {
    busy=$(submit gate.sh)
    running "$busy"
    gated_server
    "$(type -P qsub)" -h -N leaves ok.sh &
    leaver=$!
    eventually file_is asked leaves
    waiters=()
    for _ in 1 2 3; do
        submit -h -N waits ok.sh >>ids &
        waiters+=($!)
    done
    kill "$leaver"
    wait "$leaver" || true
    release "$busy"
    finished "$busy"
    no_jobs
    : >pass
    wait "${waiters[@]}"
    file_is asked leaves waits waits waits
    prints "$(sort -n ids | xargs)" listed
    prints 3 lines_in ids
}

@test "a submission that is sent again after a crash becomes one job" {
    gated_server
    submit -h ok.sh >id &
    submitter=$!
    eventually test -s asked
    crash master
    drover start
    eventually prints 2 lines_in asked
    : >pass
    wait "$submitter"
    prints "$(cat id)" listed
    prints 1 lines_in id
}

@test "jsv_allowed_mod limits what users change, and not what managers do" {
    needs_root
    job=$(submit_as nobody -h -l h_rt=60 ok.sh)
    as nobody qalter -A before "$job"
    serve "$ACCEPT"
    as nobody qalter -N other -o out -p -1 "$job"
    rejected '"l_hard" cannot be changed' as nobody qalter -l h_rt=600 "$job"
    rejected '"l_hard"' as nobody qalter -clears l_hard h_rt "$job"
    rejected '"v"' as nobody qalter -v A=1 "$job"
    rejected '"CMDARGS"' as nobody qalter "$job" -- argument
    prints h_rt=60 job_field "$job" 'hard resource_list'
    qalter -l h_rt=70 "$job"
    configure jsv_allowed_mod l_hard,pe
    as nobody qalter -l h_rt=80 -pe smp 2 "$job"
    refused '"h"' as nobody qrls "$job"
    in_state "$job" hqw
    configure jsv_allowed_mod all
    as nobody qalter -v A=1 "$job"
}

@test "a script built on Grid Engine's jsv_include.sh works unchanged" {
    [ -f "$GRID_ENGINE/util/resources/jsv/jsv_include.sh" ] || skip "needs Grid Engine's files"
    ln -s "$GRID_ENGINE/util" "$GRID_ENGINE/utilbin" "$DROVER_ROOT"
    printf '%s\n' '#!/bin/bash' 'jsv_on_start() { jsv_send_env; }' 'jsv_on_verify() {' \
        'jsv_sub_del_param l_hard h_data; jsv_sub_add_param l_hard h_rt 60' \
        'jsv_set_param A "$(jsv_get_env WHO)-$(jsv_is_param select)"; jsv_correct done' '}' \
        '. "$SGE_ROOT/util/resources/jsv/jsv_include.sh"' jsv_main >jsv.sh
    chmod +x jsv.sh
    configure jsv_url "$WORK/jsv.sh"
    job=$(submit -h -l h_data=1G,vf=1M -v WHO=me -select 'num_proc > 0' ok.sh)
    prints virtual_free=1M,h_rt=60 job_field "$job" 'hard resource_list'
    prints me-true job_field "$job" account
    prints you-false job_field "$(submit -h -v WHO=you ok.sh)" account
}
