#include "model/run.h"
#include "base/map.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

static const char *const outcome_names[] = { "ended",     "cannot_start", "host_fault",
                                             "lost",      "queue_fault",  "pre_failed",
                                             "sent_back", "rejected",     NULL };

#define RECORD struct grant
SCHEMA(grant, REQUIRED(1, queue), REQUIRED(2, host), FIELD(3, slots));
#undef RECORD

#define RECORD struct allocation
SCHEMA(allocation, FIELD(1, pe), LIST(2, grants, grant_schema), LIST(3, requests, setting_schema),
       FIELD(4, duration), FIELD(5, user), FIELD(6, group), FIELD(7, project),
       FIELD(8, reservation), LIST(50, assignments, assignment_schema), INTERNAL(110, ticket),
       FIELD(111, licenses));
#undef RECORD

#define RECORD struct run_record
SCHEMA(run_record, FIELD(1, id), FIELD(2, job), FIELD(3, task), FIELD(4, flags),
       MOMENT(5, start_time), NESTED(6, allocation, allocation_schema), FIELD(7, boot_id),
       FIELD(8, ticket), FIELD(9, kill_reason), FIELD(10, further_boot_ids), FIELD(11, lease),
       FIELD(12, is_fenced), FIELD(130, file_settings));
#undef RECORD

#define RECORD struct usage
SCHEMA(usage, FIELD(1, user_seconds), FIELD(2, system_seconds), FIELD(3, memory_gb_seconds),
       FIELD(4, virtual_bytes), FIELD(5, max_virtual_bytes), FIELD(6, max_resident_bytes),
       FIELD(7, minor_faults), FIELD(8, major_faults), FIELD(9, blocks_in), FIELD(10, blocks_out),
       FIELD(11, voluntary_switches), FIELD(12, involuntary_switches));
#undef RECORD

#define RECORD struct step_result
SCHEMA(step_result, MOMENT(1, start_time), MOMENT(2, end_time), FIELD(3, exit_status),
       FIELD(4, signal), FIELD(5, failed), FIELD(6, reason), NESTED(7, usage, usage_schema),
       FIELD(8, post_status), INTERNAL(9, host), INTERNAL(80, dumped_core));
#undef RECORD

#define RECORD struct run_result
SCHEMA(run_result, FIELD(1, run), CHOICE(2, outcome, outcome_names),
       NESTED(3, main, step_result_schema), LIST(4, steps, step_result_schema),
       FIELD(5, queue_error), FIELD(6, disable_reason), FIELD(60, is_checkpointed),
       FIELD(61, is_cleaned));
#undef RECORD

int64_t allocation_slots(const struct allocation *allocation)
{
    int64_t slots = 0;
    ARRAY_EACH(grant, &allocation->grants)
        slots += grant->slots;
    return slots;
}

int64_t allocation_slots_on(const struct allocation *allocation, const char *host)
{
    int64_t slots = 0;
    ARRAY_EACH(grant, &allocation->grants)
        if (strcmp(grant->host, host) == 0)
            slots += grant->slots;
    return slots;
}

struct integers allocation_first_grants(const struct allocation *allocation)
{
    struct integers firsts = { 0 };
    struct map seen = { 0 };
    ARRAY_EACH(grant, &allocation->grants) {
        if (map_get_text(&seen, grant->host))
            continue;
        *ARRAY_PUSH(&firsts) = grant - allocation->grants.items;
        if (allocation->grants.count > 1)
            map_put_text(&seen, grant->host, grant);
    }
    map_clear(&seen);
    return firsts;
}

void usage_add(struct usage *total, const struct usage *more)
{
    total->user_seconds += more->user_seconds;
    total->system_seconds += more->system_seconds;
    total->memory_gb_seconds += more->memory_gb_seconds;
    total->virtual_bytes += more->virtual_bytes;
    total->max_virtual_bytes += more->max_virtual_bytes;
    total->max_resident_bytes += more->max_resident_bytes;
    total->minor_faults += more->minor_faults;
    total->major_faults += more->major_faults;
    total->blocks_in += more->blocks_in;
    total->blocks_out += more->blocks_out;
    total->voluntary_switches += more->voluntary_switches;
    total->involuntary_switches += more->involuntary_switches;
}

double usage_cpu_seconds(const struct usage *usage)
{
    return usage->user_seconds + usage->system_seconds;
}

double usage_io_bytes(const struct usage *usage)
{
    return ((double)usage->blocks_in + (double)usage->blocks_out) * BLOCK_BYTES;
}

struct run_result run_result_failed(int64_t run, enum run_outcome outcome, const char *reason)
{
    return (struct run_result){
        .run = run,
        .outcome = outcome,
        .main = { .exit_status = EXIT_FAILURE,
                  .failed = outcome == RUN_LOST ? FAILURE_LOST : FAILURE_BEFORE_JOB,
                  .reason = xstrdup(reason) },
    };
}

struct label signal_name(int64_t number)
{
    const char *name = number > 0 && number < NSIG ? sigabbrev_np((int)number) : NULL;
    return name ? label_format("SIG%s", name) : label_format("signal %" PRId64, number);
}
