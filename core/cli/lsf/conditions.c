#include "cli/lsf/conditions.h"

#include <ctype.h>
#include <string.h>

#include "cli/lsf/listing.h"
#include "model/condition.h"
#include "model/lsf_words.h"

#define OPERATORS " \t\r\n(),&|!<>="

/* Appends the tasks of the last of the listed jobs that stand for a range of indexes. */
static void find_tasks(const struct lsf_listing *listing, const struct task_range *wanted,
                       struct indexes *tasks)
{
    const struct lsf_job *last = NULL;
    ARRAY_EACH(entry, &listing->entries)
        if (!last || entry->job->id > last->id)
            last = entry->job;
    dialect_find_tasks(last ? &last->spec.dialect : &(struct dialect){ 0 }, wanted, tasks);
}

static int add_tasks(const struct lsf_site *site, const char *job, bool is_name,
                     const struct task_range *wanted, struct buffer *out, struct drover_error *err)
{
    struct lsf_filter filter = { .states = STATES_ALL, .reads_all_history = true };
    struct lsf_listing listing = { 0 };
    struct indexes tasks = { 0 };
    int status = is_name ? lsf_filter_name(&filter, job, err) : lsf_filter_job(&filter, job, err);
    if (status == 0)
        status = lsf_list(site, &filter, &listing, err);
    find_tasks(&listing, wanted, &tasks);
    if (status == 0 && tasks.count != 1)
        status = INVALID(err, "%s[%s] is not one of that array's ranges, nor part of one", job,
                         task_range_format_short(wanted).text);
    if (status == 0)
        buffer_printf(out, "[%s]", task_range_format_short(tasks.items).text);
    ARRAY_CLEAR(&tasks);
    lsf_listing_clear(&listing);
    lsf_filter_clear(&filter);
    return status;
}

/* A word is the name of a test, a number, or a job with perhaps some indexes. */
static int add_word(const struct lsf_site *site, const char *word, bool is_quoted,
                    struct buffer *out, struct drover_error *err)
{
    size_t length = strcspn(word, "[");
    char *job = xmemdup(word, length);
    bool is_prefix = length > 0 && job[length - 1] == '*';
    bool is_name = is_quoted || !isdigit((unsigned char)*job);
    job[length - is_prefix] = '\0';
    char *valid = is_name && *job && !strchr(job, '*') ? lsf_valid_name(job) : xstrdup(job);
    buffer_printf(out, "%s%s", valid, is_prefix ? "*" : "");
    free(valid);

    char *inside =
        word[length] ? xmemdup(word + length + 1, strcspn(word + length + 1, "]")) : NULL;
    struct task_range wanted;
    struct drover_error ignored; /* the master says what is wrong with it */
    int status = 0;
    if (inside && *job && !is_prefix && task_range_parse(inside, &wanted, &ignored) == 0) {
        status = add_tasks(site, job, is_name, &wanted, out, err);
        buffer_add_text(out, text_or(strchr(word + length, ']'), "]") + 1);
    } else {
        buffer_add_text(out, word + length);
    }
    free(inside);
    free(job);
    return status;
}

char *lsf_translate_condition(const struct lsf_site *site, const char *text,
                              struct drover_error *err)
{
    struct buffer out = { 0 };
    int status = 0;
    if (strlen(text) > CONDITION_MAX_LENGTH)
        status = INVALID(err, "the condition is longer than the limit of 128K");
    for (const char *next = text; status == 0 && *next;) {
        const char *close = *next == '"' || *next == '\'' ? strchr(next + 1, *next) : NULL;
        size_t length = close ? (size_t)(close - next - 1) : strcspn(next, OPERATORS);
        if (close || length == 0)
            buffer_add_char(&out, *next++);
        char *word = xmemdup(next, length);
        next += length;
        if (length > 0)
            status = add_word(site, word, close, &out, err);
        free(word);
        if (close)
            buffer_add_char(&out, *next++);
    }
    if (status < 0)
        buffer_clear(&out);
    return status < 0 ? NULL : buffer_take_text(&out);
}
