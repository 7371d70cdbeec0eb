#!/usr/bin/env bats
# What tests/system/commands.bats expects of Drover is what the real Grid Engine does.

@test "Grid Engine prints the recorded transcript" {
    qconf -mattr queue slots 8 all.q
    diff -u "$BATS_TEST_DIRNAME/commands.expected" <("$BATS_TEST_DIRNAME/commands" 2>&1)
}
