# Gives each case a farm of machines, each with its own network, name, processes, boot id and disk,
# on one switch. node1 is the first host, and commands go to it unless they are run with `on`.
# Only $WORK is shared. A machine's disk is $DISK to itself, and $WORK/disks/NAME to the case.
# shellcheck shell=bash disable=SC2016,SC2034
load ../system/cluster

MACHINES=(node1 node2 node3 node4)
MASTER_ADDRESS=10.77.0.1:6444
# What a killed test run leaves goes away by itself.
MACHINE_SECONDS=900

setup() {
    lay_out_farm
    boot node1
    [ -z "${STORE:-}" ] || prepare_store
    on node1 drover init --slots "${SLOTS:-2}" --listen "${LISTEN:-$MASTER_ADDRESS}" ${STORE:+--store "$STORE"} >/dev/null
    on node1 drover start
}

lay_out_farm() { # the switch, and no machine yet
    ((EUID == 0)) || skip "needs root"
    conformance_setup
    DISK=$WORK/disk
    mkdir -p "$DISK" "$WORK/disks" "$WORK/power"
    export DROVER_ROOT=$WORK/disks/node1/cluster
    echo '127.0.0.1 localhost' >hosts
    local name
    for name in "${MACHINES[@]}"; do
        echo "$(address_of "$name") $name" >>hosts
    done
    power_on switch
    on switch ip link add name br0 up type bridge
}

teardown() {
    [ -n "${DISK:-}" ] || return 0
    cd "$WORK" || return
    [ -n "${BATS_TEST_COMPLETED:-}" ] || tail -n 25 disks/*/cluster/log/* >&2 || true
    rm -f gate.sh
    local name
    for name in "${MACHINES[@]}"; do
        is_powered "$name" && power_off "$name"
    done
    power_off switch
    remove_cgroups
    cd /
    rm -rf "$WORK"
}

# A real machine loses its control groups with its power. Their names end in FNV-1a of the directory.
remove_cgroups() {
    local directory=$DISK/cluster hash=0xcbf29ce484222325 i code
    for ((i = 0; i < ${#directory}; i++)); do
        printf -v code %d "'${directory:i:1}"
        hash=$(((hash ^ code) * 0x100000001b3))
    done
    printf -v hash %016x "$hash"
    eventually prints '' remove_groups_named "drover-*-$hash"
}
remove_groups_named() { # prints those that stay
    find /sys/fs/cgroup -depth -type d -path "*/$1*" ! -exec rmdir {} ';' -print 2>/dev/null || true
}

address_of() { echo "10.77.0.${1#node}"; }
is_powered() { [ -s "$WORK/power/$1" ]; }

on() { # on MACHINE COMMAND...
    timeout -k 2 "${ON_SECONDS:-120}" nsenter --target "$(cat "$WORK/power/$1")" --net --uts --ipc --mount --pid \
        --wdns="$PWD" env DROVER_ROOT="$DISK/cluster" "${@:2}"
}
on_as() { on "$1" setpriv --reuid "$(id -u "$2")" --regid "$(id -g "$2")" --clear-groups "${@:3}"; } # on_as MACHINE USER COMMAND...

power_on() {
    setsid unshare --net --uts --ipc --pid --fork --mount-proc sh -c ': >"$0"; sleep "$1" & wait' \
        "$WORK/power/$1.up" "$MACHINE_SECONDS" </dev/null >/dev/null 2>&1 3>&- &
    local parent=$!
    disown
    until [ -e "$WORK/power/$1.up" ]; do
        kill -0 "$parent" && sleep 0.01 || return
    done
    pgrep -P "$parent" >"$WORK/power/$1"
}

boot() { # boot MACHINE: starts no daemon
    mkdir -p "$WORK/disks/$1"
    power_on "$1"
    cat /proc/sys/kernel/random/uuid >"$WORK/power/$1.boot_id"
    nsenter --net --target "$(cat "$WORK/power/switch")" sh -ec \
        'ip link del "$0" 2>/dev/null || true
        ip link add "$0" up master br0 type veth peer name eth0 address "$2" netns "$1"' \
        "$1" "$(cat "$WORK/power/$1")" "02:00:00:00:00:0${1#node}"
    on "$1" sh -ec 'hostname "$0"
        ip link set lo up
        ip address add "$1/24" dev eth0
        ip link set eth0 up
        mount --bind "$2/hosts" /etc/hosts
        mount --bind "$2/power/$0.boot_id" /proc/sys/kernel/random/boot_id
        mount --bind "$2/disks/$0" "$2/disk"' "$1" "$(address_of "$1")" "$WORK"
}

# Packets are lost in silence, as when a switch fails.
cut_off() { on switch ip link set "$1" nomaster; }
reconnect() { on switch ip link set "$1" master br0; }

power_off() {
    local init
    init=$(cat "$WORK/power/$1")
    [ "$1" = switch ] || cut_off "$1"
    kill -9 "$init"
    eventually is_dead "$init"
    rm "$WORK/power/$1" "$WORK/power/$1.up"
}

add_host() { # add_host MACHINE [OPTION-OF-HOST-ADD...]: boots it, and has it join with $SLOTS slots
    local token
    boot "$1"
    token=$(drover host add "$@")
    on "$1" drover join --slots "${SLOTS:-2}" "$token" >/dev/null
    on "$1" drover start
}

host_state() { drover host list | awk -v name="$1" '$1 == name { print $3 }'; }
host_is() { eventually prints "$2" host_state "$1"; } # host_is MACHINE STATE
set_silence() { # set_silence MAX_UNHEARD RESCHEDULE_UNKNOWN
    qconf -mattr global max_unheard "$1" global >/dev/null
    qconf -mattr global reschedule_unknown "$2" global >/dev/null
}
kill_daemon() { on "$1" sh -c 'kill -9 "$(cat "$DROVER_ROOT/run/$0.pid")"' "$2"; } # kill_daemon MACHINE master|execd

# mpirun and its child both set the child's process group, and mpirun warns if the child was quicker.
mpirun_errors() { # mpirun_errors FILE: all else in it
    sed -E '/plm:rsh: Warning: setpgid\([0-9,]+\) failed in parent .*\(13\)$/d' "$1"
}
