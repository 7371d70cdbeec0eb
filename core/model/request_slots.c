/* How many slots a request asks for: a range, which may have gaps. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "model/request.h"

struct slot_range {
    int64_t min; /* first, for sorting */
    int64_t max;
};

struct slot_ranges {
    ARRAY_MEMBERS(struct slot_range);
};

static bool slots_are_valid(int64_t min, int64_t max)
{
    return min >= 1 && min <= max && max <= SLOTS_MAX;
}

static bool parse_range(const char *text, struct slot_range *range)
{
    const char *dash = strchr(text, '-');
    char *low = xmemdup(text, strcspn(text, "-"));
    const char *high = dash ? dash + 1 : text;
    struct drover_error ignored;
    *range = (struct slot_range){ 1, SLOTS_MAX };
    bool valid = (*low || *high) &&
                 (!*low || parse_integer(low, 1, SLOTS_MAX, &range->min, &ignored) == 0) &&
                 (!*high || parse_integer(high, 1, SLOTS_MAX, &range->max, &ignored) == 0);
    free(low);
    return valid && slots_are_valid(range->min, range->max);
}

static void take_ranges(struct request *request, struct slot_ranges *ranges)
{
    ARRAY_SORT(ranges, compare_integers);
    ARRAY_CLEAR(&request->slot_gaps);
    request->min_slots = ranges->items->min;
    request->max_slots = ranges->items->max;
    ARRAY_EACH(range, ranges) {
        if (range->min > request->max_slots + 1) {
            *ARRAY_PUSH(&request->slot_gaps) = request->max_slots + 1;
            *ARRAY_PUSH(&request->slot_gaps) = range->min - 1;
        }
        request->max_slots = MAX(request->max_slots, range->max);
    }
}

static void add_range(struct buffer *text, int64_t min, int64_t max)
{
    buffer_printf(text, "%s%" PRId64, text->size ? "," : "", min);
    if (max > min)
        buffer_printf(text, "-%" PRId64, max);
}

/* The caller frees it. */
static char *format_ranges(const struct request *request)
{
    struct buffer text = { 0 };
    int64_t min = request->min_slots;
    for (size_t i = 0; i + 1 < request->slot_gaps.count; i += 2) {
        add_range(&text, min, request->slot_gaps.items[i] - 1);
        min = request->slot_gaps.items[i + 1] + 1;
    }
    add_range(&text, min, request->max_slots);
    return buffer_take_text(&text);
}

/* This also bounds how often the scheduler tries again with fewer slots. */
static int check_length(const struct request *request, struct drover_error *err)
{
    char *text = format_ranges(request);
    size_t length = strlen(text);
    free(text);
    if (length >= sizeof(struct label))
        return INVALID(err, "a list of slot counts may have %zu characters; use ranges",
                       sizeof(struct label) - 1);
    return 0;
}

int request_parse_slots(struct request *request, const char *text, struct drover_error *err)
{
    struct texts items = { 0 };
    struct slot_ranges ranges = { 0 };
    texts_split(&items, text, ",");
    bool valid = true;
    ARRAY_EACH(item, &items)
        valid = parse_range(*item, ARRAY_PUSH(&ranges)) && valid;
    valid = valid && ranges.count > 0;
    if (valid)
        take_ranges(request, &ranges);
    ARRAY_CLEAR(&ranges);
    texts_clear(&items);
    if (!valid)
        return INVALID(err, "\"%s\" is not a number of slots; write one such as 4, 2-8 or 2,4,8",
                       text);
    return check_length(request, err);
}

struct label request_format_slots(const struct request *request)
{
    char *text = format_ranges(request);
    struct label label = label_format("%s", text);
    free(text);
    return label;
}

int64_t request_round_slots(const struct request *request, int64_t slots)
{
    const struct integers *gaps = &request->slot_gaps;
    for (size_t i = 0; i + 1 < gaps->count; i += 2)
        if (slots >= gaps->items[i] && slots <= gaps->items[i + 1])
            return gaps->items[i] - 1;
    return slots;
}

/* Only the gaps that are in order, and lie inside the bounds, stay. */
static void trim_gaps(struct request *request)
{
    struct integers kept = { 0 };
    int64_t allowed = request->min_slots;
    for (size_t i = 0; i + 1 < request->slot_gaps.count; i += 2) {
        int64_t first = request->slot_gaps.items[i];
        int64_t last = request->slot_gaps.items[i + 1];
        if (first <= allowed || last < first || last >= request->max_slots)
            continue;
        *ARRAY_PUSH(&kept) = first;
        *ARRAY_PUSH(&kept) = last;
        allowed = last + 1;
    }
    ARRAY_CLEAR(&request->slot_gaps);
    request->slot_gaps = kept;
}

int request_normalise_slots(struct request *request, struct drover_error *err)
{
    if (!request->pe)
        request->min_slots = request->max_slots = 0;
    else if (!slots_are_valid(request->min_slots, request->max_slots))
        return INVALID(err, "the number of slots is out of range");
    trim_gaps(request);
    return request->slot_gaps.count ? check_length(request, err) : 0;
}

int64_t request_slots(const struct request *request)
{
    return request->pe ? request->min_slots : 1;
}
