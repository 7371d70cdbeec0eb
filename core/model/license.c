#include "model/license.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#define EITHER "||"
#define BOTH "&&"
#define DURATION "duration="
#define BLANKS " \t"
#define SHORTEST_SECONDS 0.001

enum {
    OPERATOR_LENGTH = 2
};

static bool is_operator(const char *text)
{
    return text_starts_with(text, EITHER) || text_starts_with(text, BOTH);
}

char *license_close_gaps(const char *list)
{
    struct buffer closed = { 0 };
    while (*list) {
        size_t gap = strspn(list, BLANKS);
        if (is_operator(list + gap)) {
            buffer_add(&closed, list + gap, OPERATOR_LENGTH);
            list += gap + OPERATOR_LENGTH;
            list += strspn(list, BLANKS);
        } else {
            buffer_add(&closed, list, MAX(gap, 1));
            list += MAX(gap, 1);
        }
    }
    return buffer_take_text(&closed);
}

static int add_term(struct license_terms *terms, struct license_term term, struct drover_error *err)
{
    if (terms->count && terms->items->resource->is_remote != term.resource->is_remote)
        return INVALID(err,
                       "one job cannot have both \"%s\" and \"%s\", since only one of them comes "
                       "from the authority",
                       terms->items->resource->name, term.resource->name);
    ARRAY_EACH(other, terms)
        if (other->alternative == term.alternative && other->resource == term.resource)
            return INVALID(err, "licence \"%s\" is asked for twice; add the seats up",
                           term.resource->name);
    if (terms->count == LICENSE_MAX_TERMS)
        return INVALID(err, "a job's alternatives may name licences %d times in all",
                       LICENSE_MAX_TERMS);
    *ARRAY_PUSH(terms) = term;
    return 0;
}

static int parse_promise(const char *text, double *seconds, struct drover_error *err)
{
    if (strncasecmp(text, DURATION, strlen(DURATION)) != 0)
        return INVALID(err, "\"%s\" is not " DURATION "TIME", text);
    if (parse_duration(text + strlen(DURATION), seconds, err) < 0)
        return -1;
    return *seconds >= SHORTEST_SECONDS ? 0 : INVALID(err, "a duration must be more than 0");
}

/* It cuts `text` up. */
static int parse_term(const struct resources *resources, char *text, struct license_term *term,
                      struct drover_error *err)
{
    const char *name = strsep(&text, "=");
    if (!*name || !text)
        return INVALID(err, "\"%s\" is not LICENCE=SEATS", name);
    term->resource = resources_find(resources, name);
    if (!term->resource)
        return resources_refuse_unknown(resources, name, err);
    if (!term->resource->is_brokered)
        return INVALID(err, "\"%s\" is no licence; see \"drover license status\"", name);
    const char *seats = strsep(&text, ":");
    if (parse_integer(seats, 1, LICENSE_MAX_SEATS, &term->seats, err) < 0 ||
        (text && parse_promise(text, &term->seconds, err) < 0))
        return FAIL_IN(err, "%s", name);
    return 0;
}

int license_parse(const struct resources *resources, const char *text, struct license_terms *terms,
                  struct drover_error *err)
{
    for (size_t alternative = 0;; text += OPERATOR_LENGTH) {
        size_t length = 0;
        while (text[length] && !is_operator(text + length))
            length++;
        struct license_term term = { .alternative = alternative };
        char *piece = xmemdup(text, length);
        int status = parse_term(resources, piece, &term, err);
        free(piece);
        if (status < 0 || add_term(terms, term, err) < 0)
            return -1;
        text += length;
        if (!*text)
            return 0;
        alternative += text_starts_with(text, EITHER);
    }
}

int license_parse_item(const struct resources *resources, const struct setting *item,
                       struct license_terms *terms, struct drover_error *err)
{
    if (text_equal(item->value, "0"))
        return 0;
    char *text = xformat("%s=%s", item->name, text_or(item->value, ""));
    int status = license_parse(resources, text, terms, err);
    free(text);
    return status;
}

static size_t count_alternatives(const struct license_terms *terms)
{
    return terms->count ? terms->items[terms->count - 1].alternative + 1 : 1;
}

static int copy_alternative(const struct license_terms *from, size_t which,
                            struct license_terms *to, size_t number, struct drover_error *err)
{
    ARRAY_EACH(term, from) {
        struct license_term copy = *term;
        copy.alternative = number;
        if (term->alternative == which && add_term(to, copy, err) < 0)
            return -1;
    }
    return 0;
}

/* Makes `terms` stand for what it did and `more` as well: each alternative with each. */
static int multiply(struct license_terms *terms, const struct license_terms *more,
                    struct drover_error *err)
{
    struct license_terms product = { 0 };
    size_t columns = count_alternatives(more);
    int status = 0;
    for (size_t i = 0; status == 0 && i < count_alternatives(terms) * columns; i++)
        if (copy_alternative(terms, i / columns, &product, i, err) < 0 ||
            copy_alternative(more, i % columns, &product, i, err) < 0)
            status = -1;
    ARRAY_CLEAR(terms);
    *terms = product;
    return status;
}

int license_gather(const struct resources *resources, const struct settings *requests,
                   struct license_terms *terms, struct drover_error *err)
{
    int status = 0;
    for (size_t i = 0; status == 0 && i < requests->count; i++) {
        const struct resource *resource = resources_find(resources, requests->items[i].name);
        if (!resource || !resource->is_brokered)
            continue;
        struct license_terms more = { 0 };
        status = license_parse_item(resources, &requests->items[i], &more, err);
        if (status == 0)
            status = multiply(terms, &more, err);
        ARRAY_CLEAR(&more);
    }
    return status;
}

char *license_format(const struct license_terms *terms)
{
    if (terms->count == 0)
        return NULL;
    struct buffer text = { 0 };
    ARRAY_EACH(term, terms) {
        if (term != terms->items)
            buffer_add_text(&text, term->alternative == term[-1].alternative ? BOTH : EITHER);
        buffer_printf(&text, "%s=%" PRId64, term->resource->name, term->seats);
        if (isinf(term->seconds))
            buffer_add_text(&text, ":" DURATION "INFINITY");
        else if (term->seconds > 0)
            buffer_printf(&text, ":" DURATION "%.15g", term->seconds);
    }
    return buffer_take_text(&text);
}

char *license_seats_only(const char *request)
{
    if (!request)
        return NULL;
    struct buffer seats = { 0 };
    while (*request) {
        size_t length = strcspn(request, ":");
        buffer_add(&seats, request, length);
        request += length + strcspn(request + length, "&|");
    }
    return buffer_take_text(&seats);
}

void license_write_down(const struct resources *resources, const struct license_terms *terms,
                        struct settings *requests)
{
    ARRAY_EACH(resource, resources) {
        if (!resource->is_brokered)
            continue;
        int64_t most = 0;
        ARRAY_EACH(term, terms)
            if (term->resource == resource)
                most = MAX(most, term->seats);
        if (most)
            settings_put(requests, resource->name, label_format("%" PRId64, most).text);
        else
            settings_remove(requests, resource->name);
    }
}
