#!/usr/bin/env bats
# The promise to plugins and clients that are already built.
load ../conformance/helpers
load sdk

ABI=$BATS_TEST_DIRNAME/../abi

setup() { cd "$BATS_TEST_TMPDIR" || return; }
teardown() { :; }

@test "the installed examples, built against the version 1 headers, load and work" {
    cp -r "$EXAMPLES" examples
    CPPFLAGS="-I$ABI/v1 -MD" timeout 300 make -C examples check >said 2>&1 || fail "$(cat said)"
    same "$(grep -c '^passed$' said)" "${#KINDS[@]}"
    same "$(grep -l "$ABI/v1/drover/" examples/*/*.d | wc -l)" "${#KINDS[@]}"
    lacks "$(cat examples/*/*.d)" "$PREFIX/include"
    (($(cat examples/policy/*.c | wc -l) < 80))
}

@test "the headers have only grown since version 1" {
    "$ABI/compare-headers" "$ABI/v1/drover" "$PREFIX/include/drover"
}

@test "a change that would break built plugins is noticed" {
    cp -r "$ABI/v1/drover" changed
    sed -i -e 's/^    int64_t ready_jobs;/int extra; &/' -e 's/^    double second;/& double third;/' \
        -e 's/DROVER_BUSY = 1/DROVER_BUSY = 3/' -e 's/DROVER_ERROR_MAX 1024/DROVER_ERROR_MAX 2048/' \
        -e 's/^double drover_record_real/float drover_record_real/' changed/*.h
    run -1 "$ABI/compare-headers" "$ABI/v1/drover" changed
    for breach in 'struct drover_account has moved' 'struct drover_rank has grown' 'DROVER_BUSY = 1' \
        'DROVER_ERROR_MAX 1024' drover_record_real; do
        has "$output" "$breach"
    done
}

@test "libdrover has a soname, and each function has a version" {
    library=$PREFIX/lib/libdrover.so
    has "$(readelf -d "$library")" 'soname: [libdrover.so.1]'
    exported=$(nm -D --defined-only "$library" | awk '$2 != "A" { print $3 }')
    same "$(grep -v '@@DROVER_1' <<<"$exported" || true)" ''
    same "$(sed -n 's/@@DROVER_1$//p' <<<"$exported" | sort)" \
        "$(grep -v '^typedef' "$ABI/v1/drover/client.h" | grep -oP '\bdrover_\w+(?=\()' | sort -u)"
}
