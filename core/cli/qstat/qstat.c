/* qstat's command line, with its defaults files. */
#include "cli/qstat/qstat.h"

#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "cli/flags.h"
#include "libdrover/option_values.h"
#include "libdrover/words.h"

enum {
    FLAG_EXPLAIN,
    FLAG_EXT,
    FLAG_FULL,
    FLAG_OFFERS,
    FLAG_G,
    FLAG_J,
    FLAG_L,
    FLAG_NCB,
    FLAG_NE,
    FLAG_PE,
    FLAG_PRI,
    FLAG_Q,
    FLAG_QS,
    FLAG_R,
    FLAG_S,
    FLAG_T,
    FLAG_USERS,
    FLAG_ACCESS,
    FLAG_URG,
    FLAG_W,
    FLAG_WIDE,
    FLAG_XML,
    FLAG_JSON,
};

static const struct flag flags[] = {
    [FLAG_EXPLAIN] = { "-explain", "a|c|A|E", "as -f, and say why a queue takes no jobs" },
    [FLAG_EXT] = { "-ext", NULL, "add project, usage and ticket columns" },
    [FLAG_FULL] = { "-f", NULL, "list the queue instances, each with its jobs" },
    [FLAG_OFFERS] = { "-F", "[NAME,...]", "as -f, with the queues' resources" },
    [FLAG_G] = { "-g", "c|d|t", "a line for each cluster queue, array task, or parallel slot" },
    [FLAG_J] = { "-j", "[JOB,...]", "all about these jobs, and why they wait" },
    [FLAG_L] = { "-l", "NAME=VALUE,...", "only queues that offer these resources" },
    [FLAG_NCB] = { "-ncb", NULL, "leave core binding out of -r" },
    [FLAG_NE] = { "-ne", NULL, "with -f, hide empty queues" },
    [FLAG_PE] = { "-pe", "NAME,...", "only queues that offer one of these parallel environments" },
    [FLAG_PRI] = { "-pri", NULL, "add priority columns" },
    [FLAG_Q] = { "-q", "QUEUE[@HOST],...", "only these queues, and the jobs in or bound for them" },
    [FLAG_QS] = { "-qs", "a|d|s|u|E", "only queues in one of these states" },
    [FLAG_R] = { "-r", NULL, "add each job's whole name and requests" },
    [FLAG_S] = { "-s", "p|r|s|z|h|a",
                 "pending, running, suspended, just finished, held (hu ho hs hd hj ha), all" },
    [FLAG_T] = { "-t", NULL, "as -g t, under Grid Engine's longer heading" },
    [FLAG_USERS] = { "-u", "USER,...", "these users' jobs, not yours; \"*\" for everyone's" },
    [FLAG_ACCESS] = { "-U", "USER,...", "only queues that one of these users may use" },
    [FLAG_URG] = { "-urg", NULL, "add urgency columns" },
    [FLAG_W] = { "-w", NULL, "as --wide" },
    [FLAG_WIDE] = { "--wide", NULL, "show whole job, user and queue names" },
    [FLAG_XML] = { "-xml", NULL, "print XML" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

int choose_format(enum output_format *format, enum output_format wanted, struct drover_error *err)
{
    if (*format != FORMAT_TEXT && *format != wanted)
        return INVALID(err, "-xml and --json exclude each other; give one of them");
    *format = wanted;
    return 0;
}

static int take_grouping(struct qstat_options *options, const char *letters,
                         struct drover_error *err)
{
    if (!*letters || letters[strspn(letters, "cdt")])
        return INVALID(err, "\"%s\" is not made of the letters c, d and t", letters);
    options->summary |= strchr(letters, 'c') != NULL;
    options->each_task |= strchr(letters, 'd') != NULL;
    options->each_slot |= strchr(letters, 't') != NULL;
    return 0;
}

static int take_states(struct qstat_options *options, const char *letters, struct drover_error *err)
{
    for (const char *c = letters; *c; c++) {
        if (*c == 'h' && c[1] && strchr("uosdja", c[1]))
            c++;
        else if (!strchr("prszha", *c))
            return INVALID(err, "\"%s\" is not made of p, r, s, z, h, hu, ho, hs, hd, hj, ha and a",
                           letters);
    }
    text_replace(&options->states, letters);
    return 0;
}

static void take_switch(struct qstat_options *options, int which)
{
    options->extended |= which == FLAG_EXT;
    options->full |= which == FLAG_FULL || which == FLAG_EXPLAIN || which == FLAG_OFFERS;
    options->explain |= which == FLAG_EXPLAIN;
    options->offers |= which == FLAG_OFFERS;
    options->describe |= which == FLAG_J;
    options->no_binding |= which == FLAG_NCB;
    options->hide_empty |= which == FLAG_NE;
    options->priorities |= which == FLAG_PRI;
    options->requests |= which == FLAG_R;
    options->each_slot |= which == FLAG_T;
    options->task_columns |= which == FLAG_T;
    options->urgency |= which == FLAG_URG;
    options->wide |= which == FLAG_W || which == FLAG_WIDE;
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct qstat_options *options = context;
    take_switch(options, which);
    switch (which) {
    case FLAG_OPERAND:
        if (!options->describe)
            return flags_refuse_operand(argument, err);
        return flags_add_targets(&options->selection, argument, err);
    case FLAG_J:
        return argument ? flags_add_targets(&options->selection, argument, err) : 0;
    case FLAG_XML:
    case FLAG_JSON:
        return choose_format(&options->format, which == FLAG_XML ? FORMAT_XML : FORMAT_JSON, err);
    case FLAG_OFFERS:
        flags_add_list(&options->wanted_offers, text_or(argument, ""));
        return 0;
    case FLAG_ACCESS:
        flags_add_list(&options->filter.request.users, argument);
        return 0;
    case FLAG_G:
        return take_grouping(options, argument, err);
    case FLAG_L:
        return resources_parse_list(argument, &options->filter.request.hard, err);
    case FLAG_PE:
        return queue_filter_pe(&options->filter, argument);
    case FLAG_Q:
        flags_add_list(&options->filter.request.hard_queues, argument);
        return 0;
    case FLAG_QS:
        return queue_filter_states(&options->filter, argument, err);
    case FLAG_S:
        return take_states(options, argument, err);
    case FLAG_USERS:
        flags_add_list(&options->selection.users, argument);
        return 0;
    default:
        return 0;
    }
}

static const struct syntax syntax = { "qstat [OPTION...]", "Lists jobs and queues.\n", FLAGS(flags),
                                      .take = take };

/* The users named later replace those named earlier, so that -u can narrow a default of "*". */
static int parse_words(char **words, struct qstat_options *options)
{
    struct texts earlier_users = options->selection.users;
    options->selection.users = (struct texts){ 0 };
    int status = flags_parse(&syntax, words, options);
    if (options->selection.users.count)
        texts_clear(&earlier_users);
    else
        options->selection.users = earlier_users;
    return status;
}

static int read_words(const char *path, struct texts *words, struct drover_error *err)
{
    struct buffer text = { 0 };
    int status = words_read_file(path, &text, err);
    size_t number = 1;
    for (const char *line = text.data; status == 0 && line; line = words_next_line(line), number++)
        if (words_split(line, words, err) < 0)
            status = FAIL_IN(err, "%s:%zu", path, number);
    buffer_clear(&text);
    ARRAY_EACH(word, words) {
        char *plain = words_unquote(*word);
        free(*word);
        *word = plain;
    }
    return status;
}

static int parse_defaults(const char *directory, const char *name, struct qstat_options *options)
{
    char *path = path_join(directory, name);
    struct texts words = { 0 };
    struct drover_error err;
    int status = FLAGS_PROCEED;
    if (access(path, F_OK) == 0 && read_words(path, &words, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (words.count && (status = parse_words(texts_vector(&words), options)) == EXIT_FAILURE)
        say_on_stderr("qstat: that option is in %s", path);
    texts_clear(&words);
    free(path);
    return status;
}

int qstat_main(struct drover_client *client, char **words)
{
    struct qstat_options options = { 0 };
    const char *home = getenv("HOME");
    int status = parse_defaults(client->root, PATH_SITE_QSTAT, &options);
    if (status == FLAGS_PROCEED && home)
        status = parse_defaults(home, ".sge_qstat", &options);
    if (status == FLAGS_PROCEED)
        status = parse_words(words, &options);
    struct drover_error err;
    if (status == FLAGS_PROCEED && offers_choose(client, &options.wanted_offers, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    if (status == FLAGS_PROCEED)
        status = (options.describe ? qstat_describe : qstat_list)(client, &options);
    record_clear(&selection_schema, &options.selection);
    queue_filter_clear(&options.filter);
    texts_clear(&options.wanted_offers);
    free(options.states);
    return status;
}
