#include "cli/lsf/merging.h"

#include <string.h>

#include "cli/lsf/old_cluster.h"

/* Such as "No unfinished job found". Some versions print it as output, and some then fail. */
static bool says_none(const char *line)
{
    return text_starts_with(line, "No ") && strstr(line, "job found");
}

static bool is_heading(const struct table *table, const char *line, bool is_first)
{
    return is_first && !table->has_no_heading &&
           (table->is_custom || text_starts_with(line, "JOBID"));
}

/* Blank lines count, so texts_split will not do. The lines borrow from the text, which is cut up.
 */
static char *take_line(char **text)
{
    char *line = *text && **text ? strsep(text, "\n") : NULL;
    if (line)
        line[strcspn(line, "\r")] = '\0';
    return line;
}

static bool add_lines(struct table *table, char *text)
{
    bool is_empty = false;
    bool is_first = true;
    for (char *line; (line = take_line(&text)); is_first = false) {
        if (says_none(line)) {
            is_empty = true;
        } else if (!is_heading(table, line, is_first) || table->row_count == 0) {
            say("%s", line);
            table->row_count++;
        }
    }
    return is_empty;
}

static int add_records(struct table *table, const char *text, struct drover_error *err)
{
    const char *start = strchr(text, '{');
    if (!start)
        return 0;
    json_t *document = json_loads(start, JSON_DISABLE_EOF_CHECK, NULL);
    json_t *records = json_object_get(document, "RECORDS");
    bool is_valid = json_is_array(records);
    for (size_t i = 0; i < json_array_size(records); i++, table->row_count++)
        table_add_record(table, json_incref(json_array_get(records, i)));
    json_decref(document);
    return is_valid ? 0 : FAIL(err, "the old cluster's answer is not the JSON of bjobs");
}

static int merge(struct old_answer *answer, struct table *table)
{
    struct drover_error err;
    bool is_empty = false;
    if (!table->is_json)
        is_empty = add_lines(table, answer->output.data);
    else if (add_records(table, buffer_text(&answer->output), &err) < 0)
        return complain(&err, EXIT_LSF);
    char *complaints = answer->complaints.data;
    for (char *line; (line = take_line(&complaints));) {
        is_empty = is_empty || says_none(line);
        if (!says_none(line))
            say_on_stderr("%s", line);
    }
    if (answer->status != EXIT_SUCCESS && answer->complaints.size == 0 && !is_empty)
        say_on_stderr("bjobs: the old cluster's command failed with status %d", answer->status);
    return answer->status == EXIT_SUCCESS || is_empty ? EXIT_SUCCESS : EXIT_LSF;
}

int merge_old_jobs(const struct lsf_site *site, char *const *words, struct table *table)
{
    struct old_answer answer;
    struct drover_error err;
    int status = old_cluster_ask(site, words, &answer, &err) < 0 ? complain(&err, EXIT_LSF)
                                                                 : merge(&answer, table);
    old_answer_clear(&answer);
    return status;
}
