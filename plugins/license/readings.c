#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "office.h"
#include "reconcile.h"

#define LONGEST_SECONDS 1e12

enum {
    INTERVALS_UNTIL_STALE = 3,
    STALE_MARGIN = 30 * MS_IN_SECOND,
    DECIMAL = 10
};

/* A feature that a server is asked about. Those with the same command share a reading. */
struct watch {
    struct feature *feature;
    char *sensor;
    char *command;
    char *name; /* at the server */
    int64_t interval;
    int64_t tag;   /* of the reading that is being taken, or 0 */
    int64_t began; /* that one, or the last */
    int64_t due;
    bool is_wanted;
};

static int64_t time_setting(const struct office *office, const char *name, const char *attribute)
{
    double seconds = office->services->setting_number(name, attribute);
    return seconds < LONGEST_SECONDS ? (int64_t)ceil(seconds * MS_IN_SECOND) : NEVER;
}

static char *text_setting(const struct office *office, const char *name, const char *attribute,
                          const char *fallback)
{
    const char *value = office->services->setting(name, attribute);
    return formatted("%s", value ? value : fallback);
}

static void free_watch(struct watch *watch)
{
    free(watch->sensor);
    free(watch->command);
    free(watch->name);
    free(watch);
}

static bool share_command(const struct watch *a, const struct watch *b)
{
    return strcmp(a->sensor, b->sensor) == 0 && strcmp(a->command, b->command) == 0;
}

static void forget_reading(struct feature *feature)
{
    feature->read_at = 0;
    feature->total = 0;
    feature->outside = 0;
    set_text(&feature->fault, "");
    checkouts_clear(&feature->checkouts);
}

/* A watch, and its last reading, stay as long as it asks the same. */
static struct watch *watch_feature(struct office *office, struct feature *feature)
{
    struct watch *watch = zeroed(sizeof *watch);
    *watch =
        (struct watch){ .feature = feature,
                        .sensor = text_setting(office, feature->name, "sensor", ""),
                        .command = text_setting(office, feature->name, "lmstat", ""),
                        .name = text_setting(office, feature->name, "feature", feature->name) };
    EACH(old, &office->watches) {
        if ((*old)->feature == feature && share_command(*old, watch) &&
            strcmp((*old)->name, watch->name) == 0) {
            free_watch(watch);
            return *old;
        }
    }
    forget_reading(feature);
    *APPEND(&office->watches) = watch;
    return watch;
}

static void configure_feature(struct office *office, const char *name)
{
    const struct drover_broker_services *services = office->services;
    struct feature *feature = book_feature(&office->book, name);
    set_text(&feature->name, name);
    feature->duration = time_setting(office, name, "duration");
    feature_set_shares(feature, services->setting(name, "shares"),
                       services->setting(name, "project_shares"));
    if (!services->setting(name, "lmstat")) {
        forget_reading(feature);
        feature->source = SOURCE_COUNT;
        feature->total = (int64_t)services->setting_number(name, "count");
        return;
    }
    struct watch *watch = watch_feature(office, feature);
    watch->is_wanted = true;
    watch->interval = time_setting(office, name, "interval");
    watch->due = MIN(watch->due, office_now(office) + watch->interval);
    feature->source = SOURCE_SERVER;
    feature->stale_after = time_setting(office, name, "stale_after");
    if (!feature->stale_after)
        feature->stale_after = INTERVALS_UNTIL_STALE * watch->interval + STALE_MARGIN;
}

static void drop_unwanted(struct office *office)
{
    size_t kept = 0;
    EACH(watch, &office->watches) {
        if ((*watch)->is_wanted)
            office->watches.items[kept++] = *watch;
        else
            free_watch(*watch);
    }
    office->watches.count = kept;
}

void readings_configure(struct office *office)
{
    EACH(feature, &office->book.features)
        (*feature)->source = SOURCE_NONE;
    EACH(watch, &office->watches)
        (*watch)->is_wanted = false;
    const char *name;
    for (size_t i = 0; (name = office->services->name(i)); i++)
        if (office->services->setting_number(name, "remote") == 0)
            configure_feature(office, name);
    drop_unwanted(office);
    EACH(feature, &office->book.features)
        if ((*feature)->source == SOURCE_NONE)
            forget_reading(*feature);
}

static void start_reading(struct office *office, const struct watch *first, int64_t now)
{
    char *names = NULL;
    size_t size;
    FILE *list = insist(open_memstream(&names, &size));
    int64_t tag = ++office->last_tag;
    int64_t patience = 0;
    EACH(each, &office->watches) {
        struct watch *watch = *each;
        if (watch->tag || !share_command(watch, first))
            continue;
        watch->tag = tag;
        watch->began = now;
        patience = MAX(patience, watch->feature->stale_after);
        fprintf(list, "%s ", watch->name);
    }
    fclose(list);
    const char *const settings[] = { "lmstat", first->command, "features", insist(names), NULL };
    office->services->sample(tag, first->sensor, settings, (double)patience / MS_IN_SECOND);
    free(names);
}

/* After a denial nothing is granted until a reading has begun later, so that one comes at once. */
static int64_t due_time(const struct watch *watch)
{
    int64_t denied_at = watch->feature->denied_at;
    if (watch->tag)
        return NEVER;
    return denied_at >= watch->began ? MIN(watch->due, denied_at + 1) : watch->due;
}

int64_t readings_work(struct office *office, int64_t now)
{
    EACH(watch, &office->watches)
        if (due_time(*watch) <= now)
            start_reading(office, *watch, now);
    int64_t due = NEVER;
    EACH(watch, &office->watches)
        due = MIN(due, due_time(*watch));
    return due;
}

static const char *part_of(const struct office *office, const struct drover_sample *sample,
                           const struct watch *watch, const char *part)
{
    char *name = formatted("%s:%s", watch->name, part);
    const char *value = office->services->value(sample, name);
    free(name);
    return value;
}

static bool parse_count(const char *text, int64_t *count)
{
    char *end = NULL;
    *count = text ? strtol(text, &end, DECIMAL) : -1;
    return *count >= 0 && *count <= INT32_MAX && end != text && !*end;
}

/* "SEATS\tLINGERS\tSTAMP\tWHO" */
static bool parse_checkout(char *line, struct checkouts *checkouts)
{
    int64_t seats;
    int64_t lingers;
    if (!parse_count(strsep(&line, "\t"), &seats) || !parse_count(strsep(&line, "\t"), &lingers))
        return false;
    const char *stamp = strsep(&line, "\t");
    if (line)
        *APPEND(checkouts) = (struct checkout){
            .stamp = plain_copy(stamp), .who = plain_copy(line), .seats = seats, .lingers = lingers
        };
    return line != NULL;
}

static bool parse_reading(const struct office *office, const struct drover_sample *sample,
                          const struct watch *watch, struct reading *reading)
{
    const char *issued = part_of(office, sample, watch, "issued");
    const char *checkouts = part_of(office, sample, watch, "checkouts");
    reading->issued = UNCOUNTED;
    bool is_whole = issued && checkouts &&
                    (strcmp(issued, "uncounted") == 0 || parse_count(issued, &reading->issued)) &&
                    parse_count(part_of(office, sample, watch, "in_use"), &reading->in_use);
    char *lines = formatted("%s", is_whole ? checkouts : "");
    for (char *rest = lines; is_whole && rest && *rest;)
        is_whole = parse_checkout(strsep(&rest, "\n"), &reading->checkouts);
    free(lines);
    return is_whole;
}

static void take_reading(struct office *office, const struct watch *watch,
                         const struct drover_sample *sample, const char *fault)
{
    const struct drover_services *core = office->services->core;
    struct feature *feature = watch->feature;
    struct reading reading = { .began = watch->began, .ended = office_now(office) };
    if (!fault)
        fault = part_of(office, sample, watch, "fault");
    if (!fault && !parse_reading(office, sample, watch, &reading))
        fault = "the sensor did not report its seats and checkouts as a broker needs them";
    if (!fault && *feature->fault)
        core->log(DROVER_LOG_INFO, "licence %s can be read again", feature->name);
    if (fault && !*feature->fault)
        core->log(DROVER_LOG_WARNING, "licence %s cannot be read: %s", feature->name, fault);
    if (fault)
        set_text(&feature->fault, *fault ? fault : "the sensor gave no reason");
    else
        reconcile(&office->book, feature, &reading);
    checkouts_clear(&reading.checkouts);
}

void readings_take(struct office *office, int64_t tag, const struct drover_sample *sample,
                   const char *fault)
{
    int64_t now = office_now(office);
    EACH(each, &office->watches) {
        struct watch *watch = *each;
        if (watch->tag != tag)
            continue;
        take_reading(office, watch, sample, fault);
        watch->tag = 0;
        watch->due = now + watch->interval;
    }
    book_lay_ghosts(&office->book, now);
    office->has_changed = true;
}

void readings_clear(struct office *office)
{
    EACH(watch, &office->watches)
        free_watch(*watch);
    free(office->watches.items);
}
