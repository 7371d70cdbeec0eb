# Set-up for the calls that Grid Engine's clients make. Under with-sge they go to the real Grid Engine.
# shellcheck shell=bash
if [ -n "${PEER_DIR:-}" ]; then load ../conformance/helpers; else load ../system/cluster; fi

on_drover() { [ -z "${PEER_DIR:-}" ]; }
this_host() { qconf -sss; }
directives() { printf '#$ %s\n' "$@"; }
third_word() { awk '{ print $3 }'; }
first_digits() { grep -oE '[0-9]+' | head -n 1; }
value_of() { xmllint --xpath "string($2)" "$1"; } # value_of FILE XPATH
quietly() { "$@" 2>errors && file_is errors; } # for clients that mind anything on standard error
