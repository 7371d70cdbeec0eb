# What the tests of qconf share. Load it after `cluster` and `probes`.
# shellcheck shell=bash

value_of() { qconf "$2" "${@:3}" | field "$1"; } # value_of ATTRIBUTE OPTION [NAME]
queue_has() { same "$(value_of "$1" -sq "${3:-all.q}")" "$2"; } # queue_has ATTRIBUTE VALUE [QUEUE]
load_lines() { printf '%s\n' "${@:2}" >object && qconf "$1" object; } # load_lines OPTION LINE...
edit_with() { # edit_with COMMAND OPTION [NAME]: the editor runs COMMAND, with the file as $1
    script editor "$1"
    VISUAL=$WORK/editor TMPDIR=$WORK qconf "${@:2}"
}
