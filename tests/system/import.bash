# What must hold once the site of tests/peers/make-site has been imported, from a stand-in or for real.
# shellcheck shell=bash disable=SC2016

check_report() { # check_report FILE
    local lost
    lost=$(sed -n '/^Not carried over:$/,/^$/s/^  //p' "$1")
    has "$lost" 'complex "h_rt": consumable=YES: its consumable must stay NO'
    has "$lost" 'checkpointing environment "blcr": interface cpr: '
    has "$lost" 'queue "low.q": shell_start_mode script_from_stdin: '
    matches "$lost" 'queue "low.q": slots [35] on @(left|right): '
    has "$lost" 'resource quota set "per_host": limit hosts {@gpu} to h_rt=$num_proc*3600: '
    has "$lost" 'local configuration "login1": all of it: that is no execution host'
    same "$(wc -l <<<"$lost")" 6
    matches "$(sed -n '/^Kept, but without effect:$/,/^$/p' "$1")" 'global configuration: .*gid_range'
    has "$(sed -n '/^Worth a look:$/,$p' "$1")" '/opt/site/prolog cannot be run'
}

check_site() {
    prints '4,[@gpu=16],[node2=8]' eval 'qconf -sq all.q | field slots'
    prints 16 eval 'qconf -sq all.q@gpu1.example.org | field slots'
    prints 'smp mpi' eval 'qconf -sq all.q@node2 | field pe_list'
    prints 'root@/opt/site/prolog $job_id' eval 'qconf -sq gpu.q | field prolog'
    prints 'node1 node2 gpu1.example.org' qconf -shgrp_resolved @farm
    prints 'licence lic INT <= YES JOB 0 50' eval 'qconf -sc | grep ^licence | squeeze'
    prints 'h_vmem h_vmem MEMORY <= YES YES 1G 0' eval 'qconf -sc | grep ^h_vmem | squeeze'
    prints licence=3 eval 'qconf -se global | field complex_values'
    prints 'name trusted users alice to slots=100;users {*} queues all.q to slots=2' \
        eval 'qconf -srqs per_user | squeeze | field limit | paste -sd";"'
    prints 'hosts {*} to slots=$num_proc*8' eval 'qconf -srqs per_host | squeeze | field limit'
    prints '"two at a time"' eval 'qconf -srqs per_user --json | jq .description'
    prints 'Root=1 chips=70 alice=3 default=1 bio=30' eval 'qconf -sst | xargs'
    prints 240 eval 'qconf -ssconf | field halftime'
    prints alice qconf -suserl
    prints bob eval 'qconf -so | grep -x bob'
    prints 00:00:20 eval 'qconf -sconf node2 | field load_report_time'
}
