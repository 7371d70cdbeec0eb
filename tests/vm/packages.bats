# The packages in $DEBS, which are installed, under a real systemd. `tests/run install` runs this file.
# shellcheck disable=SC2016
load ../system/cluster
load ../system/cgroups

DAEMONS=(droverd drover-execd drover-web)

setup() {
    conformance_setup
    rm -rf /var/lib/drover
    drover init --slots 2
    systemctl start "${DAEMONS[@]}"
    eventually prints cgroup status_of executor
}

teardown() { [ -n "${BATS_TEST_COMPLETED:-}" ] || tail -n 40 /run/units.log >&2; }

main_pids() { systemctl show --value -p MainPID "$@" | xargs -n 1 | sort; }
install_packages() { dpkg --install "$DEBS"/drover{,-web}_*.deb; }

@test "an upgrade restarts the daemons and a removal stops them, while a job runs on" {
    start_job -r n
    before=$(main_pids "${DAEMONS[@]}")
    install_packages
    systemctl is-active "${DAEMONS[@]}"
    same "$(comm -12 <(echo "$before") <(main_pids "${DAEMONS[@]}"))" ''
    eventually drover doctor --strict versions daemons cgroups

    dpkg --remove drover-web drover
    same "$(main_pids "${DAEMONS[@]}" | xargs)" '0 0 0'
    run ! is_dead "$CHILD"

    install_packages
    systemctl start droverd drover-execd
    release "$JOB"
    finished "$JOB"
    same "$(result "$JOB" '"\(.failed) \(.exit_status)"')" '0 0'
}
