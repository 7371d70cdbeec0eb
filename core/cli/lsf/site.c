#include "cli/lsf/site.h"

#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "libdrover/words.h"
#include "model/host_groups.h"

#define CONF_FILE "lsf.conf"
#define CONF_DIRECTORY "/etc"

static int read_conf_line(struct lsf_params *params, const char *line, struct drover_error *err)
{
    static const char *const names[] = { "LSF_UNIT_FOR_LIMITS", "LSB_BSUB_PARSE_SCRIPT" };
    char *text = xmemdup(line, strcspn(line, "#\n"));
    struct texts parts = { 0 };
    texts_split(&parts, text, "=\"' \t\r");
    int status = 0;
    for (size_t i = 0; parts.count >= 2 && i < LENGTH_OF(names); i++)
        if (text_equal(parts.items[0], names[i]))
            status = lsf_params_set(params, names[i], parts.items[1], err);
    texts_clear(&parts);
    free(text);
    return status;
}

/* Nextflow and Dask take their units from this file, so bsub has to read the same ones. */
static int read_conf(struct lsf_params *params, const char *path, struct drover_error *err)
{
    struct buffer text = { 0 };
    int status = words_read_file(path, &text, err);
    params->limit_unit = KIB; /* LSF's own defaults */
    params->usage_unit = MIB;
    size_t number = 1;
    for (const char *line = text.data; status == 0 && line; line = words_next_line(line), number++)
        if (read_conf_line(params, line, err) < 0)
            status = FAIL_IN(err, "%s:%zu", path, number);
    buffer_clear(&text);
    return status;
}

int lsf_site_load(struct lsf_site *site, struct drover_error *err)
{
    if (catalog_load(&site->catalog, err) < 0 ||
        lsf_params_parse(text_or(lsf_site_setting(site, "lsf_params"), CONFIG_NONE), &site->params,
                         err) < 0)
        return -1;
    char *path = path_join(text_or(getenv("LSF_ENVDIR"), CONF_DIRECTORY), CONF_FILE);
    int status = access(path, F_OK) == 0 ? read_conf(&site->params, path, err) : 0;
    free(path);
    return status;
}

const char *lsf_site_setting(const struct lsf_site *site, const char *name)
{
    const char *value = config_get(config_single(&site->catalog.config, &global_kind), name);
    return value_is_none(value) ? NULL : value;
}

const char *lsf_default_queue(const struct lsf_site *site)
{
    static const char *const usual[] = { "normal", DEFAULT_QUEUE };
    const char *chosen = getenv("LSB_DEFAULTQUEUE");
    if (chosen && *chosen)
        return chosen;
    if (*site->params.default_queue.text)
        return site->params.default_queue.text;
    for (size_t i = 0; i < LENGTH_OF(usual); i++)
        if (config_find(&site->catalog.config, &queue_kind, usual[i]))
            return usual[i];
    struct config_objects queues = config_all(&site->catalog.config, &queue_kind);
    return queues.count ? queues.items[0].name : NULL;
}

int lsf_expand_hosts(const struct lsf_site *site, const char *name, struct texts *hosts,
                     struct drover_error *err)
{
    const struct config *config = &site->catalog.config;
    bool is_bare_group = *name != '@' && !config_find(config, &host_kind, name);
    char *full = xformat("%s%s", is_bare_group ? "@" : "", name);
    struct host_set set = { 0 };
    int status = host_set_add(&set, config, full, err);
    ARRAY_EACH(host, &set.hosts)
        texts_add(hosts, (*host)->name);
    host_set_clear(&set);
    free(full);
    return status < 0 ? INVALID(err, "%s: Bad host name, host group name or cluster name", name)
                      : 0;
}

int lsf_expand_host_list(const struct lsf_site *site, const char *list, struct texts *hosts,
                         struct drover_error *err)
{
    struct texts names = { 0 };
    texts_split(&names, list, " \t");
    int status = names.count ? 0 : INVALID(err, "the list of hosts is empty");
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = lsf_expand_hosts(site, names.items[i], hosts, err);
    texts_clear(&names);
    return status;
}

static const struct flag *find_flag(const struct syntax *syntax, const char *name)
{
    for (size_t i = 0; i < syntax->flag_count; i++)
        if (strcmp(syntax->flags[i].name, name) == 0)
            return &syntax->flags[i];
    return NULL;
}

/* Words that borrow from the command line and from the syntax. */
struct borrowed_words {
    ARRAY_MEMBERS(const char *);
};

/* Options of LSF's that are not here, and that must not be misread: "-sum" is not "-s -u m". */
static bool is_missing_option(const char *word)
{
    static const char *const names[] = { "-aps",    "-gpu", "-gpuload", "-Jd",    "-psum",
                                         "-rusage", "-sla", "-sum",     "-uname", "-WP" };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (text_equal(word, names[i]))
            return true;
    return false;
}

/*
 * Appends the flags that a word such as "-wuall" stands for. Returns false, with nothing appended,
 * unless it is such a word. One with a letter twice, such as "-app", is an option unknown here.
 */
static bool split_letters(const struct syntax *syntax, const char *word,
                          struct borrowed_words *words)
{
    size_t before = words->count;
    for (const char *letter = word + 1; *letter; letter++) {
        const struct flag *flag = find_flag(syntax, (char[]){ '-', *letter, '\0' });
        if (!flag || memchr(word + 1, *letter, (size_t)(letter - word - 1))) {
            words->count = before;
            return false;
        }
        *ARRAY_PUSH(words) = flag->name;
        if (flag->argument && letter[1]) {
            *ARRAY_PUSH(words) = letter + 1;
            break;
        }
    }
    return words->count > before;
}

int lsf_parse_flags(const struct syntax *syntax, char **words, void *context)
{
    struct borrowed_words split = { 0 };
    bool is_argument = false;
    for (; *words; words++) {
        if (is_argument || **words != '-' || find_flag(syntax, *words) ||
            is_missing_option(*words) || !split_letters(syntax, *words, &split))
            *ARRAY_PUSH(&split) = *words;
        const struct flag *last = find_flag(syntax, split.items[split.count - 1]);
        is_argument = !is_argument && last && last->argument;
    }
    *ARRAY_PUSH(&split) = NULL;
    int status = flags_parse(syntax, (char **)split.items, context);
    ARRAY_CLEAR(&split);
    return status == EXIT_FAILURE ? EXIT_LSF : status;
}
