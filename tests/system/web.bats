#!/usr/bin/env bats
# drover web's API, metrics and guards. The console is in console.bats.
# shellcheck disable=SC2016
load web

MARKUP=$'<b>"x"&\'y\''
SECRET=hunter2

api() { http --fail-with-body "$URL/api/v1/$1"; }
answers() { # answers STATUS TEXT PATH [CURL-OPTION...]
    same "$(http -o body -w '%{http_code}' "${@:4}" "$URL/$3")" "$1" && has "$(cat body)" "$2"
}
finds() { json_is "$1" '[.rows[].job]' api "jobs?$2"; } # finds JOBS QUERY
metric() { http "$URL/metrics" | NAME=drover_$1 awk '$1 == ENVIRON["NAME"] { print $2 }'; }
metrics_are_valid() { http --fail "$URL/metrics" | promtool check metrics; }

@test "the API and the metrics show the cluster as it is, and no job's secrets" {
    local host me
    host=$(qconf -sel) me=$(id -un)
    qconf -sq all.q | with qname side.q slots 1 | load_object -Aq
    qconf -aattr scheduler policies fairshare global
    drover license add mesh --count 3
    run_job -N before ok.sh
    start_web
    metrics_are_valid
    json_is '[0,5,0]' '[.jobs, .slots, .used_slots]' api overview

    script secret.sh "echo $SECRET" 'exit 3'
    submit -N "$MARKUP" -q all.q -pe smp 4 -l mesh=2 -v "KEY=$SECRET" -ac "key=$SECRET" gate.sh "$SECRET"
    running 2
    submit -N $'Queued\xff' -t 1-10 -q 'al*' -l h_rt=60 secret.sh
    submit -N held -h -b y echo "$SECRET"
    run_job -N broken -q side.q -v "KEY=$SECRET" secret.sh "$SECRET"
    qmod -d side.q --reason 'a "new" disk'
    eventually json_is '["a \"new\" disk"]' .notes api "hosts/$host"
    eventually finds '[2,3,4,5,1]' ''

    json_is '[3,4,0,{"running":1,"suspended":0,"error":0,"waiting":10,"held":1}]' \
        '[.jobs, .used_slots, .free_slots, .tasks]' api overview
    json_is '[["all.q",1,10,0],["side.q",0,0,0],["*",0,0,1]]' \
        '.queues | map([.queue, .tasks.running, .tasks.waiting, .tasks.held])' api overview
    json_is "[[\"$me\",4]]" '.users | map([.user, .used_slots])' api overview
    json_is '[["ok",4,5,true]]' 'map([.state, .used_slots, .slots, .resources.mem_total > 0])' api hosts
    json_is '["","d"]' '[.queues[].state]' api "hosts/$host"
    json_is '[["mesh",3,2]]' 'map([.name, .total, .used_inside])' api licenses
    json_is 4 ".[] | select(.path == \"/$me\") | .running_slots" api shares
    json_is '[12,true,true]' \
        '[.step_seconds, .queues[0].waiting[-1] > 0, (.times | length) == (.queues[0].running | length)]' \
        api 'series?span=1h'

    json_is '["running","waiting","held","failed","succeeded"]' '[.rows[].state]' api jobs
    json_is "$MARKUP" '.rows[0].name' api jobs
    finds '[3]' "q=qUEUED+$me"
    finds '[2]' 'q=%3Cb%3E'
    finds '[5]' 'queue=side.q'
    finds '[4]' 'queue=*'
    finds '[2]' "host=$host&state=running"
    finds '[]' 'owner=stranger'
    finds '[4,5]' 'sort=name&order=desc&offset=1&limit=2'
    json_is '[1,10,1]' '[.total, .tasks.waiting, .tasks.held]' api 'jobs?state=waiting'
    json_is '["waiting",true,"60"]' \
        '[.findings[0].state, (.findings[0].reasons | any(test("queue is full"))), .options.request.hard.h_rt]' api jobs/3
    json_is '["failed",3,true,null]' \
        '[.findings[0].state, .rows[0].exit_status, .rows[0].usage.max_resident_bytes > 0, .options]' api jobs/5
    lacks "$(http "$URL/api/v1/jobs"{,/2,/3,/4,/5} "$URL/metrics")" "$SECRET"

    json_is "[[\"$me\",2]]" 'map([.user, .runs])' api reports/usage
    json_is '[["side.q",1]]' 'map([.queue, .exited])' api 'reports/failures?by=queue&queue=side.q&since=1d'
    answers 200 'user,runs,' 'api/v1/reports/usage?format=csv'
    answers 400 'since' 'api/v1/reports/usage?since=--sql'
    answers 400 'no parameter \"sql\"' 'api/v1/reports/usage?sql=SELECT+1'
    answers 404 'no report' 'api/v1/reports/--sql=SELECT%201'

    metrics_are_valid
    prints 10 metric 'queue_tasks{queue="all.q",state="waiting"}'
    prints 4 metric "host_used_slots{host=\"$host\"}"
    prints 1 metric 'license_seats{license="mesh",kind="free"}'
    prints 1 metric 'tasks_ended_total{result="failed"}'
    prints 0 metric 'tasks_ended_total{result="succeeded"}'

    # An outage shows, the last state stays, and afterwards no task is counted again.
    drover stop master
    eventually prints 0 metric up
    metrics_are_valid
    prints '' metric jobs
    json_is '[false,true]' '[.up, (.fault | test("not running"))]' api status
    finds '[2,3,4,5,1]' ''
    drover start master
    qdel 3
    eventually prints 10 metric 'tasks_ended_total{result="deleted"}'
    prints 1 metric 'tasks_ended_total{result="failed"}'
    finds '[2,4,3,5,1]' ''
}

@test "requests share one reading of the master, and bad ones are refused by name" {
    submit -h ok.sh
    start_web --interval 3600
    http --fail --parallel --no-progress-meter "$URL/"{metrics,api/v1/{overview,jobs,jobs/1,hosts,shares}}{,,,,} >/dev/null
    prints 1 metric web_readings_total
    prints 1 metric web_inquiries_total

    answers 404 'no job 9' api/v1/jobs/9
    answers 404 'no host' api/v1/hosts/nowhere
    answers 404 'no such path' ../../../etc/passwd --path-as-is
    answers 400 '--help' api/v1/jobs/--help
    answers 400 'no parameter \"user\"' 'api/v1/jobs?user=ann'
    answers 400 'running, suspended' 'api/v1/jobs?state=r'
    answers 400 'limit' 'api/v1/jobs?limit=1001'
    answers 400 '8 words' 'api/v1/jobs?q=a+b+c+d+e+f+g+h+i'
    answers 400 '1024 bytes' "api/v1/jobs?q=$(printf %01025d 0)"
    answers 405 'only reads' api/v1/jobs/1 -X DELETE
    answers 200 "default-src 'self'" '' --head
    answers 200 '"up":true' api/v1/status -H 'Host: LocalHost:8000'
    answers 200 '"up":true' api/v1/status -H 'Host: [::1]:8000'
    answers 403 'Host header' api/v1/status -H 'Host: localhost.example.org'
    answers 403 'Host header' metrics -H 'Host: 127.0.0.1.example.org'

    if ((EUID == 0)); then
        local nobody
        nobody=$(id -u nobody)
        same "$(awk '/^Uid:/ { print $2, $3, $4 }' "/proc/$WEB/status")" "$nobody $nobody $nobody"
        same "$(sed -n 's/^Groups://p' "/proc/$WEB/status" | squeeze)" "$(id -G nobody)"
    fi

    # While the master dwells on one question it is put no other, and the line for it has an end.
    local crowd status_of_wait=0
    kill -STOP "$(daemon_pid master)"
    timeout 60 curl --silent --noproxy '*' --no-buffer --parallel --parallel-immediate \
        "$URL/api/v1/jobs/[101-140]" >answers 2>/dev/null 3>&- &
    crowd=$!
    eventually grep -q 'being spared' answers || status_of_wait=1
    run metric web_inquiries_total
    kill -CONT "$(daemon_pid master)"
    wait "$crowd"
    same "$status_of_wait" 0
    same "$output" 3
}

@test "it demands a token or a proxy beyond loopback, and serves nobody else" {
    refuses() { rejected "$1" timeout 20 drover web --listen 127.0.0.1:0 "${@:2}"; }
    make_token
    refuses 'give --token-file or --proxy' --listen 0.0.0.0:0
    refuses 'not serve as root' --user root
    refuses 'needs --proxy' --proxy-header X-User
    refuses 'not an IP address' --proxy gateway
    refuses 'missing.js' --chart-js missing.js
    install -m 644 token open
    refuses 'open to all' --token-file open
    install -m 600 <(echo short) weak
    refuses 'at least 16' --token-file weak
    DROVER_ROOT=$WORK/none refuses 'there is no cluster'

    echo '// charts' >charts.js
    start_web --token-file token --chart-js charts.js
    answers 200 '// charts' chart.min.js
    answers 401 'token' metrics
    answers 401 'token' api/v1/jobs -H "Authorization: Bearer ${TOKEN%?}"
    answers 401 'token' api/v1/jobs -H "Authorization: Bearer ${TOKEN%?}!"
    answers 401 'token' api/v1/jobs -H 'X-Forwarded-User: ann'
    answers 200 'drover_up 1' metrics -H "Authorization: bearer $TOKEN" -H 'Host: farm.example.org'
    stop_web

    start_web --proxy 127.0.0.2 --proxy-header X-User
    answers 200 '"rows"' api/v1/jobs --interface 127.0.0.2 -H 'X-User: ann'
    answers 403 'name its user' api/v1/jobs --interface 127.0.0.2 -H 'X-Forwarded-User: ann'
    answers 403 'Host header' api/v1/jobs --interface 127.0.0.2 -H 'X-User: ann' -H 'Host: example.org'
    answers 403 'proxy' api/v1/jobs -H 'X-User: ann'
    answers 403 'proxy' ''
}
