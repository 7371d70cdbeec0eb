#!/usr/bin/env bats
# drover plugins: listing and checking, and what daemons do with a plugin that is wrong.
load cluster
load sdk

export DROVER_PLUGIN_PATH=$BATS_FILE_TMPDIR

table_source() { # table_source KIND NAME [INITIALIZER]: a table with no operation
    printf '%s\n' "#include <drover/$1.h>" "DROVER_EXPORT const struct drover_$1_ops drover_plugin = {" \
        "DROVER_PLUGIN_HEAD(struct drover_$1_ops, DROVER_KIND_${1^^}, \"$2\"), ${3:-} };"
}

setup_file() {
    cd "$DROVER_PLUGIN_PATH" || return
    sensor_source sound 'DROVER_PLUGIN_VERSION("2.5");' | compile sound
    sensor_source symbol 'int absent(void); int use(void) { return absent(); }' | compile symbol
    echo 'int helper;' | compile libgone
    sensor_source library | compile library -L. -Wl,--no-as-needed -lgone
    mv libgone.so tableless.so
    table_source policy abi '.head.abi = 2' | compile abi
    table_source executor hollow | compile hollow
    table_source hook mute | compile mute
    table_source policy strange '.head.kind = 99' | compile strange
    sensor_source abrupt '#include <signal.h>' \
        '__attribute__((constructor)) static void die(void) { raise(SIGKILL); }' | compile abrupt
    table_source policy idle '.create = (void *)1, .save = (void *)1' | compile idle
    cp sound.so renamed.so
    head -c 2000 sound.so >cut.so
    echo 'not a library' >text.so
    cp sound.so foreign.so
    printf '\x02\x00' | dd of=foreign.so bs=1 seek=18 conv=notrunc status=none # e_machine: SPARC
    mkfifo pipe.so
    install -m 666 sound.so open.so
    echo 'static int no(const struct drover_policy_services *a, const struct drover_config *b, void **c,
        struct drover_error *d) { return -1; }' >no.h
    table_source policy curt '.create = no' | sed '1a#include "no.h"' | compile curt -I.
}

# What neither a check nor a daemon loads, and why.
REFUSALS='symbol undefined symbol: absent
library libgone.so: cannot open shared object file
tableless exports no drover_plugin
abi built for plugin ABI 2, not 1
hollow requires: prepare, start, signal, suspend, resume, usage, clean_up
mute requires: load, unload, defines, call
strange is of kind 99
renamed calls itself "sound"
cut cut short
open anyone can write
text not built with cc -shared
foreign another kind of processor
pipe not a plain file'

plugin() { # plugin NAME MEMBER [OPTION]
    timeout 40 drover plugins --json "${@:3}" | jq -r --arg name "$1" ".[] | select(.name == \$name) | .$2"
}

@test "check says exactly what is wrong" {
    cd "$DROVER_PLUGIN_PATH"
    prints 'sound.so: sensor sound, version 2.5, loads' drover plugins check sound.so
    while read -r name cause; do
        rejected "$cause" timeout 40 drover plugins check "$name.so"
    done <<<"$REFUSALS"
    rejected 'no such file' drover plugins check absent.so
    rejected 'name a file' drover plugins check
    rejected 'crashes the process that loads it' drover plugins check abrupt.so sound.so
    has "$output" 'sensor sound'
    drover plugins check idle.so 2>"$WORK/warnings"
    has "$(cat "$WORK/warnings")" 'decides nothing'
    has "$(cat "$WORK/warnings")" 'only one of save and restore'
    drover plugins check "$PREFIX"/lib/drover/*.so 2>"$WORK/warnings"
    file_is "$WORK/warnings"
}

@test "the master refuses a wrong plugin with its cause, and goes on" {
    master=$(daemon_pid master)
    while read -r name cause; do
        rejected "$cause" qconf -aattr scheduler policies "$name" global
    done <<<"$REFUSALS"
    rejected 'abrupt.so crashes' qconf -aattr scheduler policies abrupt global
    rejected 'gave no reason' qconf -aattr scheduler policies curt global
    rejected 'no .so' qconf -aattr scheduler policies idle.so global
    rejected 'kind sensor, not observer' qconf -aattr global observers sound global
    qsub -cwd -sync y ok.sh
    same "$(daemon_pid master)" "$master"
}

@test "a master starts without plugins that have broken since they were named" {
    mkdir own
    for file in policies/fifo/fifo.c sdk/examples/observer/failure_log.c; do
        name=$(basename "$file" .c)
        sed "s/\"$name\")/\"own_$name\")/" "$BATS_TEST_DIRNAME/../../$file" |
            compile "own/own_$name" -D_GNU_SOURCE
    done
    drover stop
    DROVER_PLUGIN_PATH=$PWD/own drover start
    qconf -mattr scheduler policies own_fifo global
    qconf -mattr global observers own_failure_log global
    drover stop
    mv own/own_failure_log.so own_failure_log.so
    truncate -s 2000 own/own_fifo.so
    DROVER_PLUGIN_PATH=$PWD/own drover start
    qsub -cwd -sync y ok.sh
    has "$(plugin own_fifo fault)" 'cut short'
    has "$(plugin own_failure_log fault)" 'there is no plugin'
    has "$(cat "$DROVER_ROOT/log/droverd.log")" 'going on without the policy own_fifo'

    mv own_failure_log.so own
    qconf -mattr scheduler policies fifo global
    prints '' plugin own_fifo name
    prints null plugin own_failure_log fault
}

@test "the list has what the daemons have loaded, with version and origin" {
    qsub -cwd -sync y ok.sh
    version=$(drover --version)
    for name in sqlite backfill mail load; do
        eventually prints "$PREFIX/lib/drover/$name.so" plugin "$name" path
        prints "${version#drover }" plugin "$name" version
    done
    matches "$(drover plugins | squeeze)" $'\n'"executor [a-z]+ ${version#drover } $PREFIX/lib/drover/"
    prints '' plugin fifo name
    qconf -mattr scheduler policies fifo global
    prints policy plugin fifo kind
    prints '' plugin backfill name

    qconf -mattr global sensors 'sound symbol' global
    eventually prints 2.5 plugin sound version
    prints "$DROVER_PLUGIN_PATH/sound.so" plugin sound path
    eventually eval 'drover plugins | grep "fault: .*undefined symbol: absent"'
    prints '' plugin load name
    qconf -aattr global sensors abrupt global
    eventually eval 'drover plugins | grep "fault: .*died as it loaded the plugin"'
}

@test "installed plugins are listed with no cluster, the broken ones with their faults" {
    drover stop
    rejected --installed drover plugins
    drover plugins --installed --json >all
    prints '2.5 null' jq -r '.[] | select(.name == "sound") | "\(.version) \(.fault)"' all
    prints policy jq -r '.[] | select(.name == "fifo") | .kind' all
    has "$(jq -r '.[] | select(.name == "abrupt") | .fault' all)" crashes
}

@test "a new project cannot take an installed plugin's name" {
    rejected 'has that name already' drover plugins new policy priority
    rejected 'choose another name' drover plugins new sensor none
}