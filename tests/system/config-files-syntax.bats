#!/usr/bin/env bats
# What "drover config check" makes of files, with no cluster at all.
# shellcheck disable=SC2016
load ../conformance/helpers

DOCS=$BATS_TEST_DIRNAME/../../docs

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export DROVER_ROOT=$BATS_TEST_TMPDIR/none
}

teardown() { :; }

faulty() { # faulty MESSAGE LINE...: a file of these lines is refused with "f.conf:MESSAGE"
    printf '%s\n' "${@:2}" >f.conf
    rejected "f.conf:$1" timeout 20 drover config check f.conf
}

@test "the examples and the manual's file are valid without a cluster, and docs/settings.md is current" {
    sed -n '/^cluster = /,/^);/p' "$DOCS/configuration.md" >manual.conf
    for file in "$DOCS"/examples/*.conf manual.conf; do
        prints "$file is valid. No master was asked." drover config check "$file"
    done
    drover config reference | diff - "$DOCS/settings.md"
}

@test "settings with no effect are named, with their place" {
    printf '%s\n' 'queues = ( { name = "a"; slots = 2;' 'processors = "4"; } );' >f.conf
    run -0 drover config check f.conf
    same "${lines[0]}" 'f.conf:2: processors is kept, but has no effect'
    same "${#lines[@]}" 2
}

@test "a misspelt name gives the file, the line and the nearest name" {
    faulty '2: there is no section "queus"; did you mean "queues"?' '' 'queus = ();'
    faulty '1: "slots" is no section; it belongs in one' 'slots = 4;'
    faulty '2: a queue has no setting "slot"; did you mean "slots"?' 'queues = ( { name = "a";' 'slot = 1; } );'
    faulty '1: a queue has no setting "override"; did you mean "overrides"?' 'queues = { name = "a"; override = (); };'
    faulty '3: queue "a": pe_list: parallel environment "spm" does not exist; did you mean "smp"?' \
        'parallel_environments = [ "smp" ];' 'queues = ( { name = "a";' 'pe_list = [ "spm" ]; } );'
    faulty '3: queue "a": slots on Node2: host "Node2" does not exist; did you mean "node1"?' \
        'hosts = "node1";' 'queues = ( { name = "a"; overrides = (' '{ hosts = "Node2"; slots = 1; } ); } );'
    faulty '2: complex "x": a consumable needs' '' 'complexes = ( { name = "x"; type = "STRING"; consumable = true; } );'
}

@test "what libconfig would drop, join or wrap in silence is refused" {
    faulty '2: this comment is not closed' 'hosts = [ "a" ];' '/* old' 'queues = ();'
    faulty '1: this comment is not closed' '/* old' 'queues = ();' '/* new */' 'hosts = [ "a" ];'
    faulty '1: "bob" follows another string' 'roles = { managers = "alice" "bob"; };'
    faulty '2: expected a setting' 'hosts = [ "a" ];' '"' 'queues = ();'
    faulty '1: a quote is not closed' 'cluster = { mailer = "/bin/mail; };' 'hosts = [ "a" ];'
    faulty '2: expected a comma' 'hosts = [ "a"' '"b" ];'
    faulty '1: slots: "8589934592" is not a whole number' 'queues = { name = "a"; slots = 8589934592; };'
    faulty '1: slots: "4294967297" is not a whole number' 'queues = { name = "a"; slots = 4294967297L; };'
    faulty '1: a value cannot hold \x00' 'cluster = { xterm = "a\x00b"; };'
    faulty '1: "http://x" needs plain "double quotes"' 'cluster = { xterm = http://x' '};'
    faulty '1: @include is not supported' '@include "."'
}

@test "a syntax error names its cause, at the line where it lies" {
    faulty '1: this "(" is never closed' 'queues = (' '{ name = "a"; }' '' ''
    faulty '4: found ")", but the "{" on line 2 needs a "}"' 'queues = (' '{ name = "a";' '' ');'
    faulty '1: this "}" closes nothing' 'hosts = [ "a" ]; }'
    faulty '2: "b c" cannot name a host' 'hosts = [ "a",' '"b c"' '' '];'
    faulty '1: "all.q" cannot name a setting' 'queues = { all.q = { slots = 1; }; };'
    faulty '1: "slots" cannot name a setting' 'queues = { "slots": 1 };'
    faulty '1: expected "=" after "GB"' 'queues = { name = "a"; h_vmem = 4 GB' '};'
    faulty '1: expected a setting' 'queues = { name = "a"; slots = 1,000; };'
    faulty '1: a value is missing' 'queues = { name = "a"; slots = ; };'
    faulty '1: "hosts" has no value' 'hosts =' ''
    faulty '1: "hosts" has no value' 'hosts =' '' 'queues = ();'
    faulty '1: "“a”" needs plain "double quotes"' 'hosts = [ “a” ];'
}

@test "a value of the wrong shape is refused" {
    faulty '1: write this section as cluster = {' 'cluster = ( { min_uid = 1; } );'
    faulty '1: this queue has no name' 'queues = ( { slots = 1; } );'
    faulty "1: a queue's name is one string" 'queues = ( { name = [ "a" ]; } );'
    faulty '1: slots takes one value' 'queues = { name = "a"; slots = [ 1, 2 ]; };'
    faulty '1: hostlist takes a list' 'queues = { name = "a"; hostlist = { a = 1; }; };'
    faulty '1: the items of hostlist cannot' 'queues = { name = "a"; hostlist = [ [ "a" ] ]; };'
    faulty '1: an override names its hosts' 'queues = { name = "a"; overrides = ( { slots = 1; } ); };'
    faulty '1: hostlist cannot differ' 'queues = { name = "a"; overrides = { hosts = "a"; hostlist = []; }; };'
}

@test "whatever is defined twice is refused with both places" {
    faulty '2: "Slots" is given twice: here, and on line 1' 'queues = { name = "a"; slots = 1;' 'Slots = 2; };'
    faulty '2: "a" is defined twice: here, and at f.conf:1' 'hosts = [ "a",' '"A" ];'
    faulty '3: "slots@B" is defined twice: here, and at f.conf:2' 'queues = { name = "a"; overrides = (' \
        '{ hosts = "b"; slots = 1; },' '{ hosts = "B"; slots = 2; } ); };'
    mkdir d
    echo 'cluster = { min_uid = 1; }; queues = [ "a" ];' >d/1.conf
    printf '\n%s\n' 'cluster = { min_uid = 1; };' >d/2.conf
    rejected 'd/2.conf:2: "min_uid" is defined twice: here, and at d/1.conf:1' drover config check d/
    echo 'queues = [ "a" ];' >d/2.conf
    rejected 'd/2.conf:1: "a" is defined twice: here, and at d/1.conf:1' drover config check d
}

@test "what is no configuration, or is past a limit, is refused" {
    mkdir empty
    rejected 'holds no file named *.conf' drover config check empty
    rejected 'cannot open missing.conf' drover config check missing.conf
    rejected 'name a file' drover config check
    faulty '1: brackets are nested more than 16' "hosts = $(printf '(%.0s' {1..5000})"
    faulty '1: a group holds more than 1000' "cluster = { $(printf 'a%d = 1; ' {1..1001}) };"
    faulty '1: there are more than 50000 objects' "users = [ $(seq -f 'u%05g,' 50000 | tr -d '\n') ];"
    faulty '1: repeated for each host' "queues = { name = q; overrides = { hosts = \"$(seq -s ' ' 200)\"; shell = \"$(printf '/%050000d' 0)\"; }; };"
    echo '# nothing' >f.conf
    rejected 'has no settings' drover config check f.conf
    echo 'hosts = [ "a" ];' | iconv -t UTF-16 >f.conf
    rejected 'UTF-16' drover config check f.conf
    printf 'hosts = [ "a" ];\0queues = ();' >f.conf
    rejected 'not a text file' drover config check f.conf
    rejected 'larger than the limit' drover config check /dev/zero
}

@test "check lists every mistake of form in all files, and then every name that leads nowhere" {
    mkdir site
    printf '%s\n' 'queues = ( { name = "a"; slot = 1;' 'h_rt = "soon"; pe_list = "spm"; },' \
        '{ name = "b"; overrides = { hosts = "x y"; slots = "many"; }; user_lists = "staf"; } );' >site/1.conf
    echo 'hosts = ( "x", "y"' >site/2.conf
    echo 'projetcs = "p";' >site/3.conf
    run -1 drover config check site
    same "$(cut -d ' ' -f 2 <<<"$output" | xargs)" \
        'site/1.conf:1: site/1.conf:2: site/1.conf:3: site/2.conf:1: site/3.conf:1: 5'

    sed -i 's/slot =/slots =/; s/soon/60/; s/many/2/' site/1.conf
    echo 'hosts = ( "x", "y" );' >site/2.conf
    rm site/3.conf
    run -1 drover config check site
    has "${lines[0]}" 'site/1.conf:2: queue "a": pe_list: parallel environment "spm" does not exist'
    has "${lines[1]}" 'site/1.conf:3: queue "b": user_lists: user set "staf" does not exist'
    same "${lines[2]}" 'drover: 2 mistakes'

    sed 's/hostlist = \[ "sim01"/hostlist = [ "sim1"/' "$DOCS/examples/chip-farm.conf" >typo.conf
    run -1 drover config check typo.conf
    matches "$output" '^drover: typo.conf:[0-9]+: host group "@sim": hostlist: host "sim1" does not exist; did you mean "sim01"\?$'

    seq 1000 | sed 's/.*/wrong& = 1;/' >many.conf
    run -1 drover config check many.conf
    same "${#lines[@]} ${lines[20]}" '21 drover: 20 mistakes, and it looked no further'
}
