#!/usr/bin/env bats
# A bioinformatics group aligns its samples in one array, and some of them need more memory.
# shellcheck disable=SC2016
load ../system/cluster
load ../system/cgroups

SAMPLES=${FULL_STORIES:+50000}
SAMPLES=${SAMPLES:-120}
LARGE_SAMPLES=$(seq 7 100 "$SAMPLES")
ARRAY_SECONDS=${FILE_SECONDS:-600}

setup() {
    conformance_setup
    make_cluster "$WORK/cluster" 8
    cp "$BATS_TEST_DIRNAME"/genomes/* .
    needs_cgroups 'memory limits'
    [ "$(wc -l </proc/swaps)" = 1 ] || skip "a job would swap at its limit, and not be killed"
}

submit_and_wait() { timeout "$ARRAY_SECONDS" qsub -sync y "$@"; }
workflow() {
    # With CI set, Snakemake looks for ended jobs every second, and not every ten.
    CI=true HOME=$WORK timeout "$ARRAY_SECONDS" snakemake --config samples="$SAMPLES" --jobs 4 "$@" \
        --cluster-sync 'qsub -sync y -V -cwd -N {rule} -l m_mem_free={resources.mem_mb}M'
}
tasks_of() { qacct -j "$1" | field taskid | sort -n; }
newest() { drover why --json "$1" | jq .job; } # newest NAME

@test "the tasks that ran out of memory are found, and run again with one command" {
    run -1 submit_and_wait -t 1-"$SAMPLES" align.sh
    has "$output" '.7 exited because of signal SIGKILL: killed for exceeding its m_mem_free limit of 64.000M'
    why_tells_the_cause_and_the_remedy
    local count
    count=$(submit -depend 'done(align)' -o total -b y 'wc -l <aligned')

    run -0 submit_and_wait -t 1-"$SAMPLES" -failed align -l m_mem_free=128M align.sh
    has "${lines[1]}" "only the $(wc -l <<<"$LARGE_SAMPLES") tasks that failed"
    only_the_large_samples_ran_again

    qalter -depend "done($(newest align))" "$count"
    finished "$count"
    file_is total "$SAMPLES"
}

@test "the same goes for a step of a Snakemake workflow" {
    [ -n "${FULL_STORIES:-}" ] || skip "FULL_STORIES is not set"
    command -v snakemake >/dev/null || skip "Snakemake is not installed"
    AGAIN='' run -1 workflow
    has "$output" 'Error in rule align'
    why_tells_the_cause_and_the_remedy

    AGAIN='-failed align -l m_mem_free=128M' run -0 workflow --retries 1
    only_the_large_samples_ran_again
    file_is total "$SAMPLES"

    # The last rule ran out of memory too, and Snakemake tried it again with more.
    prints '37 0' eval 'qacct -j total | field failed | cut -d " " -f 1 | xargs'
}

why_tells_the_cause_and_the_remedy() {
    local job large
    job=$(newest align)
    large=$(wc -l <<<"$LARGE_SAMPLES")
    drover why align | tail -n 4 >verdict
    file_is verdict \
        "$((SAMPLES - large)) of the tasks of job $job (align) ended with status 0." \
        "$large of the tasks of job $job (align) failed:" \
        "  $large, such as $job.7: killed for exceeding its m_mem_free limit of 64.000M" \
        "To run only those again, add -failed $job to the same qsub command."
}

only_the_large_samples_ran_again() {
    prints "$LARGE_SAMPLES" tasks_of "$(newest align)"
    sort -n aligned | cmp - <(seq "$SAMPLES")
}
