# Running commands and daemons with little memory.
# shellcheck shell=bash

is_sanitized() { grep -qa __asan_init "$(type -P drover)"; }

# ASan maps terabytes, so there the cap is on resident memory, with room for its bookkeeping.
with_memory_cap() { # with_memory_cap MIB COMMAND...
    if is_sanitized; then
        ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=16:hard_rss_limit_mb=$((2 * $1)) \
            timeout -k 2 90 "${@:2}"
    else
        timeout -k 2 90 prlimit --data=$(($1 << 20)) "${@:2}"
    fi
}
