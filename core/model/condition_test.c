#include "model/condition_test.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "model/job.h"

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define WORD_ENDS BLANKS "()[],&|!<>=*\"'"

enum {
    MAX_EXIT_STATUS = 255
};

static const struct keyword {
    const char *word;
    enum criterion criterion;
    bool counts;
} keywords[] = {
    { "done", CRITERION_DONE, false },           { "ended", CRITERION_ENDED, false },
    { "exit", CRITERION_EXIT, false },           { "started", CRITERION_STARTED, false },
    { "post_done", CRITERION_POST_DONE, false }, { "post_err", CRITERION_POST_ERROR, false },
    { "numdone", CRITERION_DONE, true },         { "numended", CRITERION_ENDED, true },
    { "numexit", CRITERION_EXIT, true },         { "numhold", CRITERION_HELD, true },
    { "numpend", CRITERION_PENDING, true },      { "numrun", CRITERION_RUNNING, true },
    { "numstart", CRITERION_DISPATCHED, true },
};

/* A symbol stands before any that it starts with. */
static const struct {
    const char *symbol;
    enum operation operation;
} relations[] = {
    { "==", OP_EQUAL }, { "!=", OP_UNEQUAL }, { "<=", OP_AT_MOST }, { ">=", OP_AT_LEAST },
    { "<", OP_LESS },   { ">", OP_GREATER },  { "=", OP_EQUAL },
};

static const char *after_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* Moves past a symbol, and the blanks before it, if it comes next. */
static bool take(const char **next, const char *symbol)
{
    const char *start = after_blanks(*next);
    if (!text_starts_with(start, symbol))
        return false;
    *next = start + strlen(symbol);
    return true;
}

static int take_number(const char **next, int64_t min, int64_t max, int64_t *number,
                       struct drover_error *err)
{
    *next = after_blanks(*next);
    size_t length = strspn(*next, DIGITS);
    if (length == 0)
        return INVALID(err, "a number is missing");
    char *digits = xmemdup(*next, length);
    int status = parse_integer(digits, min, max, number, err);
    free(digits);
    *next += status == 0 ? length : 0;
    return status;
}

static int take_comparison(const char **next, int64_t max, struct comparison *comparison,
                           struct drover_error *err)
{
    *comparison = (struct comparison){ .is_given = true, .operation = OP_EQUAL };
    for (size_t i = 0; i < LENGTH_OF(relations); i++) {
        if (take(next, relations[i].symbol)) {
            comparison->operation = relations[i].operation;
            break;
        }
    }
    return take_number(next, 0, max, &comparison->number, err);
}

/* Reads "*" or a range, whatever blanks are in it. */
static int read_tasks(struct subject *subject, const char *text, size_t length,
                      struct drover_error *err)
{
    struct buffer packed = { 0 };
    for (size_t i = 0; i < length; i++) {
        bool parts_digits = i > 0 && isdigit((unsigned char)text[i - 1]) &&
                            isdigit((unsigned char)*after_blanks(text + i));
        if (!strchr(BLANKS, text[i]) || parts_digits)
            buffer_add_char(&packed, text[i]);
    }
    subject->is_paired = text_equal(buffer_text(&packed), "*");
    int status =
        subject->is_paired ? 0 : task_range_parse(buffer_text(&packed), &subject->tasks, err);
    buffer_clear(&packed);
    return status;
}

static int take_brackets(struct subject *subject, const char **next, struct drover_error *err)
{
    if (subject->tasks.first || subject->is_paired || !take(next, "["))
        return 0;
    size_t length = strcspn(*next, "])");
    if ((*next)[length] != ']')
        return INVALID(err, "\"]\" is missing");
    if (read_tasks(subject, *next, length, err) < 0)
        return -1;
    *next += length + 1;
    return 0;
}

/* "7", or with tasks as Grid Engine writes them: "7.3" and "7.1-9:1". */
static int take_id(struct subject *subject, const char **next, struct drover_error *err)
{
    size_t length = strcspn(*next, WORD_ENDS);
    if (strspn(*next, DIGITS ".-:") < length)
        return INVALID(err, "a name that starts with a digit needs quotes");
    const char *end = *next + length;
    if (take_number(next, 1, INT64_MAX, &subject->job, err) < 0)
        return -1;
    if (*next == end)
        return 0;
    if (**next != '.')
        return INVALID(err, "a job's tasks are written as in 7.3 or 7[3]");
    if (read_tasks(subject, *next + 1, (size_t)(end - *next - 1), err) < 0)
        return -1;
    *next = end;
    return 0;
}

/* LSF's users put the "*" and the brackets inside the quotes. Other brackets are part of a name. */
static void split_quoted(struct subject *subject)
{
    char *name = subject->name;
    char *open = strrchr(name, '[');
    size_t length = strlen(name);
    struct drover_error ignored;
    if (open && name[length - 1] == ']' &&
        read_tasks(subject, open + 1, strlen(open + 1) - 1, &ignored) == 0)
        length = (size_t)(open - name);
    subject->is_prefix = length > 0 && name[length - 1] == '*';
    name[length - subject->is_prefix] = '\0';
}

static int take_quoted(struct subject *subject, const char **next, struct drover_error *err)
{
    const char *close = strchr(*next + 1, **next);
    if (!close)
        return INVALID(err, "a quote is not closed");
    subject->name = xmemdup(*next + 1, (size_t)(close - *next - 1));
    split_quoted(subject);
    *next = close + 1;
    return 0;
}

static int take_name(struct subject *subject, const char **next, struct drover_error *err)
{
    if (**next != '"' && **next != '\'') {
        subject->name = xmemdup(*next, strcspn(*next, WORD_ENDS));
        *next += strlen(subject->name);
    } else if (take_quoted(subject, next, err) < 0) {
        return -1;
    }
    if (**next == '*') {
        subject->is_prefix = true;
        ++*next;
    }
    if (!*subject->name && !subject->is_prefix)
        return INVALID(err, "a job's id or name is missing");
    if (strpbrk(subject->name, "*?") || !strchr(WORD_ENDS, **next))
        return INVALID(err, "the only wildcard is a \"*\" at the end of a name");
    if (strlen(subject->name) > JOB_MAX_NAME)
        return INVALID(err, "a job name has at most %d characters", JOB_MAX_NAME);
    return 0;
}

static int take_subject(struct subject *subject, const char **next, struct drover_error *err)
{
    *next = after_blanks(*next);
    if ((isdigit((unsigned char)**next) ? take_id : take_name)(subject, next, err) < 0)
        return -1;
    return take_brackets(subject, next, err);
}

static int take_count(struct condition_test *test, const char **next, struct drover_error *err)
{
    test->subject.is_paired = false; /* to count a[*] is to count all of a */
    if (!take(next, ","))
        return INVALID(err, "a count such as \", >= 2\" or \", *\" is missing");
    return take(next, "*") ? 0 : take_comparison(next, INT64_MAX, &test->count, err);
}

static int take_arguments(struct condition_test *test, const struct keyword *keyword,
                          const char **next, struct drover_error *err)
{
    test->criterion = keyword->criterion;
    int status = take_subject(&test->subject, next, err);
    if (status == 0 && keyword->counts)
        status = take_count(test, next, err);
    else if (status == 0 && keyword->criterion == CRITERION_EXIT && take(next, ","))
        status = take_comparison(next, MAX_EXIT_STATUS, &test->status, err);
    if (status == 0 && !take(next, ")"))
        return INVALID(err, "%s() takes one job, and its \")\" is missing", keyword->word);
    return status;
}

static const struct keyword *find_keyword(const char *word, struct drover_error *err)
{
    struct spelling spelling = { .typed = word };
    for (size_t i = 0; i < LENGTH_OF(keywords); i++) {
        if (strcasecmp(word, keywords[i].word) == 0)
            return &keywords[i];
        spelling_consider(&spelling, keywords[i].word);
    }
    if (strcasecmp(word, "external") == 0)
        error_set(err, DROVER_ERROR_INVALID,
                  "external() is not supported; hold the job with -h and release it with qrls");
    else
        error_set(err, DROVER_ERROR_INVALID, "there is no test \"%.40s\"%s", word,
                  spelling.best ? spelling_hint(&spelling).text
                                : "; use done, ended, exit, started or a count such as numdone");
    return NULL;
}

int condition_test_parse(struct condition_test *test, const char **next, struct drover_error *err)
{
    size_t length = strcspn(*next, WORD_ENDS);
    const char *arguments = *next + length;
    if (!take(&arguments, "(")) {
        test->criterion = CRITERION_DONE;
        return take_subject(&test->subject, next, err);
    }
    char *word = xmemdup(*next, length);
    const struct keyword *keyword = find_keyword(word, err);
    free(word);
    if (!keyword)
        return -1;
    *next = arguments;
    return take_arguments(test, keyword, next, err);
}
