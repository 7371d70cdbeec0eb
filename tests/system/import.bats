#!/usr/bin/env bats
# drover import, against a stand-in qconf and made-up accounting files. tests/peers has the real thing.
load cluster
load import

STAND_IN=$BATS_TEST_DIRNAME/import/qconf
export ANSWERS=$BATS_TEST_DIRNAME/import/answers

record() { # record JOB OWNER PROJECT END WALL_SECONDS CPU_SECONDS [TASK]: a line of Grid Engine's file
    printf 'all.q:old1:staff:%s:run:%s:sge:0:%s:%s:%s:0:0:%s:1.5:0.5:2048.0:0:0:0:0:9:0:0:8.0:16:0:0:0:1:2:' \
        "$2" "$1" $(($4 - $5 - 10)) $(($4 - $5)) "$4" "$5"
    printf '%s:defaultdepartment:smp:2:%s:%s.0:3.0:0.25:-U lab -u %s -l h_rt=60 -pe smp 2:0.5:NONE:1048576.0:0:0\n' \
        "$3" "${7:-0}" "$6" "$2"
}
many_records() { seq "$1" | awk -F: -v OFS=: -v line="$(record 1 ann NONE 1700000000 5 5)" '{ n = $0; $0 = line; $6 = n } 1'; }
usage_of() { drover shares --json | jq --arg path "$1" '.[] | select(.path == $path) | .usage | round'; }
records_kept() { qacct --json | jq '.[0].records'; }

@test "a site's configuration is written as files that apply, with a list of what is left out" {
    mkdir -p old/default/common
    echo 'big -l h_vmem=8G' >old/default/common/qtask
    SGE_ROOT=old run -0 drover import config site --qconf "$STAND_IN"
    has "$output" "common/qtask: for DRMAA's job categories, copy it"
    has "$output" "$(cat site/import-report.txt)"
    check_report site/import-report.txt
    has "$output" 'unfinished jobs, if any, since qstat could not be asked'
    drover config apply site >/dev/null
    check_site

    # It can be repeated, finds qconf behind Drover's own, and overwrites no edit.
    cp -r site first
    SGE_ROOT=old PATH=$(dirname "$(command -v drover)"):${STAND_IN%/*}:$PATH drover import config site
    diff -r first site
    echo '# mine' >>site/queues.conf
    rejected 'site/queues.conf is not what this import would write' drover import config site --qconf "$STAND_IN"
    prints '# mine' tail -n 1 site/queues.conf
}

@test "a qconf that fails or is none writes nothing, and one bad item costs only itself" {
    sed 's/^\$ 0 -sql$/$ 0 -gone/' "$ANSWERS" >short
    ANSWERS=short rejected '-sql failed: error: unable to contact qmaster' drover import config site --qconf "$STAND_IN"
    rejected 'printed nothing' drover import config site --qconf true
    rejected 'cannot run ./absent' drover import config site --qconf ./absent
    [ ! -e site ]
    rejected usage drover import config

    sed -E 's/^(complex_values +)licence=3/\1unheard=1,licence=3/; s/^halftime .*/&\nwarp_factor 9/; s/two at a time/see #12/;
        s/$/\r/; s/^(\$.*)\r/\1/' "$ANSWERS" >odd
    ANSWERS=odd run -0 drover import config site --qconf "$STAND_IN"
    has "$output" 'host "global": complex_values unheard=1: unknown resource'
    has "$output" 'scheduler configuration: warp_factor 9: Drover has no such setting'
    drover config apply site >/dev/null
    prints licence=3 eval 'qconf -se global | field complex_values'
    prints '"see #12"' eval 'qconf -srqs per_user --json | jq .description'
}

@test "accounting goes into qacct, shares and job ids once, however often it is imported" {
    local now=$EPOCHSECONDS week=$((7 * 24 * 3600))
    qconf -astnode /default=1
    run_job -N run ok.sh
    {
        echo '# Version: 8.1.9'
        record 1 "$(id -un)" NONE $((now - 5)) 1 0 | sed 's/:0:0:1:1.5/:100:137:1:1.5/'
        record 40 ann NONE $((now - week)) 100 1000
        record 41 ben NONE $((now - 60)) 100 300 1
        record 41 ben NONE $((now - 60)) 100 300 2
        record 7 gone NONE $((now - 100 * week)) 100 300
    } >old
    run -0 drover import accounting old
    same "${lines[0]}" '5 records added, 0 there already, 0 lines left out. The next job is 42.'
    has "${lines[1]}" '1 of those added have the id of a job of this cluster'

    prints 1000.000s acct_field 40 cpu
    prints 256.000MB acct_field 40 io
    prints 100s acct_field 40 ru_wallclock
    prints '1 2' eval 'acct_field 41 taskid | xargs'
    same "$(qacct -j 41)" "$(qacct -f old -j 41)"
    prints 'ben 200 3.000 1.000 600.000 6.000 0.500 1.000' eval 'qacct -o ben | tail -n 1 | squeeze'
    prints 1 listed -s z -u '*'
    matches "$(usage_of /ann)" '^(499|500)$' # a half-life has passed
    matches "$(usage_of /ben)" '^(599|600)$'
    prints '' usage_of /gone

    crash master
    drover start
    record 45 ben NONE $((now - 30)) 10 100 >>old
    prints '1 records added, 10 there already, 0 lines left out. The next job is 1000.' \
        drover import accounting old - --next-job 1000 < <(head -n 6 old)
    prints '0 records added, 7 there already, 0 lines left out. The next job is 1000.' \
        drover import accounting "$SGE_ROOT/default/common/accounting"
    matches "$(usage_of /ben)" '^(699|700)$'

    # The other cluster's job 1 failed, and this one's did not.
    prints 1000 submit -depend 'done(1) && done(run)' ok.sh
    accounted 1000
    prints 0 acct_field 1000 exit_status
    lacks "$(drover why 1)" 137
    prints '1 DONE 1000 DONE' eval 'bjobs -a -u all -noheader -o "jobid stat" | xargs'
    rejected 'ran in another cluster' drover why 40
    qconf -clearusage ben
    prints 0 usage_of /ben
    matches "$(usage_of /ann)" '^(499|500)$'
}

@test "damaged lines are named and cost only themselves, and files of other formats are refused" {
    {
        printf '\xef\xbb\xbf'
        record 1 ann NONE 1700000000 5 5 | sed 's/$/\r/'
        echo
        echo 'all.q:node1:staff'
        record 2 ann NONE 1700000000 5 nan
        record 99999999999 ann NONE 1700000000 5 5
        record 3 ann NONE 1700000000000 5000 5 | sed 's/$/:NONE:0:more of Univa/; s/h_rt=60/h_rt=1:00:00/'
        record 4 $'a\e[2Jnn' NONE 1700000000 5 5 | cut -d: -f1-43
        head -c 100000 /dev/zero | tr '\0' x && echo
        record 5 ann NONE 1700000000 5 5 | cut -d: -f1-43 | tr -d '\n'
    } >old
    run -1 --separate-stderr drover import accounting old
    same "$output" '3 records added, 0 there already, 5 lines left out. The next job is 5.'
    same "$(cut -d: -f1-3 <<<"$stderr" | xargs)" 'old:3: left out old:4: left out old:5: left out old:8: left out old:9: left out'
    has "$stderr" 'field 37 is "nan.0"'
    prints 5s acct_field 3 ru_wallclock
    has "$(acct_field 3 category)" h_rt=1:00:00
    lacks "$(qacct -j 4)" $'\e'

    gzip <old >old.gz
    rejected zcat drover import accounting old.gz
    record 6 ann NONE 1700000000 5 5 >new
    rejected 'cannot open absent' drover import accounting new absent
    ((EUID != 0)) || rejected manager as nobody drover import accounting new
    prints 3 records_kept
}

@test "imports that run at once, and across a crash of the master, add each record once" {
    many_records 6000 >old
    mkfifo slow
    drover import accounting slow >first &
    local first=$!
    {
        head -n 1700 old
        eventually prints 1500 records_kept
        crash master
        drover start 5>&- >/dev/null
        drover import accounting old >second &
        tail -n +1701 old
        wait $!
    } 5>slow >&5
    wait "$first"
    prints 6000 records_kept
    prints 6000 awk '{ added += $1 } END { print added }' first second
    prints 6000 grep -c -v '^#' "$SGE_ROOT/default/common/accounting"
}
