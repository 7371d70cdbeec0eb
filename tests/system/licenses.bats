#!/usr/bin/env bats
# Licences in one cluster. The server is the stand-in of tests/licenses.
# shellcheck disable=SC2016,SC2154
load cluster

TOOLS=$BATS_TEST_DIRNAME/../licenses

eval "cluster_$(declare -f teardown)"
teardown() {
    [ -z "${SERVER:-}" ] || kill "$SERVER" 2>/dev/null || true
    cluster_teardown
}

start_server() { # start_server FEATURE=SEATS...
    mkdir server
    cp "$TOOLS/client" .
    timeout 600 python3 "$TOOLS/server.py" "$WORK/server" "$@" >server/out 2>&1 3>&- &
    SERVER=$!
    eventually test -e server/port
    LMSTAT="$WORK/client $WORK/server lmstat"
    # It checks out once its file take.JOB appears.
    script tool.sh "cd $WORK" ': >"dispatched.$JOB_ID"' \
        'while [ -e gate.sh ] && [ ! -e "take.$JOB_ID" ]; do sleep 0.1; done' \
        'exec ./client server use "${DROVER_LICENSES%=*}" "${DROVER_LICENSES#*=}" ./gate.sh'
}
use_outside() { # use_outside NAME FEATURE SEATS: until `release NAME`
    JOB_ID=$1 SGE_TASK_ID=undefined WHO="$1 desk7.example.org" ./client server use "$2" "$3" ./gate.sh 3>&- &
    eventually test -e "started.$1"
}

seats() { # seats FEATURE: total, inside, outside, promised, waiting, free
    drover license status "$1" | awk 'NR == 2 { print $2, $3, $4, $5, $6, $7 }'
}
shows() { eventually prints "$2" seats "$1"; } # shows FEATURE SEATS
why_has() { has "$(drover why "$1")" "$2"; }
waits_because() { eventually why_has "$@" && in_state "$1" "${3:-qw}"; } # waits_because JOB WORDS [STATE]

@test "seats are counted per job, kept for a wide job, and known again after a crash" {
    qconf -mattr queue slots 12 all.q
    drover license add solve --count 3
    parallel=$(submit -pe smp 4 -l solve=1 gate.sh)
    plain=$(submit -l SOLVE=1 gate.sh)
    running "$parallel"
    running "$plain"
    wide=$(submit -l solve=3 gate.sh)
    waits_because "$wide" 'acquiring solve=3: too few seats of solve are free (3 in all, 2 used inside'
    narrow=$(submit -t 1-40 -l solve=1 ok.sh)
    waits_because "$narrow" 'kept for a job ahead of it'
    shows solve '3 2 0 0 43 1'
    hopeless=$(submit -l solve=4 ok.sh)
    waits_because "$hopeless" 'more seats of solve than there are'
    run_job ok.sh
    rejected 'too few seats' qrsh -l solve=2 true
    qhold "$narrow"

    crash master
    drover start
    shows solve '3 2 0 0 7 1'
    qrls "$narrow"
    release "$parallel" "$plain"
    running "$wide"
    in_state "$narrow" qw
    release "$wide"
    finished "$narrow"
    drover license set solve --count 4
    finished "$hopeless"
    shows solve '4 0 0 0 0 4'

    drover stop master
    drover start
    drover license history --json >days
    prints '44 4 true true' jq -r '.[] | select(.cluster == "") |
        "\(.starts) \(.peak_taken) \(.waiting_seconds > 0) \(.used_seconds > 0)"' days
    has "$(drover license history solve --daily)" "solve $(jq -r '.[0].since' days)"

    # Seats that come when the job's place is gone: one waits for it, and the others go back.
    drover license set solve --count 0
    late=$(submit -t 1-3 -l solve=1 gate.sh)
    shows solve '0 0 0 0 3 0'
    filler=$(submit -pe smp 11 gate.sh)
    running "$filler"
    qmod -d all.q
    drover license set solve --count 4
    shows solve '4 0 0 1 0 3'
    release "$filler"
    qmod -e all.q
    eventually prints '1 2 3' tasks "$late" r
    qdel "$late"
    shows solve '4 0 0 0 0 4'
}

@test "alternatives, durations, shares and quotas; and what is refused" {
    qconf -mattr queue slots 12 all.q
    drover license add v2 --count 1
    drover license add v1 --count 1
    script which.sh 'echo "$DROVER_LICENSES" >"got.$JOB_ID"' '. ./gate.sh'
    first=$(submit -l 'v2=1 || v1=1' which.sh)
    running "$first"
    second=$(submit -l 'h_rt=600,v2=1||v1=1' which.sh)
    running "$second"
    file_is "got.$first" v2=1
    file_is "got.$second" v1=1
    both=$(submit -l v1=1,v2=1:duration=0:0:1 which.sh)
    waits_because "$both" 'acquiring v1=1&&v2=1:duration=1:'
    next=$(submit -l v2=1 gate.sh)
    release "$first" "$second"
    running "$both"
    running "$next"
    in_state "$both" r
    file_is "got.$both" 'v1=1&&v2=1'
    release "$both" "$next"

    add_project big
    add_project small
    drover license add mesh --count 4 --project-shares big=3
    drover config export >saved.conf
    drover license remove mesh
    drover config apply --force saved.conf
    borrower=$(submit -P small -t 1-9 -l mesh=1 gate.sh)
    eventually prints '1 2 3 4' tasks "$borrower" r
    owner=$(submit -P big -t 1-9 -l mesh=1 gate.sh)
    shows mesh '4 4 0 0 14 0'
    release "$borrower".{1,2,3,4}
    eventually prints '1 2 3' tasks "$owner" r
    eventually prints 5 tasks "$borrower" r
    has "$(drover license status mesh | squeeze)" 'local/big - 3 - 0 6 - share 1/3'
    qdel "$borrower" "$owner"
    finished "$borrower" "$owner"

    add_quota few 'users {*} to mesh=1'
    limited=$(submit -t 1-2 -l 'mesh=1:duration=600' gate.sh)
    eventually prints 1 tasks "$limited" r
    why_has "$limited" few
    shows mesh '4 1 0 0 0 3'
    qconf -drqs few
    : >.undo

    rejected 'no licence' qsub -l 'v1=1||h_rt=1' ok.sh
    rejected 'v3' qsub -l 'v1=1||v3=1' ok.sh
    rejected 'LICENCE=SEATS' qsub -l 'v1=1||' ok.sh
    rejected 'twice' qsub -l 'v1=1&&v1=1' ok.sh
    rejected 'duration=TIME' qsub -l v1=1:decay=1 ok.sh
    rejected '1.5' qsub -l v1=1.5 ok.sh
    rejected 'soft' qsub -soft -l v1=1 ok.sh
    rejected 'licence "v1" cannot choose hosts' qsub -select 'v1 > 0' ok.sh
    rejected 'cannot be reserved' qrsub -d 60 -l v1=1
    rejected 'stands for resource' drover license add mem_free --count 1
    rejected 'only one' drover license add v3 --count 1 --remote
    rejected 'only for a licence with --lmstat' drover license add v3 --count 1 --interval 5
    rejected 'share of "big"' drover license set mesh --project-shares big=many
    drover license add far --remote
    rejected 'cannot have both' qsub -l far=1,v1=1 ok.sh
    waits_because "$(submit -l far=1 ok.sh)" 'no link to the authority'
    drover license remove v1
    rejected v1 qsub -l v1=1 ok.sh
}

@test "grants are set against the server's checkouts, and nothing is granted on a bad reading" {
    qconf -mattr queue slots 12 all.q
    start_server solve=3
    use_outside ann solve 1
    drover license add solve --lmstat "$LMSTAT" --interval 0.2 --denied-status 77
    shows solve '3 0 1 0 0 2'
    has "$(drover license status | squeeze)" 'ann@desk7 - - 1'
    rejected 'promised twice' drover license add alias --lmstat "$LMSTAT" --feature SOLVE

    # Neither has checked out, so the server shows two seats as free.
    first=$(submit -l solve=1 tool.sh)
    second=$(submit -l solve=1 tool.sh)
    third=$(submit -l solve=1 tool.sh)
    shows solve '3 0 1 2 1 0'
    touch "take.$first"
    shows solve '3 1 1 1 1 0'
    has "$(drover license tickets solve | squeeze)" "$first $(id -un) using"

    # Someone outside takes the promised seat, so the job is denied, and waits again.
    use_outside bob solve 1
    touch "take.$second"
    waits_because "$second" 'it was denied solve=1' Rq
    shows solve '3 1 2 0 2 0'
    release ann
    eventually test -e "started.$second"
    in_state "$third" qw
    release bob "$second"
    eventually test -e "dispatched.$third"
    qdel "$third"
    shows solve '3 1 0 0 0 2'

    drover license set solve --stale-after 1
    echo 'Users of solve:  (Total of three licenses issued)' >server/answer
    eventually eval 'drover license status | grep "stale: .*Total of three licenses issued"'
    late=$(submit -l solve=1 ok.sh)
    waits_because "$late" 'the readings of solve are stale'
    why_has "$late" 'Total of three licenses issued'
    rm server/answer
    finished "$late"

    drover license set solve --lmstat 'sleep 600' --stale-after 1
    waits_because "$(submit -l solve=1 ok.sh)" 'did not end within 1 s'
    drover license set solve --lmstat "$LMSTAT | iconv -t utf-16"
    eventually eval 'drover license status | grep "printed UTF-16"'
    drover license set solve --lmstat no-such-lmutil
    eventually eval 'drover license status | grep "status 127.*no-such-lmutil"'
    prints 1 grep -c denial server/log
    prints 1 jq '.[0].denials' <(drover license history --json)

    # The same sensor, as a host's.
    add_complex polled INT '<=' YES NO 0
    echo 'Users of polled:  (Total of 9 licenses issued;  Total of 2 licenses in use)' >polled
    qconf -mattr global sensor_params "lmstat=cat $WORK/polled" global
    qconf -aattr global sensors flexlm global
    eventually eval 'qhost -F polled | grep "gl:polled=7"'
}

@test "acquire and release are durable and idempotent, and seats can be reclaimed" {
    drover license add solve --count 2
    acquire() { timeout 60 drover license acquire --cluster Sge "$@"; }
    prints solve=1 acquire --id 1 solve=1
    prints solve=1 acquire --id 1 solve=1
    prints solve=1 acquire --id 2 'solve=2 || solve=1'
    rejected 'release that first' acquire --id 1 solve=2
    rejected 'mesh' acquire --id 3 mesh=1
    rejected '--id' acquire solve=1
    rejected 'is empty' acquire --id '' solve=1
    run -99 acquire --id 3 --timeout 0 solve=1
    has "$output" 'too few seats'
    run -99 acquire --id 3 --timeout 0.2 solve=1
    shows solve '2 2 0 0 0 0'

    timeout 60 drover license acquire --cluster sge --id 4 solve=1 3>&- &
    quitter=$!
    shows solve '2 2 0 0 1 0'
    pkill -KILL -P "$quitter"
    shows solve '2 2 0 0 0 0'

    acquire --id 5 solve=1 >granted 3>&- &
    waiter=$!
    shows solve '2 2 0 0 1 0'
    crash master
    timeout 60 drover license release --cluster sge --id 1 3>&- &
    releaser=$!
    drover start
    wait "$releaser" "$waiter"
    file_is granted solve=1
    drover license release --cluster sge --id 1
    shows solve '2 2 0 0 0 0'

    drover backup copy
    drover stop
    export DROVER_ROOT=$WORK/restored
    drover restore copy
    drover start
    prints '2 5' jq -r 'map(.id) | sort | join(" ")' <(drover license tickets --json)

    if ((EUID == 0)); then
        rejected 'belongs to root' as nobody drover license release --cluster sge --id 2
        rejected operator as nobody drover license reclaim --cluster sge
        rejected operator as nobody drover license acquire --cluster sge --id 9 --user root solve=1
        rejected manager as nobody drover license set solve --lmstat id
        rejected manager as nobody drover license invite lab
    fi
    job=$(submit -l solve=2 ok.sh)
    prints 'Reclaimed 1 grant of sge.' drover license reclaim --cluster sge --id 2
    shows solve '2 1 0 0 2 1'
    drover license reclaim --cluster sge
    finished "$job"
    crash master
    drover start
    shows solve '2 0 0 0 0 2'
    rejected 'listens for no other' drover license invite lab
}
