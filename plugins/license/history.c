#include "history.h"

#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "fields.h"

static const char *const level_names[LEVEL_COUNT] = { "total", "used", "promised", "outside",
                                                      "waiting" };

static struct day *add_day(struct history *history, int64_t number, const char *feature,
                           const char *cluster, const char *project)
{
    struct day *day = zeroed(sizeof *day);
    *day = (struct day){ .number = number,
                         .feature = plain_copy(feature),
                         .cluster = plain_copy(cluster),
                         .project = plain_copy(project) };
    size_t index = history_first_since(history, number + 1);
    *APPEND(&history->days) = NULL;
    struct day **place = &history->days.items[index];
    memmove(place + 1, place, (history->days.count - 1 - index) * sizeof(struct day *));
    *place = day;
    return day;
}

static void free_day(struct day *day)
{
    free(day->feature);
    free(day->cluster);
    free(day->project);
    free(day);
}

size_t history_first_since(const struct history *history, int64_t number)
{
    size_t index = history->days.count;
    while (index > 0 && history->days.items[index - 1]->number >= number)
        index--;
    return index;
}

static struct day *find_day(struct history *history, int64_t number, const char *feature,
                            const char *cluster, const char *project)
{
    for (size_t i = history_first_since(history, number); i < history->days.count; i++) {
        struct day *day = history->days.items[i];
        if (day->number == number && strcasecmp(day->feature, feature) == 0 &&
            strcmp(day->cluster, cluster) == 0 && strcmp(day->project, project) == 0)
            return day;
    }
    return add_day(history, number, feature, cluster, project);
}

/* `account` is a project's, or NULL for the feature as a whole. */
static struct day *day_of(struct history *history, struct feature *feature, struct account *account,
                          int64_t now)
{
    struct day **known = account ? &account->day : &feature->day;
    if (!*known || (*known)->number != now / MS_IN_DAY)
        *known = find_day(history, now / MS_IN_DAY, feature->name,
                          account ? account->parent->name : "", account ? account->name : "");
    return *known;
}

/* The levels of the day of `history->time` count up to `now`, and are then cleared. */
static void add_up(struct history *history, int64_t now)
{
    int64_t span = history->time ? now - history->time : 0;
    for (size_t i = history_first_since(history, history->time / MS_IN_DAY);
         i < history->days.count; i++) {
        struct day *day = history->days.items[i];
        for (int level = 0; level < LEVEL_COUNT; level++) {
            day->areas[level] += day->levels[level] * span;
            day->is_unsaved = day->is_unsaved || (day->levels[level] && span);
            day->levels[level] = 0;
        }
    }
    history->time = now;
}

static void set_levels(struct day *day, const struct tally *tally, int64_t outside)
{
    day->levels[LEVEL_USED] = tally->used;
    day->levels[LEVEL_PROMISED] = tally->held - tally->used;
    day->levels[LEVEL_OUTSIDE] = outside;
    day->levels[LEVEL_WAITING] = tally->waiting;
    day->peak_taken = MAX(day->peak_taken, tally->held + outside);
    day->peak_waiting = MAX(day->peak_waiting, tally->waiting);
}

void history_follow(struct history *history, struct book *book, int64_t now)
{
    add_up(history, now);
    EACH(each, &book->features) {
        struct feature *feature = *each;
        if (feature->source == SOURCE_NONE) {
            feature->day = NULL;
            continue;
        }
        struct day *whole = day_of(history, feature, NULL, now);
        set_levels(whole, &feature->tally, feature->outside);
        whole->levels[LEVEL_TOTAL] = feature->total == UNCOUNTED ? 0 : feature->total;
        struct account *account;
        LIST_FOREACH(account, &feature->accounts, in_feature)
            if (account->parent)
                set_levels(day_of(history, feature, account, now), &account->tally, 0);
    }
}

static void count_on(struct day *day, enum happening what)
{
    day->denials += what == JOB_DENIED;
    day->starts += what == JOB_STARTED;
    day->has_event = true;
}

void history_count(struct history *history, const struct ticket *ticket, enum happening what,
                   int64_t now)
{
    EACH(term, &ticket->terms) {
        if (term->feature->source == SOURCE_NONE)
            continue;
        count_on(day_of(history, term->feature, NULL, now), what);
        count_on(day_of(history, term->feature, term->account, now), what);
    }
}

int64_t history_expire(struct history *history, int64_t now)
{
    struct day **days = history->days.items;
    if (history->days.count == 0 || days[0]->number > now / MS_IN_DAY - DAYS_KEPT)
        return -1;
    int64_t row = days[0]->row;
    free_day(days[0]);
    memmove(days, days + 1, --history->days.count * sizeof(struct day *));
    return row;
}

static json_t *describe(const struct day *day)
{
    json_t *object = insist(json_object());
    put_string(object, "feature", day->feature);
    put_string(object, "cluster", day->cluster);
    put_string(object, "project", day->project);
    put_number(object, "peak_taken", day->peak_taken);
    put_number(object, "peak_waiting", day->peak_waiting);
    put_number(object, "starts", day->starts);
    put_number(object, "denials", day->denials);
    return object;
}

json_t *day_encode(const struct day *day)
{
    json_t *object = describe(day);
    put_number(object, "day", day->number);
    for (int level = 0; level < LEVEL_COUNT; level++)
        put_number(object, level_names[level], day->areas[level]);
    return object;
}

void history_restore(struct history *history, const json_t *stored, int64_t row)
{
    struct day *day = add_day(history, number_at(stored, "day"), text_at(stored, "feature"),
                              text_at(stored, "cluster"), text_at(stored, "project"));
    for (int level = 0; level < LEVEL_COUNT; level++)
        day->areas[level] = number_at(stored, level_names[level]);
    day->peak_taken = number_at(stored, "peak_taken");
    day->peak_waiting = number_at(stored, "peak_waiting");
    day->starts = number_at(stored, "starts");
    day->denials = number_at(stored, "denials");
    day->row = row;
}

static int compare_holders(const struct day *a, const struct day *b)
{
    int order = strcasecmp(a->feature, b->feature);
    if (!order)
        order = strcmp(a->cluster, b->cluster);
    return order ? order : strcmp(a->project, b->project);
}

static int compare_days(const void *a, const void *b)
{
    int order = compare_holders(a, b);
    return order
               ? order
               : compare_numbers(((const struct day *)a)->number, ((const struct day *)b)->number);
}

static void merge(struct day *sum, const struct day *day)
{
    for (int level = 0; level < LEVEL_COUNT; level++)
        sum->areas[level] += day->areas[level];
    sum->peak_taken = MAX(sum->peak_taken, day->peak_taken);
    sum->peak_waiting = MAX(sum->peak_waiting, day->peak_waiting);
    sum->starts += day->starts;
    sum->denials += day->denials;
}

static json_t *report_row(const struct day *day)
{
    json_t *row = describe(day);
    char date[sizeof "2031-02-03"] = "";
    time_t midnight = (time_t)(day->number * (MS_IN_DAY / MS_IN_SECOND));
    struct tm parts;
    strftime(date, sizeof date, "%F", gmtime_r(&midnight, &parts));
    put_string(row, "since", date);
    for (int level = 0; level < LEVEL_COUNT; level++) {
        char *name = formatted("%s_seconds", level_names[level]);
        json_object_set_new(row, name, json_real((double)day->areas[level] / MS_IN_SECOND));
        free(name);
    }
    return row;
}

json_t *history_report(const struct history *history, const char *feature, int64_t days, bool daily,
                       int64_t now)
{
    VECTOR(struct day) chosen = { 0 }; /* they borrow their names */
    for (size_t i = history_first_since(history, now / MS_IN_DAY - days + 1);
         i < history->days.count; i++) {
        const struct day *day = history->days.items[i];
        if ((!*feature || strcasecmp(feature, day->feature) == 0) && !(daily && *day->cluster))
            *APPEND(&chosen) = *day;
    }
    SORT(&chosen, compare_days);
    json_t *rows = insist(json_array());
    for (size_t i = 0; i < chosen.count;) {
        struct day *sum = &chosen.items[i++];
        while (!daily && i < chosen.count && compare_holders(sum, &chosen.items[i]) == 0)
            merge(sum, &chosen.items[i++]);
        json_array_append_new(rows, report_row(sum));
    }
    free(chosen.items);
    return rows;
}

void history_clear(struct history *history)
{
    EACH(day, &history->days)
        free_day(*day);
    free(history->days.items);
    *history = (struct history){ 0 };
}
