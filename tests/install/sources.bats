#!/usr/bin/env bats
# Building from a clone and from a tarball, on a Debian that has no compiler yet.
load root

TARBALLS=/var/tmp/tarballs

# Four builds take long enough without the optimiser, which the packages' build has.
export CFLAGS=-O0 CONFIG_SHELL=/bin/dash PATH=/usr/lib/ccache:$PATH

setup_file() { apt_get install ccache git; }

# installs_and_runs DIRECTORY PREFIX: builds there, installs, removes the source, and uses the rest
installs_and_runs() {
    (cd "$1" && ./configure --quiet --prefix="$2" && make -j "$(nproc)" && make install) >log 2>&1 ||
        fail "$(tail -n 40 log)"
    rm -rf "$1"
    PATH=$2/bin:$PATH
    export DROVER_ROOT=$WORK/cluster
    chmod +t "$WORK"
    drover init
    drover start
    runs_jobs
    drover doctor
    drover stop
    grep -x "ExecStart=$2/sbin/droverd" "$2/lib/systemd/system/droverd.service"
    test -s "$2/share/man/man1/qsub.1"
}

@test "quickstart installs what it needs, and shows its demonstration" {
    run "$SOURCE/quickstart"
    ((status == 0)) || fail "$output"
    has "$output" "qacct -o"
}

@test "make distcheck passes, and its tarball has every file of the repository and little else" {
    apt_get install libcmocka-dev
    mkdir -p "$TARBALLS"
    cd "$TARBALLS"
    { "$SOURCE/configure" --quiet && make -j "$(nproc)" distcheck; } >log 2>&1 || fail "$(tail -n 60 log)"
    tar -tf drover-*.tar.gz | cut -d / -f 2- | grep -v '/$' | sort >packed
    git -C "$SOURCE" ls-files | sort >tracked
    same "$(comm -13 packed tracked)" ''
    same "$(comm -23 packed tracked | grep -v '^build-aux/\|^m4/' | xargs)" 'Makefile.in aclocal.m4 configure'
}

@test "installed from the tarball, with the source gone, it runs jobs" {
    tar -xf "$TARBALLS"/drover-*.tar.gz
    installs_and_runs drover-*/ /opt/drover
}

@test "installed from a clone, with the source gone, it runs jobs" {
    git clone --quiet file:///srv/drover.git clone
    clone/autogen.sh
    installs_and_runs clone /usr/local
}
