#!/usr/bin/env bats
# The seeded fault test of docs/reliability.md, which names its variables.
load chaos

survives_random_faults() {
    local seed=${FAULT_SEED:-$RANDOM}
    echo "FAULT_SEED=$seed"
    drive random_faults.py "$seed" "${FAULT_CROWD:-1000}" ${FAULT_COUNT:+"$FAULT_COUNT"}
}

@test "a farm on SQLite keeps the rules through faults of every kind" {
    build_farm_on_sqlite
    survives_random_faults
}

@test "a farm on PostgreSQL, with a master that stands by, keeps them too" {
    build_farm_on_postgres
    survives_random_faults
}

@test "the checker catches a planted fault of each rule" {
    build_farm_on_sqlite
    run -1 drive planted_faults.py
    matches "$output" 'ends once: forgotten was acknowledged as job 1, and the history has \[\]'
    matches "$output" 'no overlap: 1.1 on node[12] at [0-9.]+ began while 1.1 on node3'
    matches "$output" 'no oversubscription: 5 slots of 4 in use on node1 when 2\.'
    matches "$output" 'no oversubscription: 5 slots of 4 in use on node1 after event'
    matches "$output" 'true accounting: task \(3, 1\) ran as'
    lacks "$output" 'the test itself failed'
}
