#!/usr/bin/env bats
# qconf: whole objects, from files and in an editor.
# shellcheck disable=SC1003,SC2016,SC2154
load cluster
load probes
load qconf

@test "every kind is added, listed, shown, changed and deleted" {
    while read -r stem key name attribute value; do
        load_lines "-A$stem" "$key $name"
        rejected exists qconf "-A$stem" object
        has "$(qconf "-s${stem}l")" "$name"
        load_lines "-M$stem" "$key $name" "$attribute $value"
        json_is "$value" ".$attribute" qconf "-s$stem" "$name" --json
        qconf "-s$stem" "$name" >shown
        qconf "-d${stem/%u/ul}" "$name"
        rejected "$name" qconf "-s$stem" "$name"
        rejected "$name" qconf "-M$stem" shown
        qconf "-A$stem" shown
        prints "$(cat shown)" qconf "-s$stem" "$name"
    done <<'END'
q qname new.q slots 3
e hostname far complex_values slots=2
hgrp group_name @new hostlist far
p pe_name new allocation_rule $round_robin
prj name new fshare 7
user name new default_project new
u name new entries ann,@staff
jc jcname new description Short jobs
ce name new type MEMORY
END
}

@test "what Son of Grid Engine printed loads unchanged, and is shown again" {
    dumps=$BATS_TEST_DIRNAME/qconf-dumps
    load_lines -Aq 'qname other.q' 'hostlist node1'
    qconf -Mconf "$dumps/global" -Msconf "$dumps/scheduler" \
        -Mc "$dumps/complexes" -Mp "$dumps/pe" -Me "$dumps/host"
    sed 's/all\.q/other.q/' "$dumps/queue" >queue
    qconf -Mq queue
    prints "$(cat queue)" qconf -sq other.q
    prints "$(cat "$dumps/pe")" qconf -sp smp
    prints "$(sed 's/ none$/ NONE/' "$dumps/scheduler")" qconf -ssconf
    same "$(grep -cxFf <(qconf -sc) "$dumps/complexes")" "$(wc -l <"$dumps/complexes")"
    for key in gid_range reporting_params max_unheard; do
        prints "$(field "$key" <"$dumps/global")" value_of "$key" -sconf
    done
}

@test "a file may have a BOM, CRLF, comments, continuations and any letter case" {
    printf '%b\r\n' '\xef\xbb\xbf# mine' '' 'QName\tnew.q  # its name' 'hostlist a, \\ ' '   b \\' '  c' \
        'slots 3, \\' '  [A=1] , [b = 2]' 'H_VMEM\xc2\xa01GB' 'rerun true' >file
    qconf -Aq file
    queue_has hostlist 'a b c' new.q
    queue_has slots 1 new.q@a
    queue_has slots 2 new.q@b
    queue_has slots 3 new.q@c
    queue_has h_vmem 1GB new.q
    queue_has rerun TRUE new.q
    has "$(qconf -sel | xargs)" 'a b c'
}

@test "a bad file is refused with its line, and changes nothing" {
    before=$(qconf -sq all.q -sel)
    while IFS='|' read -r line message; do
        rejected "$message" load_lines -Mq 'qname all.q' 'hostlist new' "$line"
        has "$stderr" object:3:
    done <<'END'
slot 3|did you mean "slots"
slots many|many
pe_list nope|"nope" does not exist
hostlist other|object:2 already
slots 1,[new=2|does not end with "]"
slots 1,[new=2],[new=3]|twice
slots 1,[@nope=2]|@nope
END
    rejected 'qname' load_lines -Mq 'slots 1'
    rejected 'no attributes' qconf -Mq /dev/null
    rejected absent qconf -Mq absent
    head -c 2000000 /dev/zero | tr '\0' x >large
    rejected large qconf -Mq large
    prints "$before" qconf -sq all.q -sel
}

@test "any text comes back from a listing as it was" {
    pieces=(a ' ' '#' "\\" ',' '[x=' ']' '"' '$(b)' é $'\xe9')
    RANDOM=${DROVER_TEST_SEED:-1}
    load_lines -Ajc 'jcname c'
    for _ in {1..40}; do
        text=a
        for _ in {1..6}; do text+=${pieces[RANDOM % ${#pieces[@]}]}; done
        qconf -mattr jobclass description "$text" c
        before=$(qconf -sjc c --json)
        qconf -sjc c >shown
        [[ $text == *$'\xe9'* ]] || qconf -mattr jobclass description other c
        qconf -Mjc shown
        prints "$before" qconf -sjc c --json
    done
}

@test "Drover's own attributes are shown once they are set, and a partial file keeps the rest" {
    lacks "$(qconf -sq all.q)" terminate_interval
    qconf -sq all.q >plain
    load_lines -Mq 'qname all.q' 'terminate_interval 5'
    queue_has slots 4
    qconf -Mq plain
    queue_has terminate_interval 5
}

@test "a local configuration is named after its file, and shows only what it sets" {
    rejected 'no local' qconf -sconfl
    echo 'xterm NONE' >far
    echo 'gid_range 1-2' >near
    qconf -Aconf far -Mconf near
    same "$(qconf -sconfl | xargs)" 'far near'
    same "$(qconf -sconf far | squeeze)" $'#far:\nxterm NONE'
    echo 'load_report_time 9' >far
    has "$(qconf -Mconf far 2>&1)" '-purge hostconf xterm far'
    qconf -purge hostconf xterm far
    json_is '{"load_report_time":"9"}' . qconf -sconf far --json
    qconf -sconf >global.txt
    rejected 'named "global"' qconf -Mconf global.txt
    rejected 'built in' qconf -dconf global
    qconf -dconf far,near
    json_is '[]' . qconf -sconfl --json
}

@test "-Mc deletes what a file leaves out, but gives a built-in complex its defaults" {
    before=$(qconf -sc)
    load_lines -Mc 'h_vmem hv memory <= yes yes 1G 0' 'kind k STRING == YES NO NONE 0'
    json_is 'hv YES 1G' '"\(.shortcut) \(.consumable) \(.default)"' qconf -sce h_vmem --json
    qconf -mattr queue complex_values kind=a all.q
    rejected 'complex "kind" is still referenced in complex_values of queue "all.q"' \
        load_lines -Mc 'x x INT <= YES NO 0 0'
    qconf -rattr queue complex_values NONE all.q
    rejected 'object:2: complex "X" is listed twice' load_lines -Mc {x,X}' x INT <= YES NO 0 0'
    rejected 'object:1: there are 3 columns' load_lines -Mc 'x x INT'
    rejected 'object:1: complex "x": type STRING' load_lines -Mc 'x x STRING <= YES NO NONE 0'
    rejected 'no complexes' qconf -Mc /dev/null
    rejected 'built in' qconf -dce h_rt
    load_lines -Mc 'cpu cpu DOUBLE >= YES NO 0 0'
    prints "$before" qconf -sc
}

@test "an object that is referred to stays, and the refusal says by what" {
    add_hostgroup @g far
    qconf -mattr queue slots 1 all.q@@g
    rejected 'host "far" is still referenced in hostlist of host group "@g"' qconf -de far
    rejected 'host group "@g" is still referenced in slots of queue "all.q"' qconf -dhgrp @g
    qconf -dattr queue pe_list mpi all.q
    rejected '"smp" is still referenced' qconf -dp mpi,smp
    same "$(qconf -spl | xargs)" 'mpi smp'
}

@test "an editor adds and changes objects, and a deleted line is unset" {
    edit_with 'sed -i "s/^slots .*/slots 7/" "$1"' -aq new.q
    queue_has slots 7 new.q
    edit_with 'sed -i /^slots/d "$1"' -mq new.q
    queue_has slots 1 new.q
    edit_with 'sed -i s/template/mine/ "$1"' -aprj
    prints mine qconf -sprjl
    rejected 'name of its own' edit_with true -aprj
    edit_with 'echo "pre_attempts 2" >>"$1"' -mconf
    prints 2 value_of pre_attempts -sconf
    edit_with 'sed -i "s/^halftime.*/halftime 1/" "$1"' -msconf
    prints 1 value_of halftime -ssconf
    edit_with 'echo "gpu g INT <= YES YES 0 0" >>"$1"' -mc
    prints g value_of shortcut -sce gpu
    qconf -mattr exechost complex_values gpu=2 "$(this_host)"
    edit_with 'sed -i s/template/twin/ "$1"' -ae "$(this_host)"
    prints gpu=2 value_of complex_values -se twin
    has "$(edit_with true -mq all.q 2>&1)" 'nothing was changed'
    same "$(find . -name 'qconf.*')" ''
}

@test "a refused edit is kept, and can be loaded once it is mended" {
    rejected 'all.q:15: slots' edit_with 'sed -i "s/^slots .*/slots 7x/" "$1"' -mq all.q
    [[ $stderr =~ qconf\ -Mq\ (.*) ]]
    kept=${BASH_REMATCH[1]}
    sed -i s/7x/7/ "$kept"
    qconf -Mq "$kept"
    queue_has slots 7
    rejected 'must stay' edit_with 'sed -i s/all.q/new.q/ "$1"' -mq all.q
    rejected 'is kept' edit_with 'sed -i "s/^slots .*/slots 8/" "$1"; false' -mq all.q
    queue_has slots 7
}

@test "an edit gives way to a change of the same object, but not of another" {
    change='sed -i "s/^slots .*/slots 7/" "$1"'
    rejected 'while you were editing' edit_with "$change; qconf -mattr queue seq_no 5 all.q" -mq all.q
    has "$stderr" 'is kept'
    queue_has slots 4
    queue_has seq_no 5
    edit_with "$change; qconf -mattr pe slots 5 smp" -mq all.q
    queue_has slots 7
    prints 5 value_of slots -sp smp
    rejected 'while you were editing' edit_with 'echo >>"$1"; qconf -mattr complex urgency 3 cpu' -mc
    prints 3 value_of urgency -sce cpu
}

@test "someone who is no manager is refused before the editor starts" {
    needs_root
    rejected manager as nobody env VISUAL="touch $WORK/started" qconf -mq all.q
    [ ! -e started ]
}
