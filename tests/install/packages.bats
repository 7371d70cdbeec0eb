#!/usr/bin/env bats
# The Debian packages: made, checked, installed, upgraded and removed.
# shellcheck disable=SC2016
load root

DEBS=/var/tmp/packages/debs

deb() { echo "$DEBS/$1"_*.deb; } # deb PACKAGE
is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

@test "make deb builds the packages" {
    "$SOURCE/packaging/install-packages" deb
    "$SOURCE/autogen.sh"
    rm -rf "${DEBS%/*}"
    mkdir "${DEBS%/*}"
    cd "${DEBS%/*}"
    { "$SOURCE/configure" --quiet && make deb; } >log 2>&1 || fail "$(tail -n 60 log)"
    for package in drover drover-{postgres,web,drmaa1.0,drmaa-dev} libdrover{1,-dev}; do
        test -s "$(deb "$package")"
    done
}

@test "lintian finds no error, and no script of a package touches the jobs' unit" {
    lintian --fail-on error "$DEBS"/*.changes
    for package in "$DEBS"/*.deb; do
        lacks "$(dpkg-deb --ctrl-tarfile "$package" | tar -xO --exclude=./md5sums)" drover-jobs
    done
}

@test "the main package alone replaces Grid Engine's commands, and runs jobs with the source gone" {
    apt_get install gridengine-client gridengine-drmaa-dev
    apt_get install "$(deb drover)"
    run ! is_installed gridengine-client
    has "$(apt-get --simulate install slurm-wlm-torque)" 'Remv drover '
    [[ $(dpkg-deb --field "$(deb drover)" Depends) != *@(libpq|libmicrohttpd)* ]]
    find "${DEBS%/*}" -mindepth 1 -maxdepth 1 ! -name debs -exec rm -rf {} +

    rejected 'install the package drover-web' drover web
    rejected 'libdrover-dev' drover plugins new sensor mine
    rejected 'postgres.so' env DROVER_ROOT="$WORK/other" drover init --store postgresql:///none
    drover init
    unshare --mount sh -c 'mount -t tmpfs none /srv && drover start' 3>&-
    runs_jobs
    drover doctor
    drover doctor --strict programs path permissions plugins
    logrotate_accepts=$(apt_get install logrotate >&2 && logrotate --force /etc/logrotate.d/drover 2>&1)
    same "$logrotate_accepts" ''
    test -s /var/lib/drover/log/droverd.log.1.gz
}

@test "the optional packages bring the store, the console, the SDK and DRMAA" {
    apt_get install "$DEBS"/*.deb curl python3-drmaa
    run ! is_installed gridengine-drmaa1.0
    has "$(drover plugins --installed)" postgres.so

    timeout 60 drover web 3>&- &
    eventually curl -fsS localhost:6480/
    kill $!

    for kind in sensor client; do
        drover plugins new "$kind" "my_$kind"
        make -C "my_$kind" check
    done
    make -C my_sensor install
    has "$(drover plugins --installed)" my_sensor.so

    # shellcheck source=/dev/null
    . /var/lib/drover/default/common/settings.sh
    prints 7 python3 -c 'import drmaa
with drmaa.Session() as session:
    job = session.createJobTemplate()
    job.remoteCommand, job.args = "/bin/sh", ["-c", "exit 7"]
    print(session.wait(session.runJob(job), 60).exitStatus)'
}

@test "a job runs on through an upgrade and a purge, and the cluster keeps all its data" {
    job=$(submit gate.sh)
    running "$job"
    waiting=$(submit -h ok.sh)
    dpkg --install "$DEBS"/*.deb
    has "$(drover doctor versions)" 'droverd has been replaced'
    in_state "$job" r

    apt_get purge drover
    test ! -e /usr/bin/qsub
    run ! pgrep -x 'droverd|drover-execd'

    apt_get install "$(deb drover)"
    drover start
    in_state "$job" r
    in_state "$waiting" hqw
    release "$job"
    accounted "$job"
    prints 0 acct_field "$job" exit_status
    prints 0 acct_field "$job" failed
    has "$(qacct -j 1)" nobody
    drover stop
}

@test "under systemd too, in a virtual machine" {
    apt_get install qemu-system-x86 systemd xz-utils jq "$(deb drover-web)"
    cd "$SOURCE"
    # The inner bats must not find the variables and the PATH of this one.
    env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
        tests/with-cgroup2 tests/vm/with-systemd env DEBS="$DEBS" bats --tap tests/vm/packages.bats
}
