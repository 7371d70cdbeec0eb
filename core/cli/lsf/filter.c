#include "cli/lsf/filter.h"

#include <string.h>

#include "cli/lsf/old_cluster.h"

/* Reads "[1-3,7]", which ends the text. */
static int read_brackets(const char *text, struct indexes *indexes, struct drover_error *err)
{
    size_t length = strcspn(text, "]");
    if (!text[length] || text[length + 1])
        return INVALID(err, "\"%s\" is not a list of indexes in brackets", text);
    char *list = xmemdup(text + 1, length - 1);
    int status = text_equal(list, "*") ? 0 : indexes_parse(list, 1, indexes, err);
    free(list);
    return status;
}

int lsf_filter_job(struct lsf_filter *filter, const char *word, struct drover_error *err)
{
    char *number = xmemdup(word, strcspn(word, "["));
    const char *brackets = word + strlen(number);
    int64_t job;
    int status = parse_integer(number, *brackets ? 1 : 0, INT64_MAX - 1, &job, err);
    free(number);
    if (status < 0)
        return INVALID(err, "%s: Illegal job ID", word);
    if (job == 0) {
        filter->takes_all = true;
        return 0;
    }
    struct lsf_target *target = ARRAY_PUSH(&filter->targets);
    *target = (struct lsf_target){ .job = job, .word = word };
    return *brackets ? read_brackets(brackets, &target->indexes, err) : 0;
}

int lsf_filter_name(struct lsf_filter *filter, const char *name, struct drover_error *err)
{
    struct buffer pattern = { 0 };
    for (; *name && *name != '['; name++) {
        if (*name == '?' || *name == '\\')
            buffer_add_char(&pattern, '\\');
        buffer_add_char(&pattern, *name);
    }
    free(filter->name);
    filter->name = buffer_take_text(&pattern);
    ARRAY_CLEAR(&filter->name_indexes);
    return *name ? read_brackets(name, &filter->name_indexes, err) : 0;
}

static int take_user(struct lsf_filter *filter, const struct lsf_site *site, const char *name,
                     struct drover_error *err)
{
    const struct config_object *set = config_find(&site->catalog.config, &user_set_kind, name);
    size_t before = filter->users.count;
    if (set)
        config_get_names(set, "entries", &filter->users);
    else
        texts_add(&filter->users, text_equal(name, "all") ? "*" : name);
    for (size_t i = before; i < filter->users.count; i++)
        if (*filter->users.items[i] == '@')
            return INVALID(err, "%s holds the Unix group %s; name its users", name,
                           filter->users.items[i]);
    return filter->users.count > before && *name ? 0 : INVALID(err, "\"%s\" names no user", name);
}

int lsf_filter_take(struct lsf_filter *filter, const struct lsf_site *site, int which,
                    const char *argument, struct drover_error *err)
{
    switch (which) {
    case FILTER_GROUP:
        filter->group = argument;
        return 0;
    case FILTER_NAME:
        return lsf_filter_name(filter, argument, err);
    case FILTER_HOSTS:
        return lsf_expand_host_list(site, argument, &filter->hosts, err);
    case FILTER_PROJECT:
        filter->project = argument;
        return 0;
    case FILTER_QUEUE:
        filter->queue = argument;
        if (config_find(&site->catalog.config, &queue_kind, argument) ||
            old_cluster_has_queue(site, argument))
            return 0;
        return INVALID(err, "%s: No such queue", argument);
    case FILTER_USER:
        return take_user(filter, site, argument, err);
    default:
        return lsf_filter_job(filter, argument, err);
    }
}

bool lsf_filter_narrows(const struct lsf_filter *filter)
{
    return filter->users.count || filter->hosts.count || filter->queue || filter->project ||
           filter->group || filter->name;
}

bool lsf_filter_unknown_words(const struct lsf_filter *filter, char **words, struct texts *rest)
{
    bool has_unknown = false;
    size_t next = 0;
    for (; *words; words++) {
        const struct lsf_target *target = NULL;
        if (next < filter->targets.count && filter->targets.items[next].word == *words)
            target = &filter->targets.items[next++];
        has_unknown = has_unknown || (target && !target->is_known);
        if (!target || !target->is_known)
            texts_add(rest, *words);
    }
    return has_unknown;
}

void lsf_filter_clear(struct lsf_filter *filter)
{
    ARRAY_EACH(target, &filter->targets)
        ARRAY_CLEAR(&target->indexes);
    ARRAY_CLEAR(&filter->targets);
    texts_clear(&filter->users);
    texts_clear(&filter->hosts);
    text_replace(&filter->name, NULL);
    ARRAY_CLEAR(&filter->name_indexes);
}
