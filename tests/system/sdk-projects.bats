#!/usr/bin/env bats
# drover plugins new, and the projects that it writes.
load ../conformance/helpers
load sdk

setup() { cd "$BATS_TEST_TMPDIR" || return; }
teardown() { :; }

@test "a new project of each kind builds and passes its test" {
    for kind in "${KINDS[@]}"; do
        drover plugins new "$kind" "my_$kind" >said
        has "$(cat said)" "make -C my_$kind check"
        run timeout 150 make -C "my_$kind" check
        ((status == 0)) || fail "$output"
        has "$output" $'\npassed'
        [ "$kind" = client ] || has "$output" "$kind my_$kind, version 1.0, loads"
    done
    make -C my_policy install DESTDIR="$PWD/stage"
    cmp my_policy/my_policy.so "stage$PREFIX/lib/drover/my_policy.so"
}

@test "new refuses a bad kind or name, and overwrites nothing" {
    rejected 'there are policy, sensor' drover plugins new polcy mine
    rejected 'a kind and a name' drover plugins new policy
    for name in ../up 'a b' 9lives Mine '' "$(printf 'a%.0s' {1..41})"; do
        rejected 'small letters' drover plugins new policy "$name"
    done
    mkdir mine
    echo precious >mine/Makefile
    rejected 'exists already' drover plugins new Policy mine
    file_is mine/Makefile precious
    same "$(echo */ mine/*)" 'mine/ mine/Makefile'
}

@test "a project says what to do when pkg-config does not find Drover" {
    for kind in sensor client; do
        drover plugins new "$kind" "my_$kind"
        PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD rejected 'set PKG_CONFIG_PATH' make -C "my_$kind"
    done
}
