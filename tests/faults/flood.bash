# Running flood.py in the background.
# shellcheck shell=bash

FLOOD=$(dirname "${BASH_SOURCE[0]}")/flood.py

begin_flood() { # begin_flood SOCKET BEHAVIOUR COUNT [WRAPPER...]: its report is then in flood.out
    rm -f flood.*
    mkfifo flood.in
    exec {FLOOD_INPUT}<>flood.in
    "${@:4}" timeout 200 python3 "$FLOOD" "${@:1:3}" <flood.in >flood.out 2>&1 3>&- &
    FLOODER=$!
    PATIENCE=120 eventually test -s flood.out
}

end_flood() {
    echo >&"$FLOOD_INPUT"
    wait "$FLOODER" || fail "$(cat flood.out)"
}

kept_between() { # kept_between FEWEST MOST: of the flood's connections
    local word kept
    read -r word kept <flood.out
    if [ "$word" != kept ] || ((kept < $1 || kept > $2)); then
        fail "expected $1 to $2 connections to be kept:" "$(cat flood.out)"
    fi
}
