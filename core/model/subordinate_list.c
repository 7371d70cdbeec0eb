#include "model/subordinate_list.h"
#include "base/units.h"

#include <string.h>

#define SLOT_WISE "slots="
#define PUNCTUATION "=:(),"

/* Drops the blanks next to punctuation, and makes commas of the others. The caller frees it. */
static char *without_blanks(const char *text)
{
    struct texts words = { 0 };
    struct buffer tight = { 0 };
    texts_split(&words, text, " \t");
    ARRAY_EACH(word, &words) {
        if (tight.size && !strchr(PUNCTUATION, tight.data[tight.size - 1]) &&
            !strchr(PUNCTUATION, **word))
            buffer_add_text(&tight, ",");
        buffer_add_text(&tight, *word);
    }
    texts_clear(&words);
    return buffer_take_text(&tight);
}

static int read_threshold(const char *rest, struct subordinate *subordinate,
                          struct drover_error *err)
{
    if (!*rest)
        return 0;
    if (*rest != '=' || parse_integer(rest + 1, 0, INT32_MAX, &subordinate->threshold, err) < 0)
        return INVALID(err, "\"%s%s\" is not QUEUE or QUEUE=SLOTS, nor part of slots=N(QUEUE,...)",
                       subordinate->queue, rest);
    return 0;
}

static int read_order(const char *rest, struct subordinate *subordinate, struct drover_error *err)
{
    struct texts parts = { 0 };
    texts_split(&parts, rest, ":");
    size_t next = 0;
    int64_t seq_no;
    if (parts.count && parse_integer(parts.items[0], 0, INT32_MAX, &seq_no, err) == 0) {
        subordinate->seq_no = seq_no;
        next++;
    }
    if (next < parts.count) {
        subordinate->longest_first = strcasecmp(parts.items[next], "lr") == 0;
        next += subordinate->longest_first || strcasecmp(parts.items[next], "sr") == 0;
    }
    bool is_all_read = next == parts.count;
    texts_clear(&parts);
    if (!is_all_read)
        return INVALID(err, "\"%s%s\" is not QUEUE[:SEQ_NO][:sr|:lr]", subordinate->queue, rest);
    return 0;
}

static int read_item(const char *item, struct subordinate_list *list, struct drover_error *err)
{
    size_t length = strcspn(item, PUNCTUATION);
    if (length == 0)
        return INVALID(err, "\"%s\" does not start with the name of a queue", item);
    if (list->count == SUBORDINATES_MAX)
        return INVALID(err, "it may name at most %d queues", SUBORDINATES_MAX);
    struct subordinate *added = ARRAY_PUSH(list);
    added->queue = xmemdup(item, length);
    ARRAY_EACH(other, list)
        if (other != added && text_equal(other->queue, added->queue))
            return INVALID(err, "\"%s\" is given twice", added->queue);
    return (list->slots ? read_order : read_threshold)(item + length, added, err);
}

static int read_items(const char *text, struct subordinate_list *list, struct drover_error *err)
{
    struct texts items = { 0 };
    texts_split(&items, text, ",");
    int status = items.count ? 0 : INVALID(err, "it names no queue; write NONE for none");
    for (size_t i = 0; status == 0 && i < items.count; i++)
        status = read_item(items.items[i], list, err);
    texts_clear(&items);
    return status;
}

/* Cuts up the text, which follows "slots=". */
static int read_slot_wise(char *text, struct subordinate_list *list, struct drover_error *err)
{
    char *opening = strchr(text, '(');
    char *closing = strchr(text, ')');
    if (!opening || !closing || closing[1])
        return INVALID(err, "write slots=N(QUEUE,...), with nothing after the \")\"");
    *opening = '\0';
    *closing = '\0';
    if (parse_integer(text, 1, INT32_MAX, &list->slots, err) < 0)
        return FAIL_IN(err, "slots");
    return read_items(opening + 1, list, err);
}

int subordinate_list_parse(const char *text, struct subordinate_list *list,
                           struct drover_error *err)
{
    *list = (struct subordinate_list){ 0 };
    if (value_is_none(text))
        return 0;
    char *tight = without_blanks(text);
    int status = strncasecmp(tight, SLOT_WISE, strlen(SLOT_WISE)) == 0
                     ? read_slot_wise(tight + strlen(SLOT_WISE), list, err)
                     : read_items(tight, list, err);
    free(tight);
    return status;
}

void subordinate_list_clear(struct subordinate_list *list)
{
    ARRAY_EACH(subordinate, list)
        free(subordinate->queue);
    ARRAY_CLEAR(list);
}

int subordinate_list_check(const char *value, struct drover_error *err)
{
    struct subordinate_list list;
    int status = subordinate_list_parse(value, &list, err);
    subordinate_list_clear(&list);
    return status;
}
