#include "params.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ", \t\r\n\\"

static bool is_one_of(const char *word, const char *const *words)
{
    for (; *words; words++)
        if (strcasecmp(word, *words) == 0)
            return true;
    return false;
}

static int read_truth(const char *value, bool *truth)
{
    static const char *const yes[] = { "true", "yes", "y", "1", NULL };
    static const char *const no[] = { "false", "no", "n", "0", NULL };
    *truth = is_one_of(value, yes);
    return *truth || is_one_of(value, no) ? 0 : -1;
}

/* Returns whether the item is honoured. Both files are written at once, within any flush time. */
static bool read_item(struct params *params, const char *name, const char *value)
{
    static const char *const always_met[] = { "flush_time", "accounting_flush_time", "NONE", NULL };
    bool truth;
    if (strcasecmp(name, "reporting") == 0)
        return read_truth(value, &params->reporting) == 0;
    if (strcasecmp(name, "joblog") == 0)
        return read_truth(value, &params->joblog) == 0;
    if (strcasecmp(name, "accounting") == 0)
        return read_truth(value, &truth) == 0 && truth;
    if (strcasecmp(name, "log_consumables") == 0)
        return read_truth(value, &truth) == 0 && !truth;
    if (strcasecmp(name, "sharelog") == 0)
        return value[strspn(value, "0:")] == '\0';
    return is_one_of(name, always_met);
}

struct params params_read(const struct drover_services *core, const char *text)
{
    struct params params = { 0 };
    char *copy = strdup(text);
    for (char *rest = copy, *item; (item = strsep(&rest, SEPARATORS));) {
        const char *name = strsep(&item, "=");
        const char *value = item ? item : "";
        if (*name && !read_item(&params, name, value))
            core->log(DROVER_LOG_WARNING,
                      "reporting_params: %s=%s has no effect; only reporting and joblog can be "
                      "set, to true or false",
                      name, value);
    }
    free(copy);
    return params;
}
