# A farm for the fault test in chaos/. Each machine has a small disk of its own, and its daemons
# are started again whenever they end, as by a service manager. Files in control/MACHINE keep a
# daemon down (NAME.down), and shift the clock and spoil syncs through the shims of ../faults.
# shellcheck shell=bash disable=SC2016,SC2034
load farm
load database

eval "farm_$(declare -f teardown)"

export SLOTS=4 LICENCES=3 DISK_SIZE=2g MACHINE_SECONDS=${FAULT_SECONDS:-500}
HOSTS=(node1 node2 node3)
PREFIX=$(dirname "$(dirname "$(command -v drover)")")

setup_file() {
    local here=$BATS_TEST_DIRNAME
    mkdir "$BATS_FILE_TMPDIR/tools"
    cd "$BATS_FILE_TMPDIR/tools" || return
    cc -shared -fPIC -o shims.so "$here"/../faults/{clock,sync}_shim.c
    cc -o witness "$here/chaos/witness.c"
    "$here/../faults/build-crowd" crowd
}

setup() {
    lay_out_farm
    cp "$BATS_FILE_TMPDIR"/tools/* .
    mkdir logs
    : >exits
    local name
    for name in "${MACHINES[@]}"; do
        mkdir -p "disks/$name" "control/$name"
        chmod 777 "control/$name"
        truncate -s 16 "control/$name/clock"
        mount -t tmpfs -o "size=$DISK_SIZE,mode=755" drover-test "disks/$name"
    done
}

teardown() {
    [ -n "${DISK:-}" ] || return 0
    [ -z "${FAULT_LOGS:-}" ] || cp -R "$WORK/logs" "$FAULT_LOGS"
    [ -n "${BATS_TEST_COMPLETED:-}" ] || tail -n 40 "$WORK"/logs/* >&2
    umount --lazy "$WORK"/disks/*
    farm_teardown
}

supervise() { # supervise MACHINE DAEMON
    local control=$WORK/control/$1 command=("$PREFIX/sbin/$2")
    [ "$2" != postgres ] || command=("$POSTGRES" serve "$DISK/data" '*')
    ON_SECONDS=10 on "$1" setsid --fork sh -c 'while :; do
            while [ -e "$0" ]; do sleep 0.05; done
            "$@"
            echo "$(hostname) $0 $?" >>exits
            sleep 0.1
        done' "$control/$2.down" \
        env LD_PRELOAD="$WORK/shims.so" SYNC_CONTROL="$control" CLOCK_CONTROL="$control/clock" \
        ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}verify_asan_link_order=0" "${command[@]}" \
        </dev/null >>"$WORK/logs/$1-$2" 2>&1 3>&-
}

init_supervised() { # init_supervised [OPTION-OF-INIT...]
    boot node1
    eventually on node1 drover init --slots "$SLOTS" --listen "$MASTER_ADDRESS" "$@"
    # The execd comes first, as it may under a service manager.
    supervise node1 drover-execd
    eventually grep -q serves logs/node1-drover-execd
    supervise node1 droverd
}

join_supervised() { # join_supervised MACHINE [--master]
    local token
    boot "$1"
    token=$(drover host add "$@")
    on "$1" drover join --slots "$SLOTS" "$token" >/dev/null
    [ "${2:-}" != --master ] || supervise "$1" droverd
    supervise "$1" drover-execd
}

configure_for_faults() {
    set_silence 2 4
    qconf -mattr global load_report_time 1 global
    # Failed runs may wait for a verdict on their host, but chance is not to drain one.
    qconf -mattr global bad_host_failures 50 global
    add_complex licence INT '<=' YES YES 0
    qconf -mattr exechost complex_values "licence=$LICENCES" global
    local name
    for name in "${HOSTS[@]}"; do
        host_is "$name" up
    done
} &>/dev/null

build_farm_on_sqlite() {
    init_supervised
    join_supervised node2
    join_supervised node3
    configure_for_faults
}

build_farm_on_postgres() {
    export DATABASE_MACHINE=node9
    boot "$DATABASE_MACHINE"
    supervise "$DATABASE_MACHINE" postgres
    init_supervised --store "$STORE"
    join_supervised node2 --master
    join_supervised node3
    configure_for_faults
}

drive() { # drive SCRIPT ARGUMENT...: runs one of chaos/, which calls back the functions that are exported here
    export WORK DISK PREFIX POSTGRES
    export -f address_of boot cut_off eventually fail is_dead on power_off power_on reconnect supervise
    timeout -k 5 "$MACHINE_SECONDS" python3 -uB "$BATS_TEST_DIRNAME/chaos/$1" "${@:2}" 3>&-
}
