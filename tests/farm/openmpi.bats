#!/usr/bin/env bats
# Open MPI on one host, by the check that the peers pass too.

@test "mpirun takes its ranks from the allocation, and qdel leaves none of them" {
    ((EUID == 0)) || skip "needs root"
    CHECK_DEADLINE=300 "$BATS_TEST_DIRNAME/../peers/with-drover" "$BATS_TEST_DIRNAME/../clients/openmpi" 3>&-
}
