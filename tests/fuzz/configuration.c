/* Targets for what administrators write. */
#include <string.h>

#include "cli/config/files.h"
#include "cli/qconf/change.h"
#include "fuzz.h"
#include "model/calendar.h"
#include "model/cluster.h"
#include "model/config_value.h"
#include "model/quota_rule.h"

/* The linker's --wrap sends qconf's changes here, and not to a master. */
int edit_sample(const struct command *command, edit_function *function, const void *context,
                struct drover_error *err) __asm__("__wrap_edit_run");

static void read_config_file(const struct buffer *input)
{
    (void)input;
    struct config config;
    if (is_accepted(config_files_read(INPUT_NAME, SAMPLE_HOST, &config, NULL, &ignored) == 0))
        cluster_destroy(cluster_create(&config));
    record_clear(&config_schema, &config);
}

int edit_sample(const struct command *command, edit_function *function, const void *context,
                struct drover_error *err)
{
    (void)command;
    struct config config;
    struct config_place place;
    struct edit edit = { .config = &config };
    record_copy(&config_schema, &config, sample_config());
    record_copy(&config_schema, &edit.before, sample_config());
    if (function(&edit, context, err) == 0) {
        edit_add_named_hosts(&edit);
        if (is_accepted(config_check(&config, &place, err) == 0))
            cluster_destroy(cluster_create(&config));
    }
    edit_clear(&edit);
    record_clear(&config_schema, &config);
    return 0;
}

static void run_qconf(const char *name, const struct texts *words)
{
    static struct options options;
    if (options.count == 0)
        options = qconf_options_create();
    struct command command = { .option = qconf_options_find(&options, name, &ignored),
                               .words = *words };
    EXPECT(command.option);
    command.option->action(&command, &ignored);
}

/* A comment that names an option, as "#-Aq", and then the rest of the file that it reads. */
static void read_qconf_form(const struct buffer *input)
{
    static const char *const comments[] = { "#-Aq",    "#-Mq",     "#-Ae",   "#-Ap",   "#-Ahgrp",
                                            "#-Acal",  "#-Ackpt",  "#-Aprj", "#-Au",   "#-Auser",
                                            "#-Aconf", "#-Msconf", "#-Mc",   "#-Arqs", "#-Astree" };
    struct texts words = { 0 };
    texts_add(&words, INPUT_NAME);
    for (size_t i = 0; i < LENGTH_OF(comments); i++)
        if (text_starts_with(input->data, comments[i]))
            run_qconf(comments[i] + 1, &words);
    texts_clear(&words);
}

/* The four words after -mattr and its kin, each on a line. */
static void read_qconf_attribute(const struct buffer *input)
{
    static const char *const names[] = { "-aattr", "-mattr", "-rattr", "-dattr" };
    struct texts words = { 0 };
    texts_split(&words, input->data, "\n");
    if (words.count == 4)
        run_qconf(names[input->size % LENGTH_OF(names)], &words);
    texts_clear(&words);
}

/* The one spelling of a value is valid, and is its own spelling. */
static void respell(const struct attribute *attribute, const char *value)
{
    char *once = value_normalise(attribute, value, &ignored);
    char *twice = once ? value_normalise(attribute, once, &ignored) : NULL;
    if (is_accepted(once))
        EXPECT(text_equal(once, twice));
    free(once);
    free(twice);
}

/* An attribute's name, and on the next line its value: methods, subordinates and the like. */
static void read_setting(const struct buffer *input)
{
    const char *value;
    char *name = first_line(input, &value);
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++) {
        const struct attribute *attribute = kind_find_attribute(*kind, name, NULL);
        if (attribute)
            respell(attribute, value);
    }
    free(name);
}

/* A calendar's year, and on the next line its week. */
static void read_calendar(const struct buffer *input)
{
    const char *week;
    char *year = first_line(input, &week);
    struct calendar calendar = { 0 };
    if (is_accepted(calendar_parse("sample", year, week, &calendar, &ignored) == 0)) {
        calendar_advance(&calendar, SAMPLE_NOW);
        EXPECT(calendar_due(&calendar) > SAMPLE_NOW);
        if (calendar.next_change)
            EXPECT(calendar_duty_at(&calendar, calendar.next_change) != calendar.duty);
    }
    calendar_clear(&calendar);
    free(year);
}

static void read_quota_rules(const struct buffer *input)
{
    char *once = xstrdup(input->data);
    if (is_accepted(quota_rules_normalise(&once, &ignored) == 0)) {
        char *twice = xstrdup(once);
        EXPECT(quota_rules_normalise(&twice, &ignored) == 0);
        EXPECT(text_equal(once, twice));
        free(twice);
    }
    free(once);
}

const struct fuzz_target config_targets[] = {
    { "config-file", read_config_file },
    { "qconf-form", read_qconf_form },
    { "qconf-attribute", read_qconf_attribute },
    { "setting", read_setting },
    { "calendar", read_calendar },
    { "quota-rules", read_quota_rules },
    { 0 },
};
