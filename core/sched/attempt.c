#include "sched/attempt.h"

struct portion attempt_least_portion(const struct attempt *attempt)
{
    enum allocation_rule rule = attempt_rule(attempt);
    struct portion portion = { 1, rule == RULE_ONE_HOST, true, true };
    if (rule == RULE_ONE_HOST)
        portion.slots = request_slots(&attempt->match->need->request);
    else if (rule == RULE_FIXED)
        portion.slots = attempt->spread.slots_per_host;
    return portion;
}

struct stay attempt_stay(const struct attempt *attempt, const struct instance *instance,
                         const struct portion *portion)
{
    struct stay stay = { .host = instance->host,
                         .is_first = portion->first_of_job,
                         .stretch = attempt_stretch(attempt, instance) };
    for (size_t i = 0; !portion->first_on_host && i < attempt->candidates.count; i++) {
        const struct candidate *other = &attempt->candidates.items[i];
        if (other->instance->host == instance->host) {
            stay.slots += other->taken;
            stay.is_first = stay.is_first || i == 0;
        }
    }
    return stay;
}
