#!/usr/bin/env bats
# What ties an installation into a system: completion, log rotation, units, and configure's advice.
# shellcheck disable=SC2016,SC2154
load cluster
load sdk

SOURCE=$(realpath "$BATS_TEST_DIRNAME/../..")

setup() { conformance_setup; }

teardown() {
    cd /
    [ ! -d "$WORK/cluster" ] || remove_cluster
    rm -rf "$WORK"
}

# completed WORD...: what bash offers for the last, by the function that it would use
completed() {
    bash -c '. "$0/share/bash-completion/completions/$1" && COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) &&
        $(complete -p "$1" | awk "{ print \$(NF - 1) }") && echo "${COMPREPLY[*]}"' "$PREFIX" "$@"
}

@test "bash completes subcommands, and each command's options" {
    prints doctor completed drover doc
    prints 'check' completed drover config ch
    prints 'dead drain' completed drover host d
    prints 'list check new' completed drover plugins ''
    prints 'master execd' completed drover start ''
    prints '--roles --expires --master --help' completed drover host add node2 --
    prints '--qconf' completed drover import config --q
    prints '-hold_jid -hold_jid_ad' completed qsub -cwd -hold
    prints '-noheader' completed bjobs -no
    prints '' completed qsub ''
    prints '' completed drover config apply ''
    prints '' completed drover start master ''
}

@test "every command has a completion, which offers all that its help lists, and runs nothing typed" {
    for command in "$PREFIX"/bin/*; do
        name=${command##*/}
        listed=$("$command" --help | awk '/^  -/ { print $1 } END { print "--help" }' | sort -u)
        same "$(completed "$name" - | tr " " "\n" | sort -u)" "$listed"
        has "$(head -n 1 "$PREFIX/share/zsh/site-functions/_drover") " " $name "
    done
    has "$(completed drover run touch ran --)" --slots
    has "$(completed drover '$(touch ran)' --)" --version
    [ ! -e ran ]
}

@test "zsh completes them too" {
    cat >typist.zsh <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD; bindkey -e"
zpty -w shell $'drover conf\t roll\t --he\t >shown; echo FIN""ISHED'
zpty -r shell said '*FINISHED*'
END
    timeout 60 zsh -f typist.zsh "$PREFIX/share/zsh/site-functions"
    has "$(cat shown)" 'usage: drover config rollback'
}

@test "logrotate keeps what the daemons have logged, and they go on in the same files" {
    make_cluster "$WORK/cluster"
    sed "s|/var/lib/drover|$DROVER_ROOT|; s|/var/log|$DROVER_ROOT|" "$PREFIX/share/drover/system/logrotate.conf" >rotate.conf
    chmod 644 rotate.conf
    PATH=$PATH:/usr/sbin logrotate --force --state state rotate.conf
    drover stop
    for log in "$DROVER_ROOT"/log/{droverd,drover-execd}.log; do
        has "$(zcat "$log.1.gz")" "serves $DROVER_ROOT"
        lacks "$(cat "$log")" "serves $DROVER_ROOT"
        has "$(cat "$log")" 'stopping on signal'
        # A writer that did not append would leave a hole.
        same "$(tr -cd '\0' <"$log" | wc -c)" 0
    done
}

@test "the installed units name programs that are installed" {
    for unit in droverd drover-execd drover-web; do
        program=$(sed -n 's/^ExecStart=\([^ ]*\).*/\1/p' "$PREFIX/lib/systemd/system/$unit.service")
        matches "$program" '^/.*/s?bin/drover'
        [ -x "$PREFIX/$(grep -oE 's?bin/[^/]+$' <<<"$program")" ]
    done
}

@test "configure names all that is missing at once, with the packages that install-packages has" {
    mkdir source nothing
    cp -R "$SOURCE"/{configure,build-aux} source
    mkdir -p source/core/master
    : >source/core/master/master.c
    cd source
    PKG_CONFIG=pkg-config PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$WORK/nothing CFLAGS=-O0 CONFIG_SHELL=/bin/sh \
        run -1 sh configure --quiet --disable-dependency-tracking ac_cv_lib_ltdl_lt_dlopen=no
    has "$output" 'libuv >= 1.40: libuv1-dev'
    has "$output" 'no master can stand by; on Debian, install libpq-dev'
    has "${lines[-1]}" 'apt-get install libuv1-dev libsqlite3-dev '
    named=$(grep -oE '\blib[-.a-z0-9]+-dev\b' <<<"$output" | grep -vx libcmocka-dev | sort -u)
    for list in packaging/install-packages packaging/debian/control; do
        needed=$(sed -n '/^BUILD=/,/"$/p; /^Build-Depends/,/^Standards/p' "$SOURCE/$list")
        same "$(grep -oE '\blib[-.a-z0-9]+-dev\b' <<<"$needed" | grep -vx libc6-dev | sort -u)" "$named"
    done
}
