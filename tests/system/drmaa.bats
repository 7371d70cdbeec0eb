#!/usr/bin/env bats
# libdrmaa, as it is installed. The checks are in the scenarios of the client in drmaa/.
# shellcheck disable=SC2016
load cluster
load sdk

LIBRARY=$PREFIX/lib/libdrmaa.so.1.0
CLIENT=$BATS_FILE_TMPDIR/client

build() { # build OUTPUT SOURCE...
    # shellcheck disable=SC2086 # the flags are a list
    cc $CFLAGS -D_GNU_SOURCE -I "$PREFIX/include" -o "$@"
}

setup_file() {
    build "$CLIENT" "$BATS_TEST_DIRNAME"/drmaa/*.c -L "$PREFIX/lib" -Wl,-rpath,"$PREFIX/lib" -ldrmaa
}

passes() { # passes SCENARIO...
    mkdir home
    HOME=$WORK/home timeout 200 "$CLIENT" "$@" >passed 3>&-
    file_is passed "$@"
}

@test "templates, options, results and control" {
    passes templates options results control
}

@test "threads share a session, which outlives the master and its own process" {
    passes threads restarts
}

@test "the library has Grid Engine's soname, exports its header, and is found by dlopen" {
    has "$(objdump -p "$LIBRARY" | squeeze)" 'SONAME libdrmaa.so.1.0'
    exported=$(nm -D --defined-only "$LIBRARY" | awk '{ print $3 }' | sort)
    same "$exported" "$(grep -oP '\bdrmaa_\w+(?=\()' "$PREFIX/include/drmaa.h" | sort -u)"
    same "$(wc -l <<<"$exported")" 36
    cc -std=c89 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c "$PREFIX/include/drmaa.h"

    build loader "$BATS_TEST_DIRNAME/drmaa_loader.c"
    matches "$(sh -c '. "$SGE_ROOT/default/common/settings.sh" && ./loader')" '^session=[0-9]+\.[0-9]+$'
    matches "$(DRMAA_LIBRARY_PATH=/other timeout 60 drover run -- ./loader)" '^session='
    DROVER_ROOT=$WORK/absent DRMAA_LIBRARY_PATH=$LIBRARY refused 'no cluster' ./loader
}
