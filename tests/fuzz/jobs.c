/* Targets for what users write about their jobs. */
#include <string.h>

#include "base/dates.h"
#include "base/saved_text.h"
#include "drmaa/times.h"
#include "fuzz.h"
#include "libdrover/mentions.h"
#include "libdrover/parameters.h"
#include "libdrover/pbs.h"
#include "libdrover/words.h"
#include "model/condition.h"
#include "model/formula.h"
#include "model/pattern.h"

struct catalog *sample_catalog(void)
{
    static struct catalog catalog;
    if (!catalog.is_loaded)
        catalog = (struct catalog){ .is_loaded = true,
                                    .config = *sample_config(),
                                    .resources = resources_create(sample_config()) };
    return &catalog;
}

void judge_job(struct submission *submission)
{
    struct job_spec *spec = &submission->spec;
    struct settings shown = { 0 };
    parameters_show(submission, &shown);
    settings_clear(&shown);
    if (!spec->name)
        spec->name = xstrdup("job");
    if (!spec->command)
        spec->command = xstrdup("job.sh");
    job_check_spec(spec, &ignored);
    if (request_normalise(&spec->request, &builtin_resources, &ignored) == 0)
        free(request_format(&spec->request));
}

static void apply_mentions(const struct mentions *mentions)
{
    struct job_options options = { .front_end = FOR_QSUB, .catalog = sample_catalog() };
    if (is_accepted(mentions_apply(mentions, &options, &ignored) == 0))
        judge_job(&options.submission);
    job_options_clear(&options);
}

static void read_directives(const struct buffer *input)
{
    struct buffer script = { 0 };
    struct mentions mentions = { 0 };
    buffer_add(&script, input->data, input->size);
    if (saved_text_normalise(&script, INPUT_NAME, &ignored) == 0 &&
        mentions_from_script(&mentions, FOR_QSUB, script.data, INPUT_NAME, "#$", &ignored) == 0)
        apply_mentions(&mentions);
    mentions_clear(&mentions);
    buffer_clear(&script);
}

static void read_pbs_directives(const struct buffer *input)
{
    struct mentions mentions = { 0 };
    struct mentions words = { 0 };
    if (pbs_read_script(&mentions, &words, sample_catalog(), input->data, INPUT_NAME, &ignored) ==
        0)
        apply_mentions(&mentions);
    mentions_clear(&mentions);
    mentions_clear(&words);
}

static void read_options_file(const struct buffer *input)
{
    (void)input;
    struct mentions mentions = { 0 };
    const char *const *words = (const char *const[]){ "-@", INPUT_NAME, NULL };
    if (mentions_from_words(&mentions, FOR_QSUB, &words, &ignored) == 0)
        apply_mentions(&mentions);
    mentions_clear(&mentions);
}

/* Lines of NAME VALUE, as a verifier's PARAM has them. */
static void read_jsv_parameters(const struct buffer *input)
{
    struct texts lines = { 0 };
    struct settings changes = { 0 };
    texts_split(&lines, input->data, "\n");
    ARRAY_EACH(line, &lines) {
        char *value = *line;
        const char *name = strsep(&value, " ");
        settings_put(&changes, name, text_or(value, ""));
    }
    struct submission submission = { .spec.name = xstrdup("job"),
                                     .spec.command = xstrdup("job.sh") };
    struct settings shown = { 0 };
    parameters_show(&submission, &shown);
    if (is_accepted(parameters_change(&submission, &shown, &changes, &ignored) == 0))
        judge_job(&submission);
    record_clear(&submission_schema, &submission);
    settings_clear(&shown);
    settings_clear(&changes);
    texts_clear(&lines);
}

/* Two resources in three have a value. */
static bool get_value(void *context, const struct resource *resource, bool local,
                      struct value *value)
{
    if (strlen(resource->name) % 3 == 0 ||
        resource_parse(resource, local ? "0" : "1", value, &ignored) < 0)
        return false;
    texts_adopt(context, value->text);
    return true;
}

static void read_formula(const struct buffer *input)
{
    struct formula *formula = formula_create(&builtin_resources, input->data, &ignored);
    if (!is_accepted(formula))
        return;
    struct texts lent = { 0 };
    struct formula_source source = { .get = get_value, .context = &lent };
    double value = formula_evaluate(formula, &source);
    if (!(value < 0 || value > 0)) {
        char *term;
        char *values;
        formula_explain(formula, &source, &term, &values);
        free(term);
        free(values);
    }
    texts_clear(&lent);
    formula_destroy(formula);
}

static void blame(const struct condition *condition)
{
    struct culprits culprits = { 0 };
    if (!condition_truth(condition).holds)
        condition_blame(condition, &culprits);
    ARRAY_EACH(culprit, &culprits)
        free(condition_quote(condition, culprit->test));
    ARRAY_CLEAR(&culprits);
}

static void read_condition(const struct buffer *input)
{
    struct condition condition = { 0 };
    if (is_accepted(condition_parse(&condition, input->data, &ignored) == 0)) {
        blame(&condition);
        for (size_t i = 0; i < condition.tests.count; i++)
            condition_set(&condition, i, (struct truth){ .holds = i % 2, .is_final = true });
        EXPECT(condition_truth(&condition).is_final);
        blame(&condition);
    }
    condition_clear(&condition);
}

/* A pattern, and on the next line a text. */
static void read_pattern(const struct buffer *input)
{
    const char *text;
    char *pattern = first_line(input, &text);
    bool is_valid = is_accepted(pattern_check(pattern, &ignored) == 0);
    bool matches = pattern_matches(pattern, text, MATCH_CASE);
    EXPECT(is_valid || !matches || pattern_is_plain(pattern));
    pattern_matches_instance(pattern, text, SAMPLE_HOST);
    free(pattern);
}

static void read_quantity(const struct buffer *input)
{
    const char *text = input->data;
    double real;
    int64_t integer;
    bool truth;
    struct task_range range;
    if (parse_memory(text, &real, &ignored) == 0)
        format_memory(real, 1);
    if (parse_duration(text, &real, &ignored) == 0)
        format_duration(real);
    if (dates_parse_span(text, &integer, &ignored) == 0)
        EXPECT(integer > 0);
    if (task_range_parse(text, &range, &ignored) == 0)
        EXPECT(range.first > 0 && range.first <= range.last);
    times_parse_moment(text, SAMPLE_NOW, &integer, &ignored);
    times_parse_limit(text, &integer, &ignored);
    parse_real(text, &real, &ignored);
    parse_integer(text, INT64_MIN, INT64_MAX, &integer, &ignored);
    parse_boolean(text, &truth, &ignored);
    is_accepted(dates_parse_moment(text, SAMPLE_NOW, &integer, &ignored) == 0);
}

const struct fuzz_target job_targets[] = {
    { "directives", read_directives },
    { "pbs", read_pbs_directives },
    { "options-file", read_options_file },
    { "jsv-parameters", read_jsv_parameters },
    { "formula", read_formula },
    { "depend", read_condition },
    { "pattern", read_pattern },
    { "quantity", read_quantity },
    { 0 },
};
