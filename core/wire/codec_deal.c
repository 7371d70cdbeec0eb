#include "wire/codec_deal.h"

#include <stdint.h>

#include "wire/precheck.h"

/* A hand's count of fields is known only at the end, so its header has a fixed size. */
#define MAP16 "\xde\0\0"

enum {
    MAP16_SIZE = 3
};

struct cursor {
    const char *next;
    const char *end;
};

static bool skip_value(struct cursor *cursor)
{
    size_t size = precheck_value_size(cursor->next, (size_t)(cursor->end - cursor->next));
    cursor->next += size;
    return size > 0;
}

static void set_count(struct buffer *hand, size_t header, size_t count)
{
    hand->data[header + 1] = (char)(count >> 8);
    hand->data[header + 2] = (char)count;
}

static int first_of(unsigned hands)
{
    return __builtin_ctz(hands);
}

static bool deal_record(const struct deal *deal, struct cursor *cursor, struct buffer *hands);

/* Returns the hands that got the field, or 0 if it is malformed. */
static unsigned deal_field(const struct deal *deal, struct cursor *cursor, struct buffer *hands)
{
    const char *field = cursor->next;
    if (field == cursor->end)
        return 0;
    unsigned number = (unsigned char)*field; /* msgpack writes a small number as itself */
    if (number < DEAL_NUMBERS)
        cursor->next++;
    else if (!skip_value(cursor))
        return 0;
    bool is_nested = deal->nested && number == deal->nested;
    unsigned takers =
        number < DEAL_NUMBERS && deal->hands[number] ? deal->hands[number] : deal->usual;
    if (is_nested)
        takers = (1U << DEAL_HANDS) - 1;
    else if (!skip_value(cursor))
        return 0;
    for (unsigned rest = takers; rest; rest &= rest - 1)
        buffer_add(&hands[first_of(rest)], field, (size_t)(cursor->next - field));
    return !is_nested || deal_record(deal->inner, cursor, hands) ? takers : 0;
}

static bool deal_record(const struct deal *deal, struct cursor *cursor, struct buffer *hands)
{
    size_t fields;
    size_t size = precheck_map_header(cursor->next, (size_t)(cursor->end - cursor->next), &fields);
    if (size == 0 || fields > UINT16_MAX)
        return false;
    cursor->next += size;
    size_t headers[DEAL_HANDS];
    size_t counts[DEAL_HANDS] = { 0 };
    for (unsigned hand = 0; hand < DEAL_HANDS; hand++) {
        headers[hand] = hands[hand].size;
        buffer_add(&hands[hand], MAP16, MAP16_SIZE);
    }
    for (; fields > 0; fields--) {
        unsigned takers = deal_field(deal, cursor, hands);
        if (!takers)
            return false;
        for (; takers; takers &= takers - 1)
            counts[first_of(takers)]++;
    }
    for (unsigned hand = 0; hand < DEAL_HANDS; hand++)
        set_count(&hands[hand], headers[hand], counts[hand]);
    return true;
}

bool codec_deal(const struct deal *deal, const void *data, size_t size,
                struct buffer hands[DEAL_HANDS])
{
    struct cursor cursor = { data, (const char *)data + size };
    return deal_record(deal, &cursor, hands) && cursor.next == cursor.end;
}
