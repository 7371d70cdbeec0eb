#include "libdrover/mentions.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "libdrover/words.h"

enum {
    MAX_FILE_DEPTH = 8,
    MAX_MENTIONS = 10000
};

struct reader {
    struct mentions *mentions;
    enum front_end front_end;
    bool skips_foreign;
    bool is_class;
    int depth;
    const char *place; /* NULL on the command line, where the shell has removed the quotes */
};

static int read_options_file(struct reader reader, const char *path, struct drover_error *err);

static bool suits_class(const struct option *option)
{
    static const char *const unsuited[] = { "-@", "-help", "-inherit", "-jc" };
    for (size_t i = 0; i < LENGTH_OF(unsuited); i++)
        if (strcmp(unsuited[i], option->name) == 0)
            return false;
    return true;
}

static int check_option(const struct reader *reader, const struct option *option, const char *word,
                        struct drover_error *err)
{
    if (words_check_dash(word, err) < 0)
        return -1;
    if (!option)
        return INVALID(err, "invalid option \"%s\"; --help lists the valid ones", word);
    if (!option->apply)
        return INVALID(err, "option \"%s\" is refused, because Drover has no %s; leave it out",
                       word, option->help);
    if (reader->place && strcmp(word, "-I") == 0)
        return INVALID(err, "option \"-I\" belongs on the command line; move it there");
    if (reader->is_class && !suits_class(option))
        return INVALID(err, "option \"%s\" cannot be part of a class; leave it out", word);
    if (!(option->front_ends & reader->front_end) && !reader->skips_foreign)
        return INVALID(err, "option \"%s\" does not apply to this command; leave it out", word);
    return 0;
}

static int take_arguments(const struct reader *reader, const char *const **words,
                          struct mention *mention, struct drover_error *err)
{
    const struct option *option = mention->option;
    size_t count = option_argument_count(option, **words);
    for (size_t i = 0; i < count; i++) {
        const char *word = **words;
        if (!word || options_find(word))
            return INVALID(err, "option \"%s\" must be followed by %s", option->name,
                           option->arguments);
        mention->arguments[i] =
            reader->place && !option->keeps_quotes ? words_unquote(word) : xstrdup(word);
        ++*words;
    }
    return 0;
}

static void clear_mention(struct mention *mention)
{
    for (size_t i = 0; i < OPTION_MAX_ARGUMENTS; i++)
        free(mention->arguments[i]);
    free(mention->place);
}

static int take_option(const struct reader *reader, const char *const **words,
                       struct drover_error *err)
{
    const char *word = *(*words)++;
    struct mention mention = { .option = options_find(word), .place = xstrdup(reader->place) };
    int status = check_option(reader, mention.option, word, err);
    if (status == 0)
        status = take_arguments(reader, words, &mention, err);
    if (status == 0 && reader->mentions->count >= MAX_MENTIONS)
        status = INVALID(err, "there are more than %d options", MAX_MENTIONS);
    if (status < 0 || !(mention.option->front_ends & reader->front_end)) {
        clear_mention(&mention);
        return status;
    }
    *ARRAY_PUSH(reader->mentions) = mention;
    return strcmp(word, "-@") == 0 ? read_options_file(*reader, mention.arguments[0], err) : 0;
}

static int read_line_at(struct reader reader, const char *line, const char *place,
                        struct drover_error *err)
{
    reader.place = place;
    struct texts words = { 0 };
    int status = words_split(line, &words, err);
    for (const char *const *next = (const char *const *)texts_vector(&words); status == 0 && *next;)
        status = take_option(&reader, &next, err);
    if (status < 0)
        error_add_context(err, "%s", place);
    texts_clear(&words);
    return status;
}

static int read_line(struct reader reader, const char *line, const char *name, size_t number,
                     struct drover_error *err)
{
    char *place = xformat("%s:%zu", name, number);
    int status = read_line_at(reader, line, place, err);
    free(place);
    return status;
}

static int read_options_file(struct reader reader, const char *path, struct drover_error *err)
{
    if (++reader.depth > MAX_FILE_DEPTH)
        return INVALID(err, "-@ files are nested more than %d deep", MAX_FILE_DEPTH);
    struct buffer text = { 0 };
    int status = words_read_file(path, &text, err);
    size_t number = 1;
    for (const char *line = text.data; status == 0 && line; line = words_next_line(line))
        status = read_line(reader, line, path, number++, err);
    buffer_clear(&text);
    return status;
}

int mentions_from_words(struct mentions *mentions, enum front_end front_end,
                        const char *const **words, struct drover_error *err)
{
    struct reader reader = { .mentions = mentions, .front_end = front_end };
    while (**words && ((***words == '-' && (**words)[1]) || words_has_typographic_dash(**words))) {
        if (strcmp(**words, "--") == 0) {
            ++*words;
            break;
        }
        if (take_option(&reader, words, err) < 0)
            return -1;
    }
    return 0;
}

int mentions_from_defaults(struct mentions *mentions, enum front_end front_end, const char *path,
                           struct drover_error *err)
{
    struct reader reader = { .mentions = mentions, .front_end = front_end, .skips_foreign = true };
    return access(path, F_OK) < 0 ? 0 : read_options_file(reader, path, err);
}

/* "#$TOOL run" is a command that has been commented out, and no directive. */
static bool is_directive(const char *line, const char *prefix)
{
    if (!text_starts_with(line, prefix))
        return false;
    const char *rest = line + strlen(prefix);
    bool is_separated = strchr(" \t", rest[-1]) || (*rest && strchr(" \t-", *rest));
    return is_separated || (unsigned char)*rest > SCHAR_MAX;
}

int mentions_from_script(struct mentions *mentions, enum front_end front_end, const char *script,
                         const char *name, const char *prefix, struct drover_error *err)
{
    struct reader reader = { .mentions = mentions, .front_end = front_end };
    size_t number = 1;
    for (const char *line = script; line && *prefix; line = words_next_line(line), number++)
        if (is_directive(line, prefix) &&
            read_line(reader, line + strlen(prefix), name, number, err) < 0)
            return -1;
    return 0;
}

static int read_lines_at(struct reader reader, const char *text, const char *place,
                         struct drover_error *err)
{
    for (const char *line = text; line; line = words_next_line(line))
        if (read_line_at(reader, line, place, err) < 0)
            return -1;
    return 0;
}

int mentions_from_text(struct mentions *mentions, enum front_end front_end, const char *text,
                       const char *place, struct drover_error *err)
{
    struct reader reader = { .mentions = mentions, .front_end = front_end };
    return read_lines_at(reader, text, place, err);
}

int mentions_from_class(struct mentions *mentions, enum front_end front_end, const char *text,
                        const char *place, struct drover_error *err)
{
    struct reader reader = {
        .mentions = mentions, .front_end = front_end, .skips_foreign = true, .is_class = true
    };
    return read_lines_at(reader, text, place, err);
}

void mentions_add(struct mentions *mentions, const struct option *option, const char *first,
                  const char *second, const char *place)
{
    *ARRAY_PUSH(mentions) = (struct mention){ .option = option,
                                              .arguments = { xstrdup(first), xstrdup(second) },
                                              .place = xstrdup(place) };
}

int mentions_apply(const struct mentions *mentions, struct job_options *options,
                   struct drover_error *err)
{
    options->soft = false;
    ARRAY_EACH(mention, mentions) {
        if (mention->option->apply(options, mention->option, mention->arguments, err) == 0)
            continue;
        error_add_context(err, "%s", mention->option->name);
        return mention->place ? FAIL_IN(err, "%s", mention->place) : -1;
    }
    return 0;
}

void mentions_clear(struct mentions *mentions)
{
    ARRAY_EACH(mention, mentions)
        clear_mention(mention);
    ARRAY_CLEAR(mentions);
}
