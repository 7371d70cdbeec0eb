/* Fetches qstat's listing, and puts it in order. */
#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/qstat/qstat.h"
#include "libdrover/configure.h"
#include "model/cluster.h"
#include "model/pattern.h"
#include "wire/codec.h"

enum {
    RECENT_RECORDS = 100,
    MAX_EXPANDED_TASKS = 1000000
};

struct label entry_contribution(const struct entry *entry, const char *resource)
{
    double urgency = 0;
    if (entry->with_record)
        ARRAY_EACH(contribution, &entry->with_record->contributions)
            if (text_equal(contribution->resource, resource))
                urgency = contribution->urgency;
    return label_format("%f", urgency);
}

double rating_tickets(const struct task_rating *rating)
{
    return rating->share_tickets + rating->functional_tickets + rating->override_tickets;
}

struct job_record entry_record(const struct entry *entry)
{
    struct job_record record = { 0 };
    struct drover_error ignored;
    const struct task_row *row = entry->with_record;
    if (row)
        codec_decode(&job_record_schema, row->record.data, row->record.size, &record, &ignored);
    return record;
}

struct queue_summary queues_summarise(const struct queue_rows *queues, size_t *next)
{
    struct queue_summary sum = { .name = queues->items[*next].queue };
    double loads = 0;
    int reporting = 0;
    for (; *next < queues->count && strcmp(queues->items[*next].queue, sum.name) == 0; ++*next) {
        const struct queue_row *row = &queues->items[*next];
        const struct offer_row *load = offers_find(&row->offers, "np_load_avg");
        loads += load ? load->number : 0;
        reporting += load != NULL;
        sum.used += row->used;
        sum.reserved += row->reserved;
        sum.total += row->slots;
        sum.available += row->flags ? 0 : MAX(row->slots - row->used, 0);
        bool needs_person = row->flags & ~(QUEUE_ALARM | QUEUE_CLOSURES);
        sum.closed += row->flags && !needs_person ? row->slots : 0;
        sum.out_of_service += needs_person ? row->slots : 0;
        sum.in_alarm += (row->flags & QUEUE_ALARM) && !needs_person ? row->slots : 0;
        sum.in_suspend_alarm += row->flags & QUEUE_SUSPEND_ALARM ? row->slots : 0;
        sum.subordinated += row->flags & QUEUE_SUBORDINATED ? row->slots : 0;
        sum.calendar_suspended += row->flags & QUEUE_CALENDAR_SUSPENDED ? row->slots : 0;
        sum.calendar_disabled += row->flags & QUEUE_CALENDAR_OFF ? row->slots : 0;
        sum.suspended += row->flags & QUEUE_SUSPENDED ? row->slots : 0;
        sum.unknown += row->flags & QUEUE_UNKNOWN ? row->slots : 0;
        sum.in_error += row->flags & QUEUE_ERROR ? row->slots : 0;
        sum.disabled += row->flags & QUEUE_DISABLED ? row->slots : 0;
    }
    sum.load = reporting ? loads / reporting : NAN;
    return sum;
}

static int64_t hold_flag(char letter)
{
    static const char letters[] = "uosdja";
    static const int64_t flags[] = { TASK_HOLD_USER,
                                     TASK_HOLD_OPERATOR,
                                     TASK_HOLD_SYSTEM,
                                     TASK_HOLD_ARRAY,
                                     TASK_HOLD_JOB | TASK_HOLD_CONDITION,
                                     TASK_HOLD_TIME };
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? flags[found - letters] : 0;
}

static char class_of(int64_t flags)
{
    if (flags & TASK_FINISHED)
        return 'z';
    if (!(flags & TASK_RUNNING))
        return 'p';
    return flags & TASK_SUSPENSIONS ? 's' : 'r';
}

static bool is_in_states(const char *states, int64_t flags)
{
    for (const char *c = states; *c; c++) {
        bool matches = *c == class_of(flags) || (*c == 'a' && !(flags & TASK_FINISHED));
        if (*c == 'h')
            matches = flags & (hold_flag(c[1]) ? hold_flag(*++c) : TASK_HOLDS | TASK_HOLD_TIME);
        if (matches)
            return true;
    }
    return false;
}

static bool add_finished(void *context, void *reply)
{
    struct listing *listing = context;
    const struct accounting *record = reply;
    const struct texts *users = &listing->options->selection.users;
    bool is_wanted = users->count ? patterns_match(users, record->owner) : record->uid == geteuid();
    if (is_wanted && !record->step && !record->interim && !record->import_time)
        *ARRAY_PUSH(&listing->rows) = (struct task_row){ .job = record->job,
                                                         .name = xstrdup(record->name),
                                                         .owner = xstrdup(record->owner),
                                                         .priority = record->priority,
                                                         .submit_time = record->submit_time,
                                                         .array = record->array,
                                                         .tasks = record->tasks,
                                                         .flags = TASK_FINISHED,
                                                         .slots = record->slots };
    return true;
}

static bool names_any(const struct config *config, const struct object_kind *kind,
                      const char *pattern)
{
    struct config_objects objects = config_all(config, kind);
    ARRAY_EACH(object, &objects)
        if (pattern_matches(pattern, object->name, MATCH_CASE))
            return true;
    return false;
}

static bool names_any_queue(const struct config *config, const struct texts *patterns)
{
    bool found = false;
    ARRAY_EACH(pattern, patterns) {
        char *queue = xmemdup(*pattern, strcspn(*pattern, "@"));
        found = found || names_any(config, &queue_kind, *queue ? queue : "*");
        free(queue);
    }
    return found;
}

/* A misspelt -q or -pe must not look like a cluster with no jobs. */
static int check_filter(struct drover_client *client, const struct request *filter,
                        struct drover_error *err)
{
    if (!filter->hard_queues.count && !filter->pe)
        return 0;
    struct config config;
    if (client_get_config(client, &config, err) < 0)
        return -1;
    int status = 0;
    if (filter->hard_queues.count && !names_any_queue(&config, &filter->hard_queues))
        status = NOT_FOUND(err, "no queue matches \"%s\"; qconf -sql lists them",
                           filter->hard_queues.items[0]);
    else if (filter->pe && !names_any(&config, &pe_kind, filter->pe))
        status = NOT_FOUND(err, "no such parallel environment: \"%s\"; qconf -spl lists them",
                           filter->pe);
    record_clear(&config_schema, &config);
    return status;
}

static bool is_plain_table(const struct qstat_options *options)
{
    return options->format == FORMAT_TEXT && !options->extended && !options->urgency &&
           !options->priorities && !options->task_columns;
}

static int fetch(struct drover_client *client, struct listing *listing, struct drover_error *err)
{
    const struct qstat_options *options = listing->options;
    if ((options->full || options->summary || options->filter.states) &&
        queues_fetch(client, &options->filter, &listing->queues, err) < 0)
        return -1;
    if (options->summary)
        return 0;
    struct job_query query = { .selection = options->selection, /* it borrows */
                               .filter = options->filter.request,
                               .with_record = options->requests,
                               .is_brief = is_plain_table(options) };
    if (client_call(client, MESSAGE_LIST_JOBS, &query, MESSAGE_TASK_ROW, &listing->rows, err) < 0)
        return -1;
    if (!options->states || !strchr(options->states, 'z'))
        return 0;
    return client_read_log(client, MESSAGE_READ_HISTORY,
                           (struct log_query){ .after = -RECENT_RECORDS }, add_finished, listing,
                           err);
}

static int rank_of(const struct task_row *row)
{
    if (row->flags & TASK_RUNNING)
        return 0;
    return row->flags & TASK_FINISHED ? 2 : 1;
}

/* Held tasks come last, even if a policy gives scores below 0. */
static double place_of(const struct task_row *row)
{
    return row->flags & TASK_HOLDS ? -INFINITY : row->rating.score;
}

static int compare_rows(const void *a, const void *b)
{
    const struct task_row *left = a;
    const struct task_row *right = b;
    if (rank_of(left) != rank_of(right))
        return rank_of(left) - rank_of(right);
    if (rank_of(left) == 1 && place_of(left) != place_of(right))
        return place_of(left) > place_of(right) ? -1 : 1;
    if (left->job != right->job)
        return compare_integers(&left->job, &right->job);
    int order = rank_of(left) == 1 ? strcmp(left->state, right->state) : 0;
    return order ? order : compare_integers(&left->tasks.first, &right->tasks.first);
}

static bool runs_in_listed_queue(const struct listing *listing, const struct task_row *row)
{
    struct task_share share;
    for (size_t next = 0; task_next_share(row, &next, &share);) {
        const struct integers *queues = by_host_get(&listing->queues_by_host, share.row.host);
        ARRAY_EACH(position, queues)
            if (text_equal(listing->queues.items[*position].queue, share.row.queue))
                return true;
    }
    return false;
}

static bool is_in_order(const struct task_rows *rows)
{
    for (size_t i = 1; i < rows->count; i++)
        if (compare_rows(&rows->items[i - 1], &rows->items[i]) > 0)
            return false;
    return true;
}

static bool is_shown(const struct listing *listing, const struct task_row *row)
{
    const struct qstat_options *options = listing->options;
    if (options->states && !is_in_states(options->states, row->flags))
        return false;
    if (!options->filter.states)
        return true;
    return row->flags & TASK_RUNNING ? runs_in_listed_queue(listing, row)
                                     : listing->queues.count > 0;
}

static void add_line(struct listing *listing, const struct task_row *row, struct task_range tasks)
{
    struct entry *entry = ARRAY_PUSH(&listing->entries);
    entry->row = row;
    if (row->array)
        buffer_add_text(&entry->tasks, task_range_format_short(&tasks).text);
}

static void add_each_task(struct listing *listing, const struct task_row *row)
{
    for (int64_t task = row->tasks.first; task <= row->tasks.last; task += row->tasks.step)
        add_line(listing, row, task_range_single(task));
}

/* Grid Engine folds like tasks into one line. JSON keeps a plain range in each. */
static void add_entry(struct listing *listing, const struct task_row *row)
{
    struct entry *last =
        listing->entries.count ? &listing->entries.items[listing->entries.count - 1] : NULL;
    if (last && last->row->job == row->job && rank_of(row) == 1 && rank_of(last->row) == 1 &&
        strcmp(last->row->state, row->state) == 0 && listing->options->format != FORMAT_JSON)
        buffer_printf(&last->tasks, ",%s", task_range_format_short(&row->tasks).text);
    else
        add_line(listing, row, row->tasks);
}

static void find_records(struct listing *listing)
{
    struct map rows = { 0 };
    ARRAY_EACH(row, &listing->rows)
        if (row->record.size && !map_get_id(&rows, row->job))
            map_put_id(&rows, &row->job, row);
    ARRAY_EACH(entry, &listing->entries)
        entry->with_record = map_get_id(&rows, entry->row->job);
    map_clear(&rows);
}

static int arrange(struct listing *listing, struct drover_error *err)
{
    ARRAY_EACH(row, &listing->rows)
        text_replace(&row->state, task_state_letters(row->flags).text);
    if (!is_in_order(&listing->rows))
        ARRAY_SORT(&listing->rows, compare_rows);
    for (size_t i = 0; i < listing->queues.count; i++)
        by_host_add(&listing->queues_by_host, listing->queues.items[i].host, i);
    ARRAY_EACH(row, &listing->rows) {
        if (!is_shown(listing, row))
            continue;
        if (!row->array || !listing->options->each_task)
            add_entry(listing, row);
        else if (task_range_count(&row->tasks) + (int64_t)listing->entries.count <=
                 MAX_EXPANDED_TASKS)
            add_each_task(listing, row);
        else
            return FAIL(err, "-g d lists at most %d tasks; leave it out", MAX_EXPANDED_TASKS);
    }
    find_records(listing);
    for (size_t i = 0; listing->queues.count && i < listing->entries.count; i++)
        by_host_add_task(&listing->entries_by_host, listing->entries.items[i].row, i);
    return 0;
}

int qstat_list(struct drover_client *client, const struct qstat_options *options)
{
    /* It lasts until the process ends, which is soon. Freeing it would add a tenth to the time. */
    static struct listing listing;
    listing.options = options;
    struct drover_error err;
    int status = EXIT_SUCCESS;
    if (fetch(client, &listing, &err) < 0 ||
        (listing.rows.count == 0 && listing.queues.count == 0 &&
         check_filter(client, &options->filter.request, &err) < 0) ||
        arrange(&listing, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (options->format == FORMAT_TEXT)
        qstat_print_text(&listing);
    else if (options->format == FORMAT_XML)
        qstat_print_xml(&listing);
    else
        qstat_print_json(&listing);
    return status;
}
