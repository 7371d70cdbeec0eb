/* qhost's table, as Grid Engine prints it. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/qhost/qhost.h"
#include "model/cluster.h"

enum {
    HOST_WIDTH = 23,
    JOB_NAME_WIDTH = 10,
    USER_WIDTH = 12,
    QUEUE_WIDTH = 10
};

static void print_task(const struct task_share *share, bool with_queue)
{
    const struct task_row *task = &share->row;
    struct buffer line = { 0 };
    buffer_printf(&line, "   %7" PRId64 " %7.5f ", task->job, task->rating.score);
    add_cell(&line, task->name, JOB_NAME_WIDTH, true);
    add_cell(&line, task->owner, USER_WIDTH, true);
    buffer_printf(&line, "%-5s %s ", task->state,
                  clock_format(task->start_time, TIME_LISTING).text);
    int indent = (int)cell_width(line.data);
    char *instance = xformat("%s@%s", task->queue, task->host);
    struct label number =
        task->array ? task_range_format_short(&task->tasks) : label_format("       ");
    for (int64_t slot = 0; slot < task->slots; slot++) {
        if (slot > 0)
            buffer_printf(&line, "%*s", indent, "");
        if (with_queue)
            add_cell(&line, instance, QUEUE_WIDTH, true);
        buffer_printf(&line, "%-6s %s", task_share_role(share, slot), number.text);
        put_line(&line);
    }
    buffer_clear(&line);
    free(instance);
}

static void print_job_heading(void)
{
    say("   job-ID  prior   name       user         state submit/start at     queue      "
        "master ja-task-ID ");
    say("   "
        "----------------------------------------------------------------------------------"
        "------------");
}

static void print_jobs(const struct qhost_view *view, const struct host_row *host)
{
    bool has_heading = false;
    struct task_share share;
    ARRAY_EACH(task, &view->task_rows) {
        for (size_t position = 0; qhost_next_share(task, host, &position, &share);) {
            if (!has_heading)
                print_job_heading();
            has_heading = true;
            print_task(&share, true);
        }
    }
}

static void print_offers(const struct qhost_view *view, const struct host_row *host)
{
    const char *lead = view->wanted_offers.count ? "    Host Resource(s):   " : "";
    ARRAY_EACH(offer, &host->offers) {
        if (!offer_is_wanted(offer, &view->wanted_offers))
            continue;
        char *value = qhost_format_offer(offer);
        say("%s   %s:%s=%s", lead, offer->source, offer->name, value);
        free(value);
        lead = "";
    }
}

void qhost_print_text(const struct qhost_view *view, const struct host_row *host)
{
    struct buffer line = { 0 };
    buffer_printf(&line, "%-*s", HOST_WIDTH, host->name);
    for (size_t i = 0; i < qhost_column_count; i++)
        if (qhost_shows(view, &qhost_columns[i]))
            buffer_printf(&line, " %*s", qhost_columns[i].width,
                          qhost_cell(host, &qhost_columns[i]).text);
    say("%s", line.data);
    buffer_clear(&line);
    if (view->offers)
        print_offers(view, host);
    ARRAY_EACH(queue, &view->queue_rows) {
        say("   %-20s %-5s %-13s %s", queue->queue, queue->type, queue_slots_label(queue).text,
            queue_state_letters(queue->flags).text);
        struct task_share share;
        ARRAY_EACH(task, &view->task_rows)
            if (task_is_in(task, queue, &share))
                print_task(&share, false);
    }
    if (!view->queues)
        print_jobs(view, host);
}

void qhost_print_heading(const struct qhost_view *view)
{
    struct buffer line = { 0 };
    buffer_printf(&line, "%-*s", HOST_WIDTH, "HOSTNAME");
    for (size_t i = 0; i < qhost_column_count; i++)
        if (qhost_shows(view, &qhost_columns[i]))
            buffer_printf(&line, " %*s", qhost_columns[i].width, qhost_columns[i].heading);
    size_t length = line.size;
    put_line(&line);
    put_rule('-', length);
}
