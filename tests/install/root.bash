# What the tests of installing share. They change the system at will, so they run only in a root that
# tests/with-debian has made. The cases of a file build on each other.
# shellcheck shell=bash disable=SC2016,SC2034
load ../conformance/helpers

SOURCE=$(realpath "$BATS_TEST_DIRNAME/../..")
export DEBIAN_FRONTEND=noninteractive

[ -n "${DROVER_TEST_ROOT:-}" ] || { echo "run these with: tests/run install" >&2 && exit 1; }

teardown() {
    cd /
    rm -rf "$WORK"
}

apt_get() { apt-get -y -qq --no-install-recommends "$@" </dev/null; }

runs_jobs() { # root's cluster runs an array of an ordinary user's
    as nobody qsub -cwd -sync y -t 1-2 -o 'out.$TASK_ID' -j y -b y id -un &&
        file_is out.1 nobody &&
        file_is out.2 nobody
}
