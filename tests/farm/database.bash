# A farm whose state is in PostgreSQL, on the machine node9. Load it after `farm`.
# shellcheck shell=bash disable=SC2034

MACHINES+=(node9)
STORE=postgresql://drover:s3cret@node9/drover
POSTGRES=$(dirname "${BASH_SOURCE[0]}")/../postgres

start_database() { on node9 "$POSTGRES" start "$DISK/data" '*' 3>&-; }
stop_database() { on node9 "$POSTGRES" stop "$DISK/data" "$@"; } # stop_database [MODE]
prepare_store() { boot node9 && start_database; }

add_master() { add_host "$@" --master; }                                       # add_master MACHINE
leader_seen_from() { on "$1" drover status --json | jq -r .master.host; }      # leader_seen_from MACHINE
leads() { PATIENCE=60 eventually prints "$1" leader_seen_from "${2:-$1}"; }    # leads MACHINE [AS-SEEN-FROM]
is_standing_by() { has "$(on "$1" drover status || true)" 'stands by, while'; }
signal_master() { on "$1" pkill "-$2" -x droverd; } # signal_master MACHINE SIGNAL
