#!/usr/bin/env bats
# What users, and clusters, can and cannot do to each other.
# shellcheck disable=SC2016
load cluster
load probes

SECRET=hunter2

@test "a user cannot change another's jobs" {
    needs_root
    busy=$(submit_as nobody -r y gate.sh)
    held=$(submit_as nobody -h -N theirs ok.sh)
    running "$busy"
    for command in "qdel $busy" "qdel -f $held" "qhold $busy" "qrls $held" "qalter -N mine $held" \
        "qalter -h U $held" "qmod -sj $busy" "qmod -f -rj $busy" 'qdel -u nobody' 'qdel theirs'; do
        read -ra words <<<"$command"
        refused '' as daemon "${words[@]}"
    done
    run as daemon qdel -u '*'
    json_is '[["gate.sh","r"],["theirs","hqw"]]' 'map([.name, .state])' qstat -u nobody --json
    same "$(drover events --json | jq -r .type | sort -u | xargs)" 'started submitted'
}

@test "a list of users selects all their jobs and no others, however it is written" {
    needs_root
    jobs=()
    for user in nobody daemon root daemon nobody; do jobs+=("$(submit_as "$user" -h ok.sh)"); done
    theirs="${jobs[0]} ${jobs[1]} ${jobs[3]} ${jobs[4]}"
    for users in nobody,daemon daemon,nobody,daemon,absent 'nob*,daemon' a,b,c,d,e,f,g,daemon,nobody; do
        same "$(listed -u "$users")" "$theirs"
    done
    same "$(listed)" "${jobs[2]}"
    same "$(qdel -u daemon,nobody | awk '{ print $NF }' | xargs)" "$theirs"
    same "$(listed -u '*')" "${jobs[2]}"
}

@test "only a manager changes queues and settings, raises a priority or lifts a system hold" {
    needs_root
    job=$(submit_as nobody -h ok.sh)
    qhold -h s "$job"
    refused permission as nobody qmod -d all.q
    refused manager as nobody qconf -mattr global mailer /bin/true global
    refused manager as nobody qsub -p 1 ok.sh
    refused manager as nobody qalter -p 1 "$job"
    refused manager as nobody qrls -h s "$job"
    as nobody qalter -h n "$job"
    same "$(listed -u nobody -s hs)" "$job"
}

@test "a job's variables are shown to its owner and to root, and to nobody else" {
    needs_root
    job=$(submit_as nobody -h -v "TOKEN=$SECRET" ok.sh)
    for format in -ext -xml --json; do
        has "$(as nobody qstat -j "$job" "$format")" "$SECRET"
        has "$(qstat -j "$job" "$format")" "$SECRET"
        run -0 as daemon qstat -j "$job" "$format"
        has "$output" ok.sh
        lacks "$output" "$SECRET"
        lacks "$(as daemon qstat -u '*' -r -f "$format")" "$SECRET"
    done
    lacks "$(as daemon drover events --json)" "$SECRET"
}

@test "only its owner can copy a job" {
    needs_root
    job=$(submit_as nobody -h ok.sh)
    rejected owner as daemon qresub "$job"
    rejected owner qresub "$job"
    same "$(listed -u '*')" "$job"
}

@test "no file of the cluster shows a job's script, variables or scratch files to another user" {
    needs_root
    script private.sh "echo $SECRET >\$TMPDIR/notes" 'exec ./gate.sh'
    running "$(submit_as nobody -v "TOKEN=$SECRET" private.sh)"
    # Root finds the files, so that a directory that merely cannot be listed is no protection.
    mapfile -t files < <(grep -rl -D skip "$SECRET" "$DROVER_ROOT")
    has "${files[*]}" /spool/
    has "${files[*]}" /store/
    has "${files[*]}" /notes
    for file in "${files[@]}"; do
        rejected denied as daemon env LC_ALL=C cat "$file"
    done
    same "$(as daemon find "$DROVER_ROOT" ! -type s -writable 2>/dev/null)" ''
}

@test "a job's files and directory are opened with its owner's rights" {
    needs_root
    mkdir -m 700 closed
    echo "$SECRET" >private
    chmod 600 private
    ln -s private link
    for option in -o:private -e:link -o:closed/new -i:private -wd:closed; do
        job=$(submit_as nobody "${option%:*}" "${option#*:}" -b y 'cat; echo out; echo err >&2')
        eventually in_state "$job" Eqw
        has "$(qstat -j "$job")" 'Permission denied'
    done
    file_is private "$SECRET"
    same "$(ls closed)" ''
    as nobody qsub -cwd -sync y -o out ok.sh
    same "$(stat -c %U out)" nobody
}

@test "the notice of a killing is written with the owner's rights" {
    needs_root
    echo untouched >private
    chmod 600 private
    job=$(submit_as nobody -e err gate.sh)
    running "$job"
    as nobody ln -sf private err
    qdel "$job"
    finished "$job"
    file_is private untouched
}

@test "a personal cluster runs its owner's jobs, and refuses everyone else's" {
    needs_root
    in_background setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups \
        env TMPDIR="$WORK" drover run -- sh -c 'echo "$DROVER_ROOT" >root; exec ./gate.sh'
    eventually test -s root
    personal=$(cat root)
    DROVER_ROOT=$personal prints nobody as nobody qrsh -cwd -nostdin id -un
    DROVER_ROOT=$personal rejected personal qsub -cwd ok.sh
    DROVER_ROOT=$personal rejected '' as daemon qsub -cwd ok.sh
    DROVER_ROOT=$personal json_is '["nobody"]' 'map(.owner)' as nobody qacct -j --json
    rm gate.sh
    background_exits 0
}

@test "two clusters share no ids, settings, temporary directories or fate" {
    script outer.sh 'echo "$TMPDIR" >outer.tmp' ': >"$TMPDIR/mine"' 'exec ./gate.sh'
    script inner.sh 'qconf -mattr queue slots 9 all.q >/dev/null' 'qstat -u "*"' \
        'qrsh -cwd -nostdin "echo \$JOB_ID; ls \$TMPDIR; echo \$TMPDIR >inner.tmp"' \
        'qsub -cwd -b y sleep 60 >/dev/null'
    running "$(submit outer.sh)"
    TMPDIR=$WORK prints 1 timeout 60 drover run -- ./inner.sh
    [ "$(cat inner.tmp)" != "$(cat outer.tmp)" ]
    [ -e "$(cat outer.tmp)/mine" ]
    same "$(total_slots)" 4
    json_is '[[1,"r"]]' 'map([.job, .state])' qstat --json
}
