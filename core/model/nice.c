#include "model/nice.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Linux gives a thread this much more time than one whose nice value is higher by 1. */
#define WEIGHT_PER_STEP 1.25

enum {
    LOWEST_NICE = -20,
    HIGHEST_NICE = 20 /* as for a queue's priority; Linux takes it as 19 */
};

static bool read_nice(const char **text, int *nice)
{
    char *end;
    long number = strtol(*text, &end, 10);
    if (end == *text || number < LOWEST_NICE || number > HIGHEST_NICE)
        return false;
    *text = end;
    *nice = (int)number;
    return true;
}

static bool read_range(const char *text, struct nice_range *range)
{
    if (!read_nice(&text, &range->low))
        return false;
    bool has_dash = text[0] == '-' || strncmp(text, " - ", strlen(" - ")) == 0;
    text = has_dash ? strchr(text, '-') + 1 : text + strspn(text, " :,.");
    return read_nice(&text, &range->high) && !*text && range->low <= range->high;
}

int check_nice_range(const char *value, struct drover_error *err)
{
    struct nice_range range;
    if (read_range(value, &range))
        return 0;
    return INVALID(err,
                   "\"%s\" is not LOW:HIGH, two rising nice values from %d to %d, such as 0:19",
                   value, LOWEST_NICE, HIGHEST_NICE);
}

struct nice_range nice_range_of(const char *value)
{
    struct nice_range range = { 0 };
    read_range(value, &range);
    return range;
}

int nice_for_tickets(struct nice_range range, double tickets, double most)
{
    if (tickets <= 0)
        return range.high;
    double steps = round(log(most / tickets) / log(WEIGHT_PER_STEP));
    return range.low + (int)MIN(MAX(steps, 0), range.high - range.low);
}
