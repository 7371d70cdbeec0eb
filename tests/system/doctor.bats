#!/usr/bin/env bats
# drover doctor: each case breaks things, and where the remedy is a command, runs that.
# shellcheck disable=SC2016,SC2154
load cluster
load sdk

setup() {
    conformance_setup
    chmod +t "$WORK"
    export DROVER_ROOT=$WORK/cluster
    drover init --slots 1 >/dev/null
}

teardown() {
    cd /
    [ -z "${DISK:-}" ] || umount --lazy "$DISK"
    [ -z "${GUEST:-}" ] || DROVER_ROOT=$GUEST drover stop
    timeout 60 drover stop || true
    rm -rf "$WORK"
}

# finds LEVEL TEXT CHECK...: one finding has that level and text. Leaves its remedy in $REMEDY.
finds() {
    run --separate-stderr ${THROUGH:+"$THROUGH"} drover doctor --json "${@:3}"
    local found
    found=$(jq -c --arg level "$1" --arg text "$2" \
        '[.findings[] | select(.level == $level and (.message | contains($text)))]' <<<"$output")
    [ "$(jq length <<<"$found")" = 1 ] || fail "not one $1 with '$2' in: $output$stderr" || return
    REMEDY=$(jq -r '.[0].remedy' <<<"$found")
    [[ $1 != @(error|warning) || $REMEDY != null ]] || fail "no remedy in: $found" || return
    [ "$1" != error ] || same "$status" 3
}
is_sound() { # is_sound CHECK...
    run drover doctor --strict "$@"
    same "$status: ${lines[-1]}" '0: 0 errors, 0 warnings' || fail "$output"
}
mends() { finds "$@" && sh -c "$REMEDY" && is_sound "${@:3}"; } # mends LEVEL TEXT CHECK

use_own_copy() { # of the installation, which the case may then damage
    cp -a "$PREFIX" "$WORK/it's here"
    COPY="$WORK/it's here"
    PATH=$COPY/bin:$PATH
}

start_farm() { # the current cluster listens, and $GUEST has joined it as host "guest"
    local port
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    echo "listen = \"127.0.0.1:$port\";" >cluster/drover.conf
    "$@" drover start
    GUEST=$WORK/guest
    drover host add guest | on_guest drover join >/dev/null
    on_guest drover start
}
on_guest() { DROVER_ROOT=$GUEST "$@"; }

@test "a sound cluster has no error, in text and in JSON, and every check reports" {
    drover start
    run -0 drover doctor
    matches "$output" $'\nok +daemons +the master on '
    has "${lines[-1]}" '0 errors, '
    checks=$(drover doctor --help | awk '/^  [a-z]/ { print $1 }' | xargs)
    run -0 drover doctor --json
    same "$(jq -r '.findings[].check' <<<"$output" | uniq | xargs)" "$checks"
    same "$(jq -c '[.root, .errors]' <<<"$output")" "[\"$DROVER_ROOT\",0]"
    is_sound programs path Cluster permissions keys daemons versions clocks names
    rejected 'no check "clock"' drover doctor clock
}

@test "with no cluster it checks the installation, and a bad drover.conf is placed" {
    DROVER_ROOT=$WORK/none finds error "no cluster in $WORK/none" programs disk
    same "$(jq -r '.findings[0] | "\(.check) \(.level)"' <<<"$output")" 'programs ok'
    printf '\nlisen = "x";\n' >cluster/drover.conf
    finds error 'drover.conf:2' cluster
}

@test "daemons that are down are named, with how to start them" {
    finds error 'droverd does not serve: it is not running' daemons
    has "$REMEDY" 'drover start master'
    finds skipped 'no master' clocks
    drover start master
    finds error 'drover-execd does not serve' daemons
    has "$REMEDY" 'drover start execd'
    same "$(jq .errors <<<"$output")" 1
}

@test "wrong modes, owners and missing directories are mended by the commands it gives" {
    chmod 755 cluster/store
    mends error "other users can get at $DROVER_ROOT/store" permissions
    chmod 666 cluster/default/common/sge_request
    mends error 'other users can change' permissions
    install -m 666 /dev/null cluster/default/common/accounting
    mends error 'other users can change' permissions
    rmdir cluster/tmp
    mends error 'tmp is missing' permissions
    chmod -t "$WORK"
    mends error 'every user can swap the cluster' permissions
    mv cluster/store .
    finds error 'store is missing' permissions
    mv store cluster
    needs_root
    chmod 700 cluster/run
    mends error "run is closed to the cluster's users" permissions
    chown nobody cluster/spool
    mends error 'belongs to user id' permissions
    chown nobody "$WORK"
    finds warning "user id $(id -u nobody) can swap" permissions
    chown "0:$(id -g nobody)" "$WORK"
    chmod u=rwx,g=rwx,o=rx,-t "$WORK"
    mends warning "group id $(id -g nobody) can swap" permissions
    chmod 700 "$WORK"
    mends warning 'not every user can pass' permissions
}

@test "another qsub on PATH is a warning, which only --strict fails for" {
    mkdir rival
    script rival/qsub 'exit 0'
    script rival/bsub 'exit 0'
    PATH=$PATH:$WORK/rival is_sound path
    PATH=$WORK/rival:$PATH finds warning "in $WORK/rival come first on PATH: bsub qsub" path
    has "$REMEDY" "put $PREFIX/bin first"
    same "$status" 0
    PATH=$WORK/rival:$PATH run -3 drover doctor --strict path
    run -0 env PATH=/nonexistent "$PREFIX/bin/drover" doctor path
    has "$output" 'commands are not on PATH: bhist'
}

@test "a damaged installation, and an upgrade with no restart" {
    use_own_copy
    chmod -x "$COPY/libexec/drover/drover-jsv"
    mends error 'cannot run' programs
    chmod o+w "$COPY/sbin"
    mends error 'every user can change' programs
    rm "$COPY/libexec/drover/drover-top"
    finds error 'drover-top: No such file' programs

    drover start master
    cp --remove-destination "$PREFIX/sbin/droverd" "$COPY/sbin"
    finds warning 'droverd has been replaced since it started' versions
    has "$REMEDY" 'drover stop master && drover start master'
    drover stop master

    version=$(drover --version | cut -d ' ' -f 2)
    LC_ALL=C sed -i "s/${version//./\\.}\x00/${version//[0-9]/9}\x00/g" "$COPY/sbin/droverd"
    start_farm
    finds warning "droverd runs ${version//[0-9]/9}, but $version is installed" versions
    on_guest finds warning "runs ${version//[0-9]/9}, and this host has $version" versions
}

@test "plugins that do not load or are not at work, and limits that cannot be enforced" {
    mkdir plugins
    echo 'no library' >plugins/broken.so
    export DROVER_PLUGIN_PATH=$WORK/plugins:relative
    finds warning broken.so plugins
    has "$output" 'relative is not the absolute path'
    chmod 666 plugins/broken.so
    finds error 'every user can change' plugins
    unset DROVER_PLUGIN_PATH

    drover start master
    qconf -mattr global executor fork global
    qconf -aattr global sensors absent global
    drover start execd
    eventually finds warning 'the executor is fork; it cannot enforce' cgroups
    eventually finds error 'absent is not at work' plugins
}

@test "on a host that has joined: its key, its clock and its master" {
    cc -shared -fPIC -o clock_shim.so "$BATS_TEST_DIRNAME/../faults/clock_shim.c"
    python3 -c 'import struct; open("clock", "wb").write(struct.pack("qq", 90, 0))'
    start_farm env CLOCK_CONTROL="$WORK/clock" LD_PRELOAD="$WORK/clock_shim.so" \
        ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}verify_asan_link_order=0"
    on_guest is_sound keys daemons permissions
    on_guest finds warning ' s behind that of the master' clocks
    matches "$output" 'clock is (8[0-9]|90) s behind'

    chmod 640 guest/host.key
    on_guest mends error 'other users can get at' keys
    echo 123 >guest/host.key
    on_guest finds error 'host.key is damaged' keys
    drover host revoke guest
    eventually on_guest finds error "refuses this host's key" keys
    has "$REMEDY" 'drover host add guest'
    on_guest finds error 'has not joined the master' daemons
    finds warning 'host guest has no key' keys
    finds warning 'only 1 of 2 hosts are up' daemons
}

@test "names that have no address" {
    needs_root
    # With no network, the look-ups cannot leave the machine.
    script offline 'exec unshare --net "$@"'
    THROUGH=$WORK/offline
    echo 'listen = "head.invalid:6444";' >cluster/drover.conf
    finds error 'head.invalid, of "listen"' names
    rm cluster/drover.conf
    echo renamed.invalid >cluster/default/common/act_qmaster
    finds warning 'as renamed.invalid, which they cannot connect to' names
    chown 1234567 cluster
    finds warning 'user id 1234567, has no name' names
}

@test "a disk that is small, full, read-only or in memory, and a log that nothing rotates" {
    truncate -s 2G cluster/log/droverd.log
    finds warning 'droverd.log has grown to 2.0G' disk
    needs_root
    mount -t tmpfs -o size=100m,mode=700 drover-test cluster/store || skip "may not mount a tmpfs"
    DISK=$WORK/cluster/store
    finds warning 'only 100.0M is free' disk
    finds warning 'a reboot loses every job' disk
    mount -o remount,size=1m,nr_inodes=20 "$DISK"
    finds error 'only 1.0M is free' disk
    finds error 'more files can be made' disk
    mount -o remount,ro "$DISK"
    finds error 'read-only' disk
}
