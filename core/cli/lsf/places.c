#include "cli/lsf/places.h"

#include <inttypes.h>
#include <string.h>

#define OTHERS "others"

/* One word of -m. */
struct place {
    char *name; /* as it follows QUEUE@: a host, or a group with its "@". NULL for the others */
    struct texts hosts;
    int64_t preference;
    bool is_first; /* the job's script may run there */
};

struct places {
    ARRAY_MEMBERS(struct place);
};

int places_take_queues(struct request *request, const struct lsf_site *site, const char *list,
                       struct drover_error *err)
{
    texts_split(&request->hard_queues, list, " \t,");
    ARRAY_EACH(name, &request->hard_queues)
        if (!config_find(&site->catalog.config, &queue_kind, *name))
            return INVALID(err, "%s: No such queue", *name);
    return request->hard_queues.count ? 0 : INVALID(err, "the list of queues is empty");
}

static int read_place(struct place *place, const struct lsf_site *site, char *word,
                      struct drover_error *err)
{
    char *mark = word + strcspn(word, "+!");
    place->is_first = text_equal(mark, "!");
    place->preference = *mark == '+';
    if (*mark && mark[1] && parse_integer(mark + 1, 0, INT32_MAX, &place->preference, err) < 0)
        return FAIL_IN(err, "%s", word);
    *mark = '\0';
    if (text_equal(word, OTHERS))
        return 0;
    bool is_bare_group = *word != '@' && !config_find(&site->catalog.config, &host_kind, word);
    place->name = xformat("%s%s", is_bare_group ? "@" : "", word);
    return lsf_expand_hosts(site, word, &place->hosts, err);
}

static void add_instances(struct texts *instances, const struct texts *queues,
                          const struct place *place)
{
    if (queues->count == 0)
        texts_adopt(instances, xformat("*@%s", place->name));
    ARRAY_EACH(queue, queues)
        texts_adopt(instances, xformat("%s@%s", *queue, place->name));
}

static void narrow(struct request *request, const struct places *places)
{
    struct texts instances = { 0 };
    bool allows_others = false;
    ARRAY_EACH(place, places) {
        allows_others = allows_others || !place->name;
        if (place->name)
            add_instances(&instances, &request->hard_queues, place);
        if (place->name && place->is_first)
            add_instances(&request->master_queues, &request->hard_queues, place);
    }
    texts_clear(allows_others ? &instances : &request->hard_queues);
    if (!allows_others)
        request->hard_queues = instances;
}

/* The key is 0 on the hosts that are not named, and the lower the more a host is preferred. */
static void prefer(struct request *request, const struct places *places)
{
    int64_t usual = 0;
    ARRAY_EACH(place, places)
        if (!place->name)
            usual = place->preference;
    struct buffer key = { 0 };
    ARRAY_EACH(place, places)
        for (size_t i = 0; place->preference != usual && i < place->hosts.count; i++)
            buffer_printf(&key, "%s(hostname=='%s')*(%" PRId64 ")", key.size ? "+" : "",
                          place->hosts.items[i], usual - place->preference);
    if (key.size)
        *ARRAY_INSERT(&request->order, 0) = buffer_take_text(&key);
}

int places_take_hosts(struct request *request, const struct lsf_site *site, const char *list,
                      struct drover_error *err)
{
    struct texts words = { 0 };
    struct places places = { 0 };
    texts_split(&words, list, " \t,");
    int status = words.count ? 0 : INVALID(err, "the list of hosts is empty");
    if (words.count > REQUEST_MAX_ITEMS)
        status = INVALID(err, "at most %d hosts can be named; use a group", REQUEST_MAX_ITEMS);
    for (size_t i = 0; status == 0 && i < words.count; i++)
        status = read_place(ARRAY_PUSH(&places), site, words.items[i], err);
    if (status == 0) {
        narrow(request, &places);
        prefer(request, &places);
    }
    ARRAY_EACH(place, &places) {
        free(place->name);
        texts_clear(&place->hosts);
    }
    ARRAY_CLEAR(&places);
    texts_clear(&words);
    return status;
}
