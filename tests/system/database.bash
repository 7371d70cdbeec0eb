# A PostgreSQL server for a case's cluster. Load it after `cluster`.
# shellcheck shell=bash

POSTGRES=$(dirname "${BASH_SOURCE[0]}")/../postgres

start_database() {
    "$POSTGRES" start "$WORK/data" '' 3>&-
    URL="postgresql://drover:s3cret@/drover?host=$WORK/data"
}
sql() { psql -qXAt "$URL" -c "$1"; }

# The cluster goes first, since its commands would wait for the database.
teardown() {
    cd /
    rm -f "$WORK/gate.sh"
    remove_cluster
    [ ! -d "$WORK/data" ] || "$POSTGRES" stop "$WORK/data"
    rm -rf "$WORK"
}
