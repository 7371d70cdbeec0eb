#!/usr/bin/env bats
# Resource quota sets, qquota, and the limits on numbers of jobs.
# shellcheck disable=SC2016
load cluster
load probes
load qconf

quota() { qconf -Arqs <(printf '{\nname %s\nenabled true\n' "$1" && printf 'limit %s\n' "${@:2}" && echo '}'); }
rules_are() { same "$(qconf -srqs "$1" | sed -n 's/^ *limit *//p')" "$(printf '%s\n' "${@:2}")"; }
use_is() { json_is "$1" 'map("\(.set)/\(.rule) \(.used)/\(.limit)") | join(", ")' qquota --json "${@:2}"; }
waits_for() { in_state "$1" qw && has "$(drover why "$1")" "$2"; }

@test "a job waits for its quota, why names the rule, and the count survives a crash and a new limit" {
    quota people 'users nobody to slots=9' 'name each users {*} to slots=2'
    first=$(submit -pe smp 2 gate.sh)
    second=$(submit gate.sh)
    running "$first"
    waits_for "$second" 'rule each of resource quota set "people" limits slots'
    waits_for "$second" '(2 of 2 in use)'
    crash master
    drover start
    use_is 'people/each 2/2'
    in_state "$second" qw
    qconf -mattr resource_quota limit slots=3 people/each
    running "$second"
    use_is 'people/each 3/3'
    release "$first"
    eventually use_is 'people/each 1/3'
}

@test "a run counts under the project that it started in, and qalter moves a waiting job" {
    load_lines -Aprj 'name a'
    load_lines -Aprj 'name b'
    first=$(submit -P a gate.sh)
    running "$first"
    quota work 'projects {*} to slots=1'
    second=$(submit -P a gate.sh)
    qalter -P b "$first"
    waits_for "$second" '1 of 1 in use'
    use_is '' -P b
    qalter -P b "$second"
    running "$second"
    release "$first"
    eventually use_is '' -P a
    use_is 'work/1 1/1' -P b
}

@test "a limit can follow the host's values, or bound what one job asks for" {
    quota hosts 'hosts {*} to slots=$num_proc * 2 - $num_proc*2 + 1, h_rt=1:00:00'
    long=$(submit -l h_rt=1:00:01 gate.sh)
    first=$(submit -l h_rt=1:00:00 gate.sh)
    second=$(submit gate.sh)
    running "$first"
    waits_for "$long" 'allows only h_rt=1:00:00'
    waits_for "$second" '1 of 1 in use'
    use_is 'hosts/1 1/1, hosts/1 null/1:00:00'
    rejected 'resource quota set "hosts"' qsub -w e -pe smp 2 ok.sh
}

@test "qquota filters, and prints text and XML" {
    quota all 'to slots=4'
    quota some "users !nobody pes smp queues {*} hosts {*} to slots=3,mem_pool=1GB"
    job=$(submit -pe smp 2 -l mem=100M gate.sh)
    running "$job"
    use_is 'all/1 2/4, some/1 2/3, some/1 200.000M/1GB' -u '*' -q 'all*' -h '*' -pe smp
    for filter in '-u nobody' '-q other.q' '-h elsewhere' '-pe mpi'; do
        read -ra words <<<"$filter"
        lacks "$(qquota "${words[@]}")" some/1
    done
    use_is 'some/1 200.000M/1GB' -l mem_pool
    same "$(qquota | sed -n 3p | squeeze)" 'all/1 slots=2/4 -'
    has "$(qquota -xml)" '<xusers>nobody</xusers>'
    matches "$(qquota -xml)" '<limit resource=.slots. limit=.3. value=.2.'
    rejected 'unknown resource "slotz"' qquota -l slotz
}

@test "a file as people type it gives the same set, and what -srqs prints loads again" {
    printf '\xef\xbb\xbf{\r\n Name a\r\n\r\n description "for all"\r\n ENABLED yes # now\r\n' >typed
    printf ' limit Users { ann , !bob }\thosts \\\r\n * TO slots = 2 , h_vmem=1GB\r\n}\r\n' >>typed
    printf '{\nname b\nlimit to slots=0\n}' >>typed
    run -0 qconf -Arqs typed
    has "$output" '"b" is not in force'
    rules_are a 'users {ann,!bob} hosts * to slots=2,h_vmem=1GB'
    json_is '["for all TRUE","NONE FALSE"]' 'map("\(.description) \(.enabled)")' qconf -srqs --json
    qconf -srqs >shown
    qconf -drqs b
    quota c 'to slots=1'
    qconf -Mrqs shown
    prints "$(cat shown)" qconf -srqs
    sed 's/slots=./slots=7/' shown >changed
    qconf -Mrqs changed b
    rules_are b 'to slots=7'
    has "$(qconf -srqs a)" slots=2
}

@test "a bad set is refused with its place and cause, and changes nothing" {
    quota kept 'to slots=1'
    while IFS='|' read -r rule words; do
        rejected "$words" load_lines -Mrqs '{' 'name new' "limit $rule" '}'
        has "$stderr" object:
    done <<'END'
user ann to slots=1|did you mean "users"
users ann|does not end with "to"
users {ann,bob to slots=1|braces go round the whole list
to slots|is not RESOURCE=VALUE
to slotz=1|unknown resource "slotz"
to slots=1,s=2|limited twice
to slots=-1|below 0
hosts * to slots=$num_proc|needs "hosts {*}"
hosts {*} to slots=$arch|not a number
END
    rejected 'has no line "}"' load_lines -Mrqs '{' 'name new'
    rejected 'holds no resource quota set' load_lines -Mrqs ''
    rejected 'already exists' quota kept 'to slots=2'
    prints kept qconf -srqsl
    rules_are kept 'to slots=1'
}

@test "editors and -?attr change sets, rules and single limits" {
    edit_with 'sed -i s/slots=0/slots=5/ "$1"' -arqs a
    edit_with 'sed -i s/slots=5/slots=6/ "$1"' -mrqs
    qconf -aattr resource_quota limit 'name last users bob to slots=1' a
    qconf -aattr resource_quota limit h_rt=60 a/last
    rules_are a 'to slots=6' 'name last users bob to slots=1,h_rt=60'
    qconf -dattr resource_quota limit slots a/2
    qconf -rattr resource_quota limit h_vmem=1G a/1
    rules_are a 'to h_vmem=1G' 'name last users bob to h_rt=60'
    qconf -dattr resource_quota limit 'to h_vmem=1G' a
    rejected 'no rule "2"' qconf -mattr resource_quota limit slots=1 a/2
    rejected 'and limits' qconf -dattr resource_quota limit h_rt a/last
    qconf -mattr resource_quota enabled true a
    use_is 'a/last null/60' -u bob
}

@test "configuration files hold sets, and export, apply, export gives the same" {
    drover config export >cluster.conf
    cat >>cluster.conf <<'END'
resource_quotas = (
  { name = "two"; limit = [ "users ann to slots=1", "USERS {*} to slots = 2" ]; },
  { name = "one"; enabled = false; description = "a \"few\""; limit = "to slots=3"; }
);
END
    drover config apply cluster.conf
    rules_are two 'users ann to slots=1' 'users {*} to slots=2'
    drover config export >exported.conf
    qconf -drqs one,two
    drover config apply --force exported.conf
    prints "$(cat exported.conf)" drover config export
    sed -i 's/users {\*} to/users {*} too/' exported.conf
    rejected "exported.conf:$(grep -n ' too' exported.conf | cut -d: -f1):" drover config apply exported.conf
}

@test "max_u_jobs and max_jobs defer a submission, counting jobs from before they were set" {
    first=$(submit -h ok.sh)
    qconf -mattr global max_u_jobs 2 global
    submit -h -t 1-5 ok.sh
    run -25 qsub -h ok.sh
    has "$output" 'only 2 jobs are allowed per user'
    qalter -N renamed "$first"
    crash master
    drover start
    run -25 qsub -h ok.sh
    qdel "$first"
    submit -h ok.sh
    qconf -mattr global max_u_jobs 0 global -mattr global max_jobs 3 global
    submit -h ok.sh
    run -25 qsub -h ok.sh
    has "$output" 'per cluster'
}

@test "max_aj_tasks, max_aj_instances and maxujobs bound arrays and running jobs" {
    qconf -mattr global max_aj_tasks 3 global -mattr global max_aj_instances 2 global
    qconf -mattr scheduler maxujobs 3 global
    run -1 qsub -t 1-4 ok.sh
    has "$output" max_aj_tasks
    array=$(submit -t 1-5:2 gate.sh)
    eventually prints '1 3' tasks "$array" r
    has "$(drover why "$array")" 'the 2 tasks that max_aj_instances allows'
    third=$(submit gate.sh)
    fourth=$(submit gate.sh)
    running "$third"
    waits_for "$fourth" maxujobs
    release "$third"
    running "$fourth"
    release "$array.1"
    eventually prints '3 5' tasks "$array" r
}
