#!/usr/bin/env bats
# The README and the guides, followed as a reader would, in a new cluster of four slots.
# shellcheck disable=SC2016
load cluster
load sdk

# A reader sets only PKG_CONFIG_PATH.
unset PKG_CONFIG

TOP=$BATS_TEST_DIRNAME/../..

follow() { # follow PAGE: in a directory that is fit for hooks
    chmod 755 "$WORK"
    mkdir -m 755 "$WORK/reader"
    (cd "$WORK/reader" && umask 022 && timeout 300 "$TOP/tests/manual/follow" "$1" 3>&-)
}

@test "the README's example does as it says" {
    follow "$TOP/README.md"
}

@test "the guide for users does as it says" {
    follow "$TOP/docs/guides/users.md"
}

@test "the guide for administrators does as it says" {
    drover stop
    export DROVER_ROOT=$WORK/reader/cluster
    follow "$TOP/docs/guides/administrators.md"
}

@test "the guide for Lua authors does as it says" {
    follow "$TOP/docs/guides/lua.md"
}

@test "the guide for plugin authors does as it says" {
    follow "$TOP/docs/guides/plugins.md"
}

@test "a page is found out if its output is untrue, or a command fails in silence" {
    printf '%s\n' '```console' '$ echo one; echo two' one '$ false' '$ echo three' 't...e' '```' >page.md
    run -1 follow "$WORK/page.md"
    [[ $output == *'1 of 3 commands did as'* ]]
}
