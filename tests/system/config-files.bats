#!/usr/bin/env bats
# drover config apply, diff, export, log and rollback, and drover run --config.
# shellcheck disable=SC2016
load cluster
load probes

EXAMPLES=$BATS_TEST_DIRNAME/../../docs/examples

config() { timeout -k 2 40 drover config "$@"; }
queue_file() { # queue_file FILE SETTINGS: a configuration of just all.q
    echo "queues = ( { name = \"all.q\"; hostlist = [ \"localhost\" ]; $2 } );" >"$1"
}
revision_is() { json_is "$1" '.[0].revision' config log --last 1 --json; }

@test "apply takes effect at once, removes what is left out, and survives a restart" {
    queue_file a.conf 'slots = 0;'
    run -0 config apply a.conf
    has "$output" 'removed parallel environment "smp"'
    has "$output" 'Revision 2 is in force.'
    job=$(submit gate.sh)
    in_state "$job" qw
    queue_file a.conf 'slots = 3;'
    config apply a.conf
    running "$job"
    drover stop
    drover start
    same "$(total_slots)" 3
    prints 'Nothing changes; revision 3 stays in force.' config apply a.conf
    revision_is 3
}

@test "a mistake in one file, or the master's refusal, changes nothing" {
    config export >before
    mkdir d
    queue_file d/1.conf 'slots = 9;'
    echo 'cluster = { min_uid = "many"; };' >d/2.conf
    rejected 'd/2.conf:1: min_uid' config apply d
    echo 'cluster = { observers = [ "no_such_plugin" ]; };' >d/2.conf
    rejected no_such_plugin config apply d
    rejected no_such_plugin config check d
    config check --offline d
    job=$(submit gate.sh)
    running "$job"
    echo 'queues = [ "other.q" ];' >other.conf
    rejected "while job $job runs" config apply other.conf
    config export | diff before -
    revision_is 1
}

@test "after qconf, apply needs --force or files that agree" {
    queue_file a.conf 'slots = 2;'
    has "$(config check a.conf)" 'the master would take it'
    revision_is 1
    config apply a.conf
    qconf -mattr queue slots 7 all.q
    rejected --force config apply a.conf
    has "$(config check a.conf)" 'needs --force'
    same "$(total_slots)" 7
    config apply --force a.conf
    same "$(total_slots)" 2
    qconf -mattr queue slots 8 all.q
    config export >b.conf
    has "$(config apply b.conf)" 'revision 6 records'
    config apply a.conf
    revision_is 7
}

@test "diff says what would change, and exits as diff does" {
    queue_file a.conf 'slots = 2;'
    config apply a.conf
    prints '' config diff a.conf
    queue_file b.conf 'slots = 5; overrides = ( { hosts = "localhost"; rerun = false; } );'
    run -1 config diff b.conf
    same "$output" "$(printf '%s\n' 'changed queue "all.q"' "  + rerun = false; # on $(this_host)" \
        '  - slots = 2;' '  + slots = 5;')"
    run -1 config diff --json b.conf
    same "$(jq -c '.[0].settings[1]' <<<"$output")" '{"name":"slots","hosts":null,"before":"2","after":"5"}'
    run -1 config diff --revision 1 a.conf
    run -2 config diff --revision 3 a.conf
    run -2 config diff missing.conf
    run -2 config diff --colour a.conf
}

@test "log says who, how and what, however many revisions there are" {
    for slots in {11..45}; do qconf -mattr queue slots "$slots" all.q; done
    queue_file a.conf 'slots = 2;'
    config apply --force --message $'fewer \e[31mslots' a.conf
    json_is "$(seq -s, 37 -1 1)" 'map(.revision | tostring) | join(",")' config log --json
    json_is '["apply","qconf"]' 'map(.source)' config log --json --last 2
    matches "$(config log --last 1 | tail -n 1)" "^37 +[0-9T:-]+ $(id -un) +apply +fewer .x1b\[31mslots\$"
    has "$(config log 20)" $'changed queue "all.q"\n  - slots = 28;\n  + slots = 29;'
    json_is '["added"]' '.changes | map(.change) | unique' config log --json 1
    rejected 'from 1 to 37' config log 38
}

@test "rollback makes an old revision the newest, and export prints any" {
    rejected 'no revision before' config rollback
    config export >first
    for slots in 2 3; do
        queue_file a.conf "slots = $slots;"
        config apply a.conf
    done
    config export --revision 1 | diff first -
    config rollback
    same "$(total_slots)" 2
    config rollback 1
    config export | diff first -
    json_is '[5,"rollback","back to revision 1: 2 added, 1 changed"]' '.[0] | [.revision, .source, .summary]' config log --json
    rejected --force config apply a.conf
    rejected 'no revision 9' config rollback 9
}

@test "anyone may check and read, but only a manager may apply or roll back" {
    needs_root
    queue_file a.conf 'slots = 2;'
    config apply a.conf
    queue_file a.conf 'slots = 3;'
    has "$(as nobody drover config check a.conf)" 'Only a manager can ask'
    has "$(as nobody drover config log)" a.conf
    rejected manager as nobody drover config apply a.conf
    rejected manager as nobody drover config rollback
    revision_is 2
}

@test "a directory, and a file as people type and save it, mean the same as a clean one" {
    cat >clean.conf <<'END'
cluster = { min_uid = 22; xterm = "one two"; };
complexes = ( { name = "tag"; type = "STRING"; }, { name = "gpu"; consumable = "YES"; } );
hosts = ( { name = "localhost"; complex_values = [ "gpu=2", "tag=a b" ]; }, { name = "b"; } );
queues = ( { name = "q"; hostlist = [ "localhost", "b" ]; rerun = true; h_vmem = "4GB";
    h_data = "8589934592"; overrides = ( { hosts = "b"; slots = 2; }, { hosts = "localhost"; slots = 2; } ); } );
END
    config apply clean.conf
    printf '\xef\xbb\xbf' >typed.conf
    sed 's/$/\r/' >>typed.conf <<'END'
Cluster: { MIN_UID = 022, xterm = "one "
    "two" }
complexes = [ { relop = "=="; name = tag; type = string }, { name = gpu; consumable = true }, ]
hosts = ( { name = LOCALHOST; complex_values = { gpu = 2; tag = "a b" } }, b ) /* two */
queues = { qname = q; hostlist = "localhost, b"; rerun = yes; h_vmem = 4GB; h_data = 8589934592
    overrides = { hosts = [ b, localhost, ]; slots = 2L } } // done
END
    printf '# no end of line' >>typed.conf
    config diff typed.conf
    mkdir d
    sed -n '1,2p' clean.conf | sed 's/ xterm[^;]*;//' >d/1.conf
    sed '1s/ min_uid[^;]*;//; 2d' clean.conf >d/2.conf
    echo nonsense | tee d/README d/.hidden.conf >d/2.conf~
    config diff d
}

@test "every example can be applied, runs a job, and comes back from its export" {
    for file in "$EXAMPLES"/*.conf; do
        config apply "$file"
        qsub -cwd -sync y ok.sh
        config export >exported.conf
        config diff exported.conf
    done
}

@test "the chip farm prefers normal.q, counts its licences and guards high.q" {
    needs_root
    config apply "$EXAMPLES/chip-farm.conf"
    first=$(submit -l sta=2 gate.sh)
    running "$first"
    has "$(rows "$first")" normal.q@
    second=$(submit -q high.q -l sta=1 gate.sh)
    in_state "$second" qw
    release "$first"
    running "$second"
    refused high.q as nobody qsub -w e -q high.q ok.sh
    qsub -cwd -sync y -q low.q ok.sh
}

@test "drover run --config starts with the files, or not at all" {
    queue_file a.conf 'slots = 5; seq_no = 9;'
    timeout 60 drover run --config a.conf -- drover config diff a.conf
    run -0 timeout 60 drover run --config a.conf --slots 6 -- drover config export
    has "$output" 'seq_no = 9;'
    has "$output" 'slots = 6;'
    queue_file a.conf 'slot = 5;'
    run -125 timeout 60 drover run --config a.conf -- touch ran
    has "$output" 'a.conf:1:'
    [ ! -e ran ]
}

# Each sets $picked, since a subshell would not advance $RANDOM.
pick() { picked=${*:RANDOM % $# + 1:1}; }
awkward_text() { # spelt with escapes alone, which export uses only where it must
    local text='' count
    for ((count = RANDOM % 6 + 1; count > 0; count--)); do
        pick 22 5c 5c78 5c783030 23 2f2f 2f2a 2a2f 3b 2c 7b 29 5d 27 24 2573 40696e636c756465 3d 30 303232 \
            2d31 312e3530 316533 37 4c 38353839393334353932 74727565 6e6f6e65 612062 c3a9 c2a0 c29b ff e2809c
        text+=$picked
    done
    picked=''
    for ((count = 0; count < ${#text}; count += 2)); do picked+="\\x${text:count:2}"; done
}
setting() { pick "${@:2}" && echo "$1 = \"$picked\";"; } # setting NAME CHOICE...

random_configuration() {
    local i
    echo 'hosts = [ "h1", "H2.example" ]; host_groups = ( { name = "@g"; hostlist = "h1"; } );'
    echo "user_sets = ( { name = \"many\"; entries = \"$(seq -s ' ' -f 'user%g' 60)\"; } ); complexes = ("
    for i in {1..10}; do
        echo "{ name = \"c$i\";" && setting type INT string BOOL TIME && setting shortcut "c$i" NONE "s$i"
        setting urgency 0 -1.50 007 .5 1. 123456789012 && echo '},'
    done
    echo '); job_classes = ('
    for i in {1..40}; do
        awkward_text && echo "{ name = \"$i\"; description = \"$picked\"; },"
    done
    echo '); host_settings = ( { name = "h1";'
    setting sensors NONE 'load arch' && setting sensor_params 'a,b=x y,c=\"' 'a=#,b=1=2' NONE
    echo '} ); queues = ('
    for i in {1..10}; do
        echo "{ name = \"q$i\";" && setting hostlist NONE @g 'localhost,h2.EXAMPLE' && setting qtype NONE batch
        setting h_vmem infinity 1GB 8589934592 0100 && setting h_rt 60 1:: 0:0:1.5 && setting priority -20 +3 0
        echo 'overrides = ( {' && setting hosts @g H1 localhost 'h1 h2.example' && setting slots 1 0 2147483647
        setting rerun n TRUE && setting owner_list NONE 'a b' && echo '} ); },'
    done
    echo ');'
}

@test "export, apply, export gives the same text, whatever the values" {
    queue_file plain.conf ''
    for seed in 1 2 3 4 5 6; do
        echo "seed $seed"
        RANDOM=$seed
        random_configuration >random.conf
        config apply random.conf >/dev/null
        config export >first.conf
        config apply plain.conf >/dev/null
        config apply first.conf >/dev/null
        config export | diff first.conf -
        config diff random.conf
        iconv -f UTF-8 -t UTF-8 first.conf >/dev/null
    done
}

@test "check refuses what is wrong in form, with its line" {
    queue_file a.conf 'shell = "bash";'
    rejected 'a.conf:1: shell: "bash" is not an absolute path' config check a.conf
    echo 'queues = { name = q; hostlist = [ "locahost" ]; };' >a.conf
    rejected 'a.conf:1: hostlist: host "locahost" does not exist; did you mean "localhost"' config check a.conf
    for wrong in 'cluster = { load_sensor = "rel.sh"; };' \
        'cluster = { sensor_params = "sensor_timeout=abc"; };' \
        'job_classes = { name = j; options = "-q nosuch.q"; };' \
        'job_classes = { name = j; options = "-pe nope 2"; };' \
        'job_classes = { name = j; options = "-l h_rt=abc"; };'; do
        queue_file a.conf ''
        echo "$wrong" >>a.conf
        rejected a.conf:2: config check --offline a.conf
    done
}

@test "check, apply and qconf warn of what cannot be found, and check of what it does not read" {
    mkdir -p d/sub
    touch d/b.cfg
    queue_file d/1.conf 'shell = "/bin/bsh"; prolog = "root@/nonexistent $job_id"; epilog = "/$host/x";'
    echo 'cluster = { sensors = "load laod"; executor = frok; jsv_url = "/nope"; jsv_allowed_mod = "l foo"; };' >d/2.conf
    run -0 config check d
    for words in 'd/1.conf:1: warning: shell: /bin/bsh' 'prolog: /nonexistent cannot' laod.so frok.so \
        'jsv_url: /nope' '"foo" is no parameter' '"b.cfg" is not read' '"sub" is not read'; do
        has "$output" "$words"
    done
    same "$(grep -c warning: <<<"$output")" 6
    lacks "$(config export | config check /dev/stdin)" warning
    same "$(config apply d 2>&1 | grep -c warning:)" 6
    lacks "$(qconf -mattr queue slots 2 all.q 2>&1)" warning
    has "$(qconf -mattr queue epilog /absent all.q 2>&1)" 'queue "all.q": warning: epilog: /absent'
}
