#include "libdrover/pbs.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/dates.h"
#include "base/paths.h"
#include "base/saved_text.h"
#include "libdrover/pbs_resources.h"
#include "libdrover/words.h"
#include "model/lsf_words.h"

#define DIRECTIVE "#PBS"
#define BLANKS " \t\r"
#define INDEX "${PBS_ARRAYID}"

enum {
    MAX_OPTIONS = 10000
};

/* Where one of the two output streams goes. */
struct output {
    char *path; /* NULL for the default */
    bool is_kept_at_home;
};

/* What the lines add up to, where one option's meaning depends on another. */
struct reader {
    struct mentions *mentions;
    const struct mentions *words;
    const char *place;
    size_t option_count;
    struct pbs_resources resources;
    struct texts queues;
    struct output outputs[2]; /* standard output, and standard error */
    char joined_into;         /* 'o', 'e', or 0 */
    char *indexes;
    bool is_torque_array;
};

typedef int pbs_take(struct reader *reader, char letter, const char *value,
                     struct drover_error *err);

/* All of these share one signature, and few need the whole of it. */
#define TAKE(name)                                                 \
    static int name(__attribute__((unused)) struct reader *reader, \
                    __attribute__((unused)) char letter,           \
                    __attribute__((unused)) const char *value,     \
                    __attribute__((unused)) struct drover_error *err)

static bool is_on_command_line(const struct reader *reader, const char *name)
{
    ARRAY_EACH(mention, reader->words)
        if (text_equal(mention->option->name, name))
            return true;
    return false;
}

static void mention(const struct reader *reader, const char *name, const char *value)
{
    mentions_add(reader->mentions, options_find(name), value, NULL, reader->place);
}

TAKE(take_as_it_is)
{
    mention(reader, (char[]){ '-', letter, '\0' }, *value ? value : NULL);
    return 0;
}

static int apply_name(struct job_options *options, const struct option *option,
                      char *const *arguments, struct drover_error *err)
{
    (void)option;
    (void)err;
    free(options->submission.spec.name);
    options->submission.spec.name = lsf_valid_name(arguments[0]);
    return 0;
}

/* PBS allows names that qsub -N does not. */
TAKE(take_name)
{
    static const struct option option = { .name = "-N", .apply = apply_name };
    mentions_add(reader->mentions, &option, value, NULL, reader->place);
    return 0;
}

TAKE(take_queue)
{
    texts_clear(&reader->queues);
    if (*value != '@' && !is_on_command_line(reader, "-q"))
        texts_adopt(&reader->queues, xmemdup(value, strcspn(value, "@")));
    return 0;
}

TAKE(take_resources)
{
    return pbs_resources_add(&reader->resources, value, reader->place, err);
}

TAKE(take_exclusive)
{
    mention(reader, "-l", "exclusive");
    return 0;
}

TAKE(take_directory)
{
    mention(reader, "-wd", value);
    return 0;
}

static void replace_all(char **text, const char *old, const char *new)
{
    struct buffer changed = { 0 };
    for (const char *next = *text; *next;) {
        bool matches = text_starts_with(next, old);
        buffer_add(&changed, matches ? new : next, matches ? strlen(new) : 1);
        next += matches ? strlen(old) : 1;
    }
    free(*text);
    *text = buffer_take_text(&changed);
}

/* A path starts from where qsub runs, not from the job's directory. The file is not copied. */
TAKE(take_path)
{
    size_t host_length = strcspn(value, ":/");
    char *path = xstrdup(value[host_length] == ':' ? value + host_length + 1 : value);
    char *here = get_current_dir_name();
    if (!here) {
        free(path);
        return FAIL(err, "cannot tell the current directory: %m");
    }
    replace_all(&path, "${PBS_O_WORKDIR}", here);
    replace_all(&path, "$PBS_O_WORKDIR", here);
    replace_all(&path, "^array_index^", INDEX);
    bool is_rooted =
        *path == '~' || text_starts_with(path, "$HOME") || text_starts_with(path, "${HOME}");
    struct output *output = &reader->outputs[letter == 'e'];
    free(output->path);
    output->path = is_rooted ? xstrdup(path) : path_join(here, path);
    free(here);
    free(path);
    return 0;
}

TAKE(take_join)
{
    if (!text_equal(value, "oe") && !text_equal(value, "eo") && !text_equal(value, "n"))
        return INVALID(err, "\"%s\" is not oe, eo or n", value);
    reader->joined_into = *value;
    if (*value == 'n')
        reader->joined_into = '\0';
    return 0;
}

/* Files are always written where they are to stay, which is what "d" asks for. */
TAKE(take_keep)
{
    if (value[strspn(value, "oedn")])
        return INVALID(err, "\"%s\" is not made of the letters o, e, d and n", value);
    bool is_direct = strchr(value, 'd');
    reader->outputs[0].is_kept_at_home = !is_direct && strchr(value, 'o');
    reader->outputs[1].is_kept_at_home = !is_direct && strchr(value, 'e');
    return 0;
}

TAKE(take_array)
{
    char *list = xmemdup(value, strcspn(value, "%"));
    const char *limit = value + strlen(list);
    struct indexes indexes = { 0 };
    int status = indexes_parse(list, 0, &indexes, err);
    ARRAY_CLEAR(&indexes);
    if (!is_on_command_line(reader, "-t"))
        text_replace(&reader->indexes, list);
    free(list);
    reader->is_torque_array = letter == 't';
    if (*limit)
        mention(reader, "-tc", limit + 1);
    return status;
}

/* A time of day alone is the next such. */
TAKE(take_date)
{
    int64_t moment;
    if (strcspn(value, ".") != strlen("hhmm"))
        return take_as_it_is(reader, letter, value, err);
    const char *seconds = value[strlen("hhmm")] ? value + strlen("hhmm.") : "00";
    struct label time_of_day = label_format("%.2s:%.2s:%s", value, value + 2, seconds);
    if (dates_parse_moment(time_of_day.text, clock_now(), &moment, err) < 0)
        return INVALID(err, "\"%s\" is not a time; write hhmm or [[CC]YY]MMDDhhmm", value);
    struct label date;
    struct tm parts;
    localtime_r(&(time_t){ moment / MS_PER_SECOND }, &parts);
    strftime(date.text, sizeof date.text, "%Y%m%d%H%M.%S", &parts);
    mention(reader, "-a", date.text);
    return 0;
}

TAKE(take_checkpoint)
{
    if (text_equal(value, "n") || text_equal(value, "none"))
        return 0;
    return INVALID(err, "Drover cannot honour \"%s\"; use qsub -ckpt", value);
}

static const struct {
    char letter;
    bool has_argument;
    bool keeps_quotes;
    pbs_take *take;
} table[] = {
    { 'A', true, false, take_as_it_is },   { 'a', true, false, take_date },
    { 'c', true, false, take_checkpoint }, { 'd', true, false, take_directory },
    { 'e', true, false, take_path },       { 'h', false, false, take_as_it_is },
    { 'J', true, false, take_array },      { 'j', true, false, take_join },
    { 'k', true, false, take_keep },       { 'l', true, false, take_resources },
    { 'M', true, false, take_as_it_is },   { 'm', true, false, take_as_it_is },
    { 'N', true, false, take_name },       { 'n', false, false, take_exclusive },
    { 'o', true, false, take_path },       { 'P', true, false, take_as_it_is },
    { 'p', true, false, take_as_it_is },   { 'q', true, false, take_queue },
    { 'r', true, false, take_as_it_is },   { 'S', true, false, take_as_it_is },
    { 't', true, false, take_array },      { 'V', false, false, take_as_it_is },
    { 'v', true, true, take_as_it_is },    { 'W', true, false, take_as_it_is },
    { 'w', true, false, take_directory },
};

static int refuse_word(const char *word, struct drover_error *err)
{
    if (words_check_dash(word, err) < 0)
        return -1;
    return INVALID(err, "Drover cannot honour PBS's option \"%s\"; leave it out", word);
}

/* As with getopt, an argument may follow its letter at once. */
static int take_option(struct reader *reader, char ***words, struct drover_error *err)
{
    const char *word = *(*words)++;
    size_t i = 0;
    while (i < LENGTH_OF(table) && !(word[0] == '-' && word[1] == table[i].letter))
        i++;
    if (i == LENGTH_OF(table) || (word[2] && !table[i].has_argument))
        return refuse_word(word, err);
    if (++reader->option_count > MAX_OPTIONS)
        return INVALID(err, "there are more than %d options", MAX_OPTIONS);
    const char *quoted = word + 2;
    if (table[i].has_argument && !*quoted && **words)
        quoted = *(*words)++;
    char *value = table[i].keeps_quotes ? xstrdup(quoted) : words_unquote(quoted);
    int status = table[i].has_argument && !*value ? INVALID(err, "it needs an argument")
                                                  : table[i].take(reader, word[1], value, err);
    free(value);
    return status < 0 ? FAIL_IN(err, "-%c", word[1]) : 0;
}

static int read_directive(struct reader *reader, const char *line, const char *place,
                          struct drover_error *err)
{
    struct texts words = { 0 };
    reader->place = place;
    int status = words_split(line, &words, err);
    for (char **next = texts_vector(&words); status == 0 && *next;)
        status = take_option(reader, &next, err);
    texts_clear(&words);
    reader->place = NULL;
    return status < 0 ? FAIL_IN(err, "%s", place) : 0;
}

static bool is_directive(const char *line)
{
    if (!text_starts_with(line, DIRECTIVE))
        return false;
    line += strlen(DIRECTIVE);
    return (*line && strchr(BLANKS "-", *line)) || saved_text_starts_invisibly(line);
}

/* As in PBS, the directives end at the first command. */
static int read_directives(struct reader *reader, const char *script, const char *name,
                           struct drover_error *err)
{
    size_t number = 1;
    int status = 0;
    for (const char *line = script; status == 0 && line; line = words_next_line(line), number++) {
        line += strspn(line, BLANKS);
        if (*line != '#' && *line != '\n' && !(number == 1 && *line == ':'))
            break;
        char *place = xformat("%s:%zu", name, number);
        if (is_directive(line))
            status = read_directive(reader, line + strlen(DIRECTIVE), place, err);
        free(place);
    }
    return status;
}

/* Takes the -l out of the command line. One that is -soft can only be meant as Grid Engine's. */
static int read_words(struct reader *reader, struct mentions *words, struct drover_error *err)
{
    struct mentions taken = { 0 };
    for (size_t i = 0; i < words->count && !text_equal(words->items[i].option->name, "-soft");) {
        if (!text_equal(words->items[i].option->name, "-l")) {
            i++;
            continue;
        }
        *ARRAY_PUSH(&taken) = words->items[i];
        ARRAY_REMOVE(words, &words->items[i]);
    }
    int status = 0;
    for (size_t i = 0; status == 0 && i < taken.count; i++)
        status = pbs_resources_add(&reader->resources, taken.items[i].arguments[0],
                                   taken.items[i].place, err);
    mentions_clear(&taken);
    return status < 0 ? FAIL_IN(err, "-l") : 0;
}

/* The file for a stream that is named 'o' or 'e'. Torque gives each task one of its own. */
static char *path_of(const struct reader *reader, char letter)
{
    const struct output *output = &reader->outputs[letter == 'e'];
    const char *given = output->is_kept_at_home ? "$HOME/" : output->path;
    const char *suffix = "";
    if (reader->indexes || is_on_command_line(reader, "-t"))
        suffix = reader->is_torque_array ? "-" INDEX : "." INDEX;
    char *here = get_current_dir_name();
    char *inside = xformat("%s/.", text_or(given, ""));
    bool is_directory = !given || given[strlen(given) - 1] == '/' || access(inside, F_OK) == 0;
    char *name = xformat("${JOB_NAME}.%c${JOB_ID}%s", letter, suffix);
    char *path = is_directory ? path_join(text_or(given, text_or(here, "$HOME")), name)
                              : xformat("%s%s", given, reader->is_torque_array ? suffix : "");
    free(name);
    free(inside);
    free(here);
    return path;
}

static int apply_overwriting(struct job_options *options, const struct option *option,
                             char *const *arguments, struct drover_error *err)
{
    (void)option;
    (void)err;
    struct dialect *dialect = &options->submission.spec.dialect;
    *(*arguments[0] == 'o' ? &dialect->overwrites_stdout : &dialect->overwrites_stderr) = true;
    return 0;
}

/* PBS replaces a file that is named. One that an array's tasks share is appended to instead. */
static void mention_output(const struct reader *reader, const char *option, char letter)
{
    static const struct option overwriting = { .name = DIRECTIVE, .apply = apply_overwriting };
    char *path = path_of(reader, letter);
    bool is_array = reader->indexes || is_on_command_line(reader, "-t");
    mention(reader, option, path);
    bool is_shared = is_array && !strstr(path, "PBS_ARRAY") && !strstr(path, "PBS_JOBID");
    bool is_overridden = is_on_command_line(reader, option) || is_on_command_line(reader, "-j");
    if (!strstr(path, "${JOB_ID}") && !is_shared && !is_overridden)
        mentions_add(reader->mentions, &overwriting, option + 1, NULL, NULL);
    free(path);
}

/* Its arguments are the array's indexes or "", and the slots for each line of the node file. */
static int apply_dialect(struct job_options *options, const struct option *option,
                         char *const *arguments, struct drover_error *err)
{
    (void)option;
    struct job_spec *spec = &options->submission.spec;
    struct indexes indexes = { 0 };
    spec->dialect.kind = DIALECT_PBS;
    int status = *arguments[0] ? indexes_parse(arguments[0], 0, &indexes, err) : 0;
    if (status == 0 && indexes.count)
        spec->tasks = dialect_adopt_indexes(&spec->dialect, &indexes);
    ARRAY_CLEAR(&indexes);
    return status < 0
               ? -1
               : parse_integer(arguments[1], 1, SLOTS_MAX, &spec->dialect.slots_per_rank, err);
}

static int finish(struct reader *reader, struct catalog *catalog, struct drover_error *err)
{
    static const struct option dialect = { .name = DIRECTIVE, .apply = apply_dialect };
    ARRAY_EACH(queue, &reader->queues)
        mention(reader, "-q", *queue);
    ARRAY_EACH(word, reader->words)
        if (text_equal(word->option->name, "-q"))
            texts_split(&reader->queues, word->arguments[0], ", ");
    mention(reader, "-j", reader->joined_into ? "y" : "n");
    mention_output(reader, "-o", reader->joined_into == 'e' ? 'e' : 'o');
    if (!reader->joined_into)
        mention_output(reader, "-e", 'e');
    int64_t slots_per_rank = 1;
    if (pbs_resources_mention(&reader->resources, catalog, &reader->queues, reader->mentions,
                              &slots_per_rank, err) < 0)
        return -1;
    mentions_add(reader->mentions, &dialect, text_or(reader->indexes, ""),
                 label_format("%" PRId64, slots_per_rank).text, NULL);
    return 0;
}

int pbs_read_script(struct mentions *mentions, struct mentions *words, struct catalog *catalog,
                    const char *script, const char *name, struct drover_error *err)
{
    struct reader reader = { .mentions = mentions, .words = words };
    int status = read_directives(&reader, script, name, err);
    if (status == 0 && reader.option_count &&
        (read_words(&reader, words, err) < 0 || finish(&reader, catalog, err) < 0))
        status = -1;
    pbs_resources_clear(&reader.resources);
    texts_clear(&reader.queues);
    for (size_t i = 0; i < LENGTH_OF(reader.outputs); i++)
        free(reader.outputs[i].path);
    free(reader.indexes);
    return status;
}
