/* qhost -xml. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/qhost/qhost.h"
#include "cli/xml.h"
#include "model/cluster.h"

/* Prints <ELEMENT name=NAME> with an <ELEMENTvalue KEY=NAME> for each pair of name and value. */
static void print_xml_values(const char *element, const char *key, const char *name,
                             const char *const values[][2], size_t count)
{
    xml_open(element, "name", name, NULL);
    for (size_t i = 0; i < count; i++)
        if (values[i][1])
            xml_leaf(label_format("%svalue", element).text, values[i][1], key, name, "name",
                     values[i][0], NULL);
    xml_close(element);
}

static void print_xml_queue(const struct queue_row *queue)
{
    struct label used = label_format("%" PRId64, queue->used);
    struct label reserved = label_format("%" PRId64, queue->reserved);
    struct label slots = label_format("%" PRId64, queue->slots);
    struct label state = queue_state_letters(queue->flags);
    const char *const values[][2] = { { "qtype_string", queue->type },
                                      { "slots_used", used.text },
                                      { "slots", slots.text },
                                      { "slots_resv", reserved.text },
                                      { "state_string", state.text } };
    print_xml_values("queue", "qname", queue->queue, values, LENGTH_OF(values));
}

static void print_xml_task(const struct task_share *share, bool with_queue)
{
    const struct task_row *task = &share->row;
    struct label priority = label_format("'%f'", task->rating.score);
    struct label start = label_format("%" PRId64, task->start_time / MS_PER_SECOND);
    struct label number = task_range_format_short(&task->tasks);
    char *instance = xformat("%s@%s", task->queue, task->host);
    for (int64_t slot = 0; slot < task->slots; slot++) {
        const char *const values[][2] = {
            { "priority", priority.text },
            { "qinstance_name", instance },
            { "job_name", task->name },
            { "job_owner", task->owner },
            { "job_state", task->state },
            { "start_time", start.text },
            { "queue_name", with_queue ? instance : NULL },
            { "pe_master", task_share_role(share, slot) },
            { "taskid", task->array ? number.text : NULL },
        };
        print_xml_values("job", "jobid", label_format("%" PRId64, task->job).text, values,
                         LENGTH_OF(values));
    }
    free(instance);
}

void qhost_print_xml(const struct qhost_view *view, const struct host_row *host)
{
    xml_open("host", "name", host->name, NULL);
    for (size_t i = 0; i < qhost_column_count; i++)
        if (qhost_shows(view, &qhost_columns[i]))
            xml_leaf("hostvalue", qhost_cell(host, &qhost_columns[i]).text, "name",
                     qhost_columns[i].xml_name, NULL);
    ARRAY_EACH(offer, &host->offers) {
        char *value = qhost_format_offer(offer);
        if (view->offers && offer_is_wanted(offer, &view->wanted_offers))
            xml_leaf("resourcevalue", value, "name", offer->name, "dominance", offer->source, NULL);
        free(value);
    }
    struct task_share share;
    ARRAY_EACH(queue, &view->queue_rows) {
        print_xml_queue(queue);
        ARRAY_EACH(task, &view->task_rows)
            if (task_is_in(task, queue, &share))
                print_xml_task(&share, false);
    }
    ARRAY_EACH(task, &view->task_rows)
        for (size_t position = 0; !view->queues && qhost_next_share(task, host, &position, &share);)
            print_xml_task(&share, true);
    xml_close("host");
}
