# What the tests of methods share. Load it after `cluster` and `probes`.
# shellcheck shell=bash disable=SC2016

queue_has() { qconf -mattr queue "$1" "$2" all.q; }
pe_has() { qconf -mattr pe "$1" "$2" smp; }
cluster_has() { qconf -mattr global "$1" "$2" global; }

write_methods() {
    script say.sh "echo \"\$*\" >>$WORK/log"
    # It fails once, with the given status.
    script once.sh "[ ! -e $WORK/failed ] || exit 0" "touch $WORK/failed" 'exit "$1"'
    # It lasts until the file "go" exists.
    script hang.sh "cd $WORK" 'echo $$ >pid.new' 'mv pid.new hung' \
        'while [ -e gate.sh ] && [ ! -e go ]; do sleep 0.05; done'
}

all_methods_speak() {
    queue_has prolog "$WORK/say.sh prolog"
    queue_has epilog "$WORK/say.sh epilog"
    pe_has start_proc_args "$WORK/say.sh start"
    pe_has stop_proc_args "$WORK/say.sh stop"
}

failed_codes() { qacct -j "$1" --json | jq -r 'map(.result.failed) | join(" ")'; }
queue_error() { qstat -f -explain E | grep -v '^---\|^queuename\|^all.q@' | grep -F 'job '; }
queue_is_open() { lacks "$(qstat -f -q all.q | awk '/^all.q@/ { print $6 }')" E; }
is_going() { grep -q '^State:.[RS]' "/proc/$1/status"; }
