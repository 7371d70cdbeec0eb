/* Searching, sorting and paging the jobs, so that a browser never holds more than a page. */
#include <string.h>

#include "web/views.h"

enum {
    USUAL_LIMIT = 50,
    MAX_LIMIT = 1000,
    MAX_WORDS = 8,
    ANY_PHASE = -1
};

enum sort_key {
    BY_TURN,
    BY_JOB,
    BY_NAME,
    BY_OWNER,
    BY_SLOTS,
    BY_CPU,
    BY_MEMORY
};

static const char *const order_names[] = { "turn",  "job", "name",   "owner",
                                           "slots", "cpu", "memory", NULL };
static const char *const direction_names[] = { "asc", "desc", NULL };

struct word {
    char *text;
    int64_t job; /* if it is a number; else 0 */
};

struct match {
    const struct entry *entry;
    double number; /* this, then the text, then the turn, decide the order */
    const char *text;
    size_t turn;
};

struct search {
    ARRAY_OF(struct word) words;
    const char *owner;
    const char *queue;
    const char *host;
    int phase;
    int order;
    int is_descending;
    int64_t offset;
    int64_t limit;
    ARRAY_OF(struct match) matches;
    int64_t tasks[PHASE_COUNT]; /* of all that match, whatever the phase that is asked for */
};

static int parse_words(struct search *search, const char *text, struct drover_error *err)
{
    struct texts words = { 0 };
    texts_split(&words, text_or(text, ""), " \t\r\n");
    ARRAY_EACH(item, &words) {
        struct word *word = ARRAY_PUSH(&search->words);
        struct drover_error ignored;
        word->text = *item;
        if (parse_integer(word->text, 1, INT64_MAX, &word->job, &ignored) < 0)
            word->job = 0;
    }
    ARRAY_CLEAR(&words);
    if (search->words.count > MAX_WORDS)
        return INVALID(err, "a search has at most %d words", MAX_WORDS);
    return 0;
}

static int parse(struct search *search, const struct question *question, struct drover_error *err)
{
    *search = (struct search){ .owner = question_text(question, "owner"),
                               .queue = question_text(question, "queue"),
                               .host = question_text(question, "host"),
                               .phase = ANY_PHASE,
                               .limit = USUAL_LIMIT };
    if (question_choice(question, "state", phase_names, &search->phase, err) < 0 ||
        question_choice(question, "sort", order_names, &search->order, err) < 0 ||
        question_choice(question, "order", direction_names, &search->is_descending, err) < 0 ||
        question_integer(question, "offset", 0, INT32_MAX, &search->offset, err) < 0 ||
        question_integer(question, "limit", 0, MAX_LIMIT, &search->limit, err) < 0)
        return -1;
    return parse_words(search, question_text(question, "q"), err);
}

static bool has_word(const struct task_row *row, const struct word *word)
{
    const char *const texts[] = { row->name, row->owner, row->project, row->queue, row->host };
    for (size_t i = 0; i < LENGTH_OF(texts); i++)
        if (texts[i] && strcasestr(texts[i], word->text))
            return true;
    return row->job == word->job;
}

static bool is_on_host(const struct task_row *row, const char *host)
{
    ARRAY_EACH(grant, &row->grants)
        if (text_equal(grant->host, host))
            return true;
    return text_equal(row->host, host);
}

static bool is_wanted(const struct search *search, const struct task_row *row)
{
    if ((search->owner && !text_equal(search->owner, row->owner)) ||
        (search->queue && !text_equal(search->queue, text_or(row->queue, ANY_QUEUE))) ||
        (search->host && !is_on_host(row, search->host)))
        return false;
    ARRAY_EACH(word, &search->words)
        if (!has_word(row, word))
            return false;
    return true;
}

static struct match key_of(const struct task_row *row, enum sort_key order)
{
    switch (order) {
    case BY_JOB:
        return (struct match){ .number = (double)row->job };
    case BY_NAME:
        return (struct match){ .text = text_or(row->name, "") };
    case BY_OWNER:
        return (struct match){ .text = text_or(row->owner, "") };
    case BY_SLOTS:
        return (struct match){ .number = (double)row->slots };
    case BY_CPU:
        return (struct match){ .number = usage_cpu_seconds(&row->usage) };
    case BY_MEMORY:
        return (struct match){ .number = (double)row->usage.max_resident_bytes };
    default:
        return (struct match){ 0 };
    }
}

static void consider(struct search *search, const struct entry *entry)
{
    if (!is_wanted(search, &entry->row))
        return;
    search->tasks[entry->phase] += entry_tasks(entry);
    if (search->phase != ANY_PHASE && search->phase != (int)entry->phase)
        return;
    struct match match = key_of(&entry->row, search->order);
    match.entry = entry;
    match.turn = search->matches.count;
    *ARRAY_PUSH(&search->matches) = match;
}

static int compare_matches(const void *a, const void *b)
{
    const struct match *left = a;
    const struct match *right = b;
    if (left->number != right->number)
        return left->number < right->number ? -1 : 1;
    int order = left->text ? strcasecmp(left->text, right->text) : 0;
    return order ? order : (left->turn > right->turn) - (left->turn < right->turn);
}

static void find(struct search *search, const struct watch *watch)
{
    ARRAY_EACH(entry, &watch->snapshot.entries)
        consider(search, entry);
    for (size_t i = watch->endings.entries.count; i-- > 0;)
        consider(search, &watch->endings.entries.items[i]);
    if (search->order != BY_TURN)
        ARRAY_SORT(&search->matches, compare_matches);
}

static json_t *describe(const struct search *search)
{
    size_t total = search->matches.count;
    json_t *rows = json_array();
    for (size_t i = search->offset; i < total && i < (size_t)(search->offset + search->limit);
         i++) {
        size_t place = search->is_descending ? total - 1 - i : i;
        json_array_append_new(rows, json_from_entry(search->matches.items[place].entry));
    }
    return json_pack("{sI so so}", "total", (json_int_t)total, "tasks",
                     json_from_phases(search->tasks, PHASE_COUNT), "rows", rows);
}

json_t *view_jobs(const struct watch *watch, const struct question *question,
                  struct drover_error *err)
{
    struct search search;
    json_t *result = NULL;
    if (parse(&search, question, err) == 0) {
        find(&search, watch);
        result = describe(&search);
    }
    ARRAY_EACH(word, &search.words)
        free(word->text);
    ARRAY_CLEAR(&search.words);
    ARRAY_CLEAR(&search.matches);
    return result;
}
