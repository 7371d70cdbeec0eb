#!/usr/bin/env bats
# libdrover and its headers, as they are installed.
load cluster

PREFIX=$(dirname "$(dirname "$(command -v drover)")")
LIBRARY=$PREFIX/lib/libdrover.so
STRICT=(-std=c11 -Wall -Wextra -Wpedantic -Werror)

build_client() {
    export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    read -ra flags < <(pkg-config --define-prefix --cflags --libs drover)
    if nm -D --undefined-only "$LIBRARY" | grep -q __asan_; then
        flags+=('-fsanitize=address,undefined')
    fi
    cc "${STRICT[@]}" -o client "$BATS_TEST_DIRNAME/library_client.c" "${flags[@]}"
}

@test "drover_submit goes before client verifiers" {
    build_client
    verifier no.sh "echo RESULT STATE REJECT not from \$(param CLIENT)"
    echo '-jsv no.sh' >.sge_request
    LD_LIBRARY_PATH=$PREFIX/lib refused 'not from drmaa' timeout 40 ./client
    no_jobs
}

@test "a C program submits, lists, controls, follows and reads history" {
    build_client
    LD_LIBRARY_PATH=$PREFIX/lib timeout 40 ./client >out
    file_is out 'invalid option' 'no such job' 'listed api 1-3 hqw' \
        'event '{submitted,deleted,released,started,ended,started,ended,finished} \
        'stopped after 1' 'task 3 exited 1' 'task 1 exited 7' 'task 2 exited 7'
}

@test "each installed header compiles on its own" {
    for header in "$PREFIX"/include/drover/*.h; do
        cc "${STRICT[@]}" -fsyntax-only -I "$PREFIX/include" -x c "$header"
    done
}

@test "the library exports the functions of its header, and nothing else" {
    exported=$(nm -D --defined-only "$LIBRARY" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }')
    declared=$(grep -v '^typedef' "$PREFIX/include/drover/client.h" | grep -oP '\bdrover_\w+(?=\()')
    has "$exported" drover_submit
    same "$(sort <<<"$exported")" "$(sort -u <<<"$declared")"
}
