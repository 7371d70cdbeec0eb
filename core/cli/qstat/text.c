/* qstat's tables. Scripts cut them by position, so the columns are exactly Grid Engine's. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "cli/qstat/qstat.h"
#include "model/cluster.h"

#define REQUEST_INDENT "       "

enum {
    DECIMAL = 10,
    ID_WIDTH = 7,
    SLOTS_WIDTH = 5,
    NAME_WIDTH = 10,
    USER_WIDTH = 12,
    QUEUE_WIDTH = 30,
    PROJECT_WIDTH = 16,
    DEPARTMENT_WIDTH = 10,
    STATE_WIDTH = 5,
    TIME_WIDTH = 19,
    TICKET_WIDTH = 5,
    URGENCY_WIDTH = 8,
    LABEL_WIDTH = 17,
    FULL_RULE = 81,
    BANNER_RULE = 76,
    SUMMARY_RULE = 80,
};

struct table {
    const struct qstat_options *options;
    size_t name_width;
    size_t user_width;
    size_t queue_width;
};

static char *instance_name(const struct task_row *row)
{
    return row->queue ? xformat("%s@%s", row->queue, row->host) : xstrdup("");
}

static struct table lay_out(const struct listing *listing)
{
    struct table table = { listing->options, NAME_WIDTH, USER_WIDTH, QUEUE_WIDTH };
    if (!listing->options->wide)
        return table;
    ARRAY_EACH(entry, &listing->entries) {
        char *instance = instance_name(entry->row);
        table.name_width = MAX(table.name_width, cell_width(entry->row->name));
        table.user_width = MAX(table.user_width, cell_width(entry->row->owner));
        table.queue_width = MAX(table.queue_width, cell_width(instance));
        free(instance);
    }
    ARRAY_EACH(queue, &listing->queues)
        table.queue_width =
            MAX(table.queue_width, cell_width(queue->queue) + 1 + cell_width(queue->host));
    return table;
}

static void print_heading(const struct table *table)
{
    const struct qstat_options *options = table->options;
    struct buffer line = { 0 };
    buffer_printf(&line, "job-ID  prior   %s%s%s%s%s",
                  options->priorities || options->urgency ? "nurg    " : "",
                  options->priorities ? "npprior " : "",
                  options->priorities || options->extended ? "ntckts  " : "",
                  options->urgency ? "urg      rrcontr  wtcontr  dlcontr  " : "",
                  options->priorities ? " ppri " : "");
    add_cell(&line, "name", table->name_width, false);
    add_cell(&line, "user", table->user_width, false);
    buffer_printf(&line, "%sstate %s%s", options->extended ? "project          department " : "",
                  options->extended
                      ? "cpu        mem     io      tckts ovrts otckt ftckt stckt share "
                      : "submit/start at     ",
                  options->urgency ? " deadline           " : "");
    add_cell(&line, "queue", table->queue_width, false);
    buffer_printf(&line, "%s ja-task-ID %s", options->each_slot ? "master" : "slots",
                  options->task_columns ? "task-ID state cpu        mem     io      stat failed "
                                        : "");
    size_t length = line.size - 1;
    put_line(&line);
    put_rule('-', length);
}

/* A whole number, or a rounded one with an exponent if that would not fit its column. */
static void add_amount(struct buffer *line, int width, double amount)
{
    struct label text = label_format("%.0f", trunc(amount));
    for (int digits = 2; (int)strlen(text.text) > width && digits >= 0; digits--)
        text = label_format("%.*e", digits, amount);
    buffer_printf(line, "%*s ", width, text.text);
}

static void add_urgencies(struct buffer *line, const struct task_rating *rating)
{
    add_amount(line, URGENCY_WIDTH,
               rating->resource_urgency + rating->waiting_urgency + rating->deadline_urgency);
    add_amount(line, URGENCY_WIDTH, rating->resource_urgency);
    add_amount(line, URGENCY_WIDTH, rating->waiting_urgency);
    add_amount(line, URGENCY_WIDTH, rating->deadline_urgency);
}

/* As "%*d", which takes several times as long. The number is not negative. */
static void add_number_cell(struct buffer *line, int64_t number, size_t width)
{
    size_t digits = 1;
    for (int64_t rest = number; rest >= DECIMAL; rest /= DECIMAL)
        digits++;
    buffer_add_blanks(line, digits < width ? width - digits : 0);
    buffer_add_integer(line, number);
}

/* Neighbours in a long listing mostly have these two in common, and they are dear to format. */
static const char *time_text(int64_t moment)
{
    static int64_t second = INT64_MIN;
    static struct label label;
    if (second != moment / MS_PER_SECOND)
        label = clock_format(moment, TIME_LISTING);
    second = moment / MS_PER_SECOND;
    return label.text;
}

static void add_score(struct buffer *line, double score)
{
    static double last = NAN;
    static char text[DBL_MAX_10_EXP + sizeof " -0.00000 "];
    if (score != last)
        snprintf(text, sizeof text, " %7.5f ", score);
    last = score;
    buffer_add_text(line, text);
}

static void add_priorities(struct buffer *line, const struct qstat_options *options,
                           const struct task_row *row)
{
    const struct task_rating *rating = &row->rating;
    add_number_cell(line, row->job, ID_WIDTH);
    add_score(line, rating->score);
    if (options->priorities || options->urgency)
        buffer_printf(line, "%7.5f ", rating->urgency_rank);
    if (options->priorities)
        buffer_printf(line, "%7.5f ", rating->priority_rank);
    if (options->priorities || options->extended)
        buffer_printf(line, "%7.5f ", rating->ticket_rank);
    if (options->urgency)
        add_urgencies(line, rating);
    if (options->priorities)
        buffer_printf(line, "%5" PRId64 " ", row->priority);
}

static void add_tickets(struct buffer *line, const struct task_row *row)
{
    const struct task_rating *rating = &row->rating;
    add_amount(line, TICKET_WIDTH, rating_tickets(rating));
    add_amount(line, TICKET_WIDTH, (double)row->override_tickets);
    add_amount(line, TICKET_WIDTH, rating->override_tickets);
    add_amount(line, TICKET_WIDTH, rating->functional_tickets);
    add_amount(line, TICKET_WIDTH, rating->share_tickets);
    buffer_printf(line, "%4.2f  ", rating->share);
}

/* Days, hours, minutes and seconds. */
static struct label format_cpu(const struct usage *usage)
{
    double seconds = trunc(usage_cpu_seconds(usage));
    return label_format("%.0f:%s", trunc(seconds / SECONDS_PER_DAY),
                        format_duration(fmod(seconds, SECONDS_PER_DAY)).text);
}

static void add_usage(struct buffer *line, const struct task_row *row)
{
    const struct usage *usage = &row->usage;
    if (usage->max_virtual_bytes)
        buffer_printf(line, "%-10s %-7.5f %-7.5f ", format_cpu(usage).text,
                      usage->memory_gb_seconds, usage_io_bytes(usage) / GIB);
    else
        buffer_add_text(line, row->flags & TASK_RUNNING ? "NA         NA      NA      "
                                                        : "                           ");
    add_tickets(line, row);
}

/* All the columns before the queue's. */
static void add_job(struct buffer *line, const struct table *table, const struct task_row *row)
{
    const struct qstat_options *options = table->options;
    add_priorities(line, options, row);
    add_cell(line, row->name, table->name_width, true);
    add_cell(line, row->owner, table->user_width, true);
    if (options->extended) {
        add_cell(line, text_or(row->project, "NA"), PROJECT_WIDTH, true);
        add_cell(line, text_or(row->department, DEFAULT_DEPARTMENT), DEPARTMENT_WIDTH, true);
    }
    add_cell(line, row->state, STATE_WIDTH, false);
    if (options->extended)
        add_usage(line, row);
    else
        add_cell(line, time_text(row->start_time ? row->start_time : row->submit_time), TIME_WIDTH,
                 false);
    if (options->urgency)
        add_cell(line, row->deadline ? clock_format(row->deadline, TIME_LISTING).text : "",
                 TIME_WIDTH, false);
}

static void add_queue(struct buffer *line, const struct table *table, const struct task_row *row)
{
    if (table->options->full)
        return;
    char *instance = instance_name(row);
    add_cell(line, instance, table->queue_width, true);
    free(instance);
}

/* Frees the value, and skips one that is empty. */
static void print_request(const char *label, char *value)
{
    if (*value)
        say(REQUEST_INDENT "%-*s %s", LABEL_WIDTH, label, value);
    free(value);
}

/* With an entry, each is followed by what it adds to the urgency. */
static void print_resources(const char *label, const struct settings *items,
                            const struct entry *entry)
{
    if (items->count == 0)
        say(REQUEST_INDENT "%-*s ", LABEL_WIDTH, label);
    ARRAY_EACH(item, items) {
        struct buffer text = { 0 };
        buffer_printf(&text, "%s=%s", item->name, text_or(item->value, ""));
        if (entry)
            buffer_printf(&text, " (%s)", entry_contribution(entry, item->name).text);
        print_request(item == items->items ? label : "", buffer_take_text(&text));
    }
}

static void print_requests(const struct qstat_options *options, const struct entry *entry)
{
    const struct task_row *row = entry->row;
    struct job_record record = entry_record(entry);
    const struct request *request = &record.spec.request;
    print_request("Full jobname:", xstrdup(row->name));
    print_request("Master Queue:", instance_name(row));
    if (request->pe)
        print_request("Requested PE:",
                      xformat("%s %s", request->pe, request_format_slots(request).text));
    if (row->pe)
        print_request("Granted PE:", xformat("%s %" PRId64, row->pe, row->slots));
    print_request("Checkpoint Env.:", xstrdup(text_or(request->checkpoint, "")));
    print_resources("Hard Resources:", &request->hard, entry);
    print_resources("Soft Resources:", &request->soft, NULL);
    print_request("Hard requested queues:", texts_join(&request->hard_queues, ", "));
    print_request("Soft requested queues:", texts_join(&request->soft_queues, ", "));
    print_request("Master task hard requested queues:", texts_join(&request->master_queues, ", "));
    print_request("Predecessor Jobs (request):", texts_join(&record.spec.hold_jobs, ", "));
    print_request("Predecessor Jobs:", integers_join(&record.predecessors, ", "));
    print_request("Predecessor Array Jobs (request):", texts_join(&record.spec.hold_tasks, ", "));
    print_request("Predecessor Array Jobs:", integers_join(&record.array_predecessors, ", "));
    if (!options->no_binding)
        print_request("Binding:", xstrdup(text_or(request->binding, "NONE")));
    record_clear(&job_record_schema, &record);
}

static void print_share(const struct table *table, const struct entry *entry,
                        const struct task_share *share)
{
    const struct task_row *row = &share->row;
    const char *tasks = text_or(entry->tasks.data, "       ");
    bool running = row->flags & TASK_RUNNING;
    struct buffer line = { 0 };
    add_job(&line, table, row);
    size_t indent = table->options->each_slot ? cell_width(line.data) : 0;
    add_queue(&line, table, row);
    if (table->options->each_slot)
        buffer_printf(&line, "%-6s", running ? task_share_role(share, 0) : "");
    else
        add_number_cell(&line, row->slots, SLOTS_WIDTH);
    buffer_add_char(&line, ' ');
    buffer_add_text(&line, tasks);
    put_line(&line);

    for (int64_t slot = 1; table->options->each_slot && running && slot < row->slots; slot++) {
        buffer_add_blanks(&line, indent);
        add_queue(&line, table, row);
        buffer_printf(&line, "SLAVE  %s", tasks);
        put_line(&line);
    }
    if (table->options->requests)
        print_requests(table->options, entry);
}

static void print_entry(const struct table *table, const struct entry *entry)
{
    struct task_share share = { *entry->row, true };
    if (!table->options->each_slot)
        print_share(table, entry, &share);
    else
        for (size_t position = 0; task_next_share(entry->row, &position, &share);)
            print_share(table, entry, &share);
}

static void print_reason(const char *state, const char *reason)
{
    if (!reason)
        return;
    putchar('\t');
    say("%s: %s", state, reason);
}

static void print_instance(const struct table *table, const struct queue_row *queue)
{
    const struct qstat_options *options = table->options;
    const struct offer_row *load = offers_find(&queue->offers, "load_avg");
    const struct offer_row *arch = offers_find(&queue->offers, "arch");
    char *name = xformat("%s@%s", queue->queue, queue->host);
    struct buffer line = { 0 };
    add_cell(&line, name, table->queue_width, true);
    free(name);
    put_rule('-', FULL_RULE + table->queue_width - QUEUE_WIDTH);
    say("%s%-5s %-14s %-8s %-13s %s", line.data, queue->type, queue_slots_label(queue).text,
        load ? label_format("%.2f", load->number).text : "-NA-", arch ? arch->text : "-NA-",
        queue_state_letters(queue->flags).text);
    buffer_clear(&line);
    if (options->explain) {
        print_reason("alarm", queue->alarm);
        print_reason("suspend alarm", queue->suspend_alarm);
        print_reason("subordinate", queue->subordinate_reason);
        print_reason("calendar", queue->calendar_reason);
        print_reason("disabled", queue->disabled_reason);
        print_reason("error", queue->error_reason);
        ARRAY_EACH(window, &queue->maintenance)
            print_reason(queue->host, *window);
    }
    ARRAY_EACH(offer, &queue->offers) {
        if (options->offers && offer_is_wanted(offer, &options->wanted_offers)) {
            putchar('\t');
            say("%s:%s=%s", offer->source, offer->name, offer->text);
        }
    }
}

static void print_full(const struct table *table, const struct listing *listing)
{
    if (listing->queues.count)
        say("%-*s qtype resv/used/tot. load_avg arch          states", (int)table->queue_width,
            "queuename");
    ARRAY_EACH(queue, &listing->queues) {
        if (table->options->hide_empty && queue->used == 0)
            continue;
        print_instance(table, queue);
        struct task_share share;
        const struct integers *on_host = by_host_get(&listing->entries_by_host, queue->host);
        ARRAY_EACH(position, on_host) {
            const struct entry *entry = &listing->entries.items[*position];
            if (task_is_in(entry->row, queue, &share))
                print_share(table, entry, &share);
        }
    }
    const char *section = NULL;
    ARRAY_EACH(entry, &listing->entries) {
        if (entry->row->flags & TASK_RUNNING)
            continue;
        const char *title =
            entry->row->flags & TASK_FINISHED ? " - FINISHED JOBS" : " - PENDING JOBS";
        if (!text_equal(title, section)) {
            putchar('\n');
            put_rule('#', BANNER_RULE);
            say("%s%s%s%s%s", title, title, title, title, title);
            put_rule('#', BANNER_RULE);
        }
        section = title;
        print_entry(table, entry);
    }
}

static void print_summary(const struct table *table, const struct queue_rows *queues)
{
    bool extended = table->options->extended;
    say("CLUSTER QUEUE                   CQLOAD   USED    RES  AVAIL  TOTAL aoACDS  cdsuE  %s",
        extended ? "    s     A     S     C     u     a     d     D     c     o     E" : "");
    put_rule('-', SUMMARY_RULE);
    for (size_t next = 0; next < queues->count;) {
        struct queue_summary sum = queues_summarise(queues, &next);
        struct buffer line = { 0 };
        add_cell(&line, sum.name, table->queue_width, true);
        buffer_printf(&line, "%7s ",
                      isnan(sum.load) ? "-NA-" : label_format("%.2f", sum.load).text);
        const int64_t columns[] = { sum.used,  sum.reserved, sum.available,
                                    sum.total, sum.closed,   sum.out_of_service };
        const int64_t states[] = { sum.suspended,
                                   sum.in_suspend_alarm,
                                   sum.subordinated,
                                   sum.calendar_suspended,
                                   sum.unknown,
                                   sum.in_alarm,
                                   sum.disabled,
                                   sum.calendar_disabled,
                                   0,
                                   0,
                                   sum.in_error };
        for (size_t i = 0; i < LENGTH_OF(columns); i++)
            buffer_printf(&line, "%6" PRId64 " ", columns[i]);
        for (size_t i = 0; extended && i < LENGTH_OF(states); i++)
            buffer_printf(&line, "%5" PRId64 " ", states[i]);
        put_line(&line);
    }
}

void qstat_print_text(const struct listing *listing)
{
    struct table table = lay_out(listing);
    if (listing->options->summary) {
        print_summary(&table, &listing->queues);
    } else if (listing->options->full) {
        print_full(&table, listing);
    } else if (listing->entries.count) {
        print_heading(&table);
        ARRAY_EACH(entry, &listing->entries)
            print_entry(&table, entry);
    }
}
