#!/usr/bin/env bats
# Lua on the master's side: submissions, hosts, load values and policies.
# shellcheck disable=SC2016
load cluster
load probes
load methods
load hooks

has_seven_seats() { has "$(qhost -F seats)" seats=7; }

@test "the run-time example sets a default, refuses too much, and sees qalter" {
    cluster_has submit_hook "$(example run-time)"
    job=$(submit -h ok.sh 2>said)
    has "$(cat said)" 'may run for 8 hours'
    has "$(job_field "$job" 'hard resource_list')" h_rt=28800
    rejected '14 days at most' submit -l h_rt=337:00:00 ok.sh
    refused '14 days at most' qalter -l h_rt=337:00:00 "$job"
    qalter -l h_rt=60 "$job"
    has "$(job_field "$job" 'hard resource_list')" h_rt=60
    prints "$job" listed
}

@test "the routing example sends a project to its queue" {
    add_project tapeout
    qconf -cloneq all.q high.q
    cluster_has submit_hook "$(example route)"
    sync_job -P tapeout -q all.q ok.sh
    prints high.q acct_field "$JOB" qname
    sync_job -q all.q ok.sh
    prints all.q acct_field "$JOB" qname
}

@test "users' values are data, and a hook's changes reach the job" {
    cluster_has submit_hook "$(hook submit 'function submit(job)' \
        'job.env.SEEN = job.env.TEXT .. "|" .. job.user; job.name = "renamed"; job.hold = true end')"
    text='"]] error("x") --$(id)'
    job=$(TEXT=$text submit -v TEXT -o out -b y 'printenv SEEN JOB_NAME')
    in_state "$job" hqw
    qrls "$job"
    finished "$job"
    file_is out "$text|$(id -un)" renamed
}

@test "what a hook asks for is checked like any request" {
    cluster_has submit_hook "$(hook submit 'function submit(job) job.queues = { "nosuch.q" } end')"
    rejected nosuch.q submit ok.sh
}

@test "an error gives file, line and traceback, to the user and the log" {
    cluster_has submit_hook "$(hook submit 'local function inner(job)' 'return job.nmae' 'end' \
        'function submit(job)' 'inner(job)' 'end')"
    rejected 'submit.lua:2:' submit ok.sh
    rejected 'submit.lua:5' submit ok.sh
    logged 'submit.lua:2:'
    no_jobs
}

@test "an edit applies at once, and a broken one keeps the last good script, across a restart" {
    cluster_has submit_hook "$(hook submit 'function submit(job) job:reject("first") end')"
    rejected first submit ok.sh
    hook submit $'\xef\xbb\xbffunction submit(job)\r' $'job:reject("second") end\r'
    rejected second submit ok.sh
    hook submit 'function submit(job) job:reject("third"'
    rejected second submit ok.sh
    logged 'submit.lua:'
    crash master
    drover start
    rejected second submit ok.sh
}

@test "a hook that loops, blocks or eats memory is stopped, and the master answers meanwhile" {
    mkfifo pipe
    cluster_has hook_timeout 30
    cluster_has submit_hook "$(hook submit 'function submit(job)' \
        'while job.name == "loop" do pcall(function() while true do end end) end' \
        "if job.name == 'block' then io.open('$WORK/pipe'):read() end" \
        'local all = {}; while job.name == "eat" do all[#all + 1] = string.rep("x", 1 << 20) .. #all end' \
        'end')"
    rejected 'MiB of memory' submit -N eat ok.sh
    cluster_has hook_timeout 1
    rejected 'submit.lua:2: it ran for too long' submit -N loop ok.sh
    in_background qsub -N block ok.sh
    no_jobs
    background_exits 1
    has "$(cat background.out)" 'submit hook failed'
    sync_job ok.sh
}

@test "a file that others can write is refused" {
    cluster_has submit_hook "$(hook submit 'function submit() end')"
    chmod o+w site/submit.lua
    rejected 'chmod' submit ok.sh
    chmod o-w site/submit.lua
    sync_job ok.sh
}

@test "host_down and host_up are told, and can disable the host" {
    cluster_has host_hook "$(hook hosts 'function host_down(host) host:log("lost " .. host.name) end' \
        'function host_up(host) host:disable("it has just come back") end')"
    crash execd
    eventually logged "lost $(this_host)"
    drover start
    eventually prints "all.q@$(this_host)" qselect -qs d
}

@test "a load sensor in Lua reports values" {
    add_complex seats INT '<=' YES NO 0
    cluster_has load_report_time 1
    cluster_has load_sensor "$(hook sensor 'function sense(host) host.values.seats = 7 end')"
    eventually has_seven_seats
}

@test "a priority formula orders waiting jobs" {
    queue_has slots 1
    qconf -mattr scheduler policy_script "$(hook policy 'function priority(job) return -job.run_time end')" global
    qmod -d all.q
    for hours in 9 1 4; do submit -l "h_rt=$hours:0:0" -o /dev/null -b y "echo $hours >>order"; done
    qmod -e all.q
    eventually no_jobs
    file_is order 1 4 9
}

@test "a placement formula chooses the queue, and one that loops is turned off" {
    qconf -cloneq all.q other.q
    qconf -mattr scheduler policy_script "$(hook policy 'function place(job, host)' \
        'while job.name == "loop" do end' 'return host.queue == "other.q" and 0 or 1 end')" global
    sync_job ok.sh
    prints other.q acct_field "$JOB" qname
    sync_job -N loop ok.sh
    logged 'policy.lua:2: it ran for too long'
}

@test "drover hook test needs no cluster, and says what a hook decided" {
    drover stop
    prints "$(printf '%s\n' 'sets requests.h_rt = 28800' \
        'tells the user: no -l h_rt was given, so the job may run for 8 hours' passes)" \
        drover hook test "$(example run-time)" submit
    run drover hook test site/run-time.lua submit -l h_rt=400:00:00
    same "$status $output" '3 rejects the job: h_rt may be 14 days at most'
    has "$(drover hook test "$(example terminate)" terminate | xargs)" 'sends SIGINT waits for up to 10 s sends SIGTERM'
    rejected 'not one of the hooks' drover hook test site/run-time.lua sumbit
    refused 'defines no global function prolog' drover hook test site/run-time.lua prolog
}

@test "requests answer to their shortcuts, and read back as numbers" {
    file=$(hook submit 'function submit(job) job.requests.h_rt = "1:00:00"' \
        'job:tell(job.requests.h_rt + job.requests.mf); job.requests.mf = nil end')
    cluster_has submit_hook "$file"
    job=$(submit -h -l mem_free=1K ok.sh 2>said)
    has "$(cat said)" 4624
    lacks "$(job_field "$job" 'hard resource_list')" mem_free
}

@test "a value that a hook gets wrong is an error at its line" {
    for slip in 'job.requests.h_rt = "soon"' 'job.queues = { name = "all.q" }' 'job.slots = 0'; do
        refused 'slip.lua:2:' drover hook test "$(hook slip 'function submit(job)' "$slip" end)" submit -pe smp 2
    done
    refused 'has an error' drover hook test "$(hook slip 'function submit(job) job.priority = 5000 end')" submit
}

@test "a priority that the hook gives is allowed again for qresub" {
    needs_root
    cluster_has submit_hook "$(hook submit 'function submit(job) job.priority = 100 end')"
    job=$(submit_as nobody -h ok.sh)
    as nobody qresub "$job"
}

@test "a command that outlasts the hook's time refuses the job" {
    cluster_has hook_timeout 1
    cluster_has submit_hook "$(hook submit 'function submit(job) job:run({ "sleep", "30" }) end')"
    rejected 'submit hook failed' submit ok.sh
}

@test "a sensor's error is in the log, and qconf warns of a missing file" {
    cluster_has load_sensor "$(hook sensor 'function sense() error("no licence server") end')"
    eventually logged 'sensor.lua:1: no licence server'
    has "$(cluster_has submit_hook lua:/no/such.lua 2>&1)" 'warning: submit_hook: /no/such.lua'
}