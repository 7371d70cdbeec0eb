#include "libdrover/slots.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "model/pattern.h"

static bool is_named(const struct texts *queues, const char *name)
{
    bool found = queues->count == 0;
    ARRAY_EACH(queue, queues) {
        char *pattern = xmemdup(*queue, strcspn(*queue, "@"));
        found = found || pattern_matches(pattern, name, MATCH_CASE);
        free(pattern);
    }
    return found;
}

/* On any of its hosts. */
static void add_offered(const struct config_object *queue, struct texts *offered)
{
    ARRAY_EACH(setting, &queue->attributes)
        if (text_equal(setting->name, "pe_list") || text_starts_with(setting->name, "pe_list@"))
            value_items(setting->value, offered);
}

static const char *pick(const struct texts *offered, bool on_one_host)
{
    const char *const usual[] = { on_one_host ? "smp" : "mpi", on_one_host ? "mpi" : "smp" };
    for (size_t i = 0; i < LENGTH_OF(usual); i++)
        if (texts_contain(offered, usual[i]))
            return usual[i];
    return offered->count ? offered->items[0] : NULL;
}

char *slots_choose_pe(const struct config *config, const struct texts *queues, bool on_one_host,
                      struct drover_error *err)
{
    struct texts picks = { 0 };
    struct config_objects all = config_all(config, &queue_kind);
    ARRAY_EACH(queue, &all) {
        struct texts offered = { 0 };
        if (is_named(queues, queue->name))
            add_offered(queue, &offered);
        const char *name = pick(&offered, on_one_host);
        if (name && !texts_contain(&picks, name))
            texts_add(&picks, name);
        texts_clear(&offered);
    }
    char *pattern = picks.count ? texts_join(&picks, "|") : NULL;
    texts_clear(&picks);
    if (!pattern)
        error_set(err, DROVER_ERROR_INVALID,
                  "the queue takes no jobs of several slots; a manager can change that with qconf "
                  "-aattr queue pe_list smp QUEUE");
    return pattern;
}

struct label slots_format_memory(double bytes)
{
    double amount = ceil(bytes / KIB);
    const char *unit = "KMG";
    for (; unit[1] && amount > 0 && fmod(amount, KIB) == 0; unit++)
        amount /= KIB;
    return label_format("%.0f%c", amount, *unit);
}
