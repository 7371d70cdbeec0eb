#include "model/config.h"

#include "support/test.h"

static int set_in_queue(struct config *config, const char *attribute, const char *value)
{
    return config_set(config_find(config, &queue_kind, DEFAULT_QUEUE), attribute, NULL, value,
                      &test_error);
}

TEST(set_attributes_replace_their_defaults)
{
    struct config config = config_create("node1", 4);
    const struct config_object *queue = config_find(&config, &queue_kind, DEFAULT_QUEUE);
    assert_text(config_get(queue, "h_rt"), "INFINITY");
    assert_true(config_get_number(queue, "slots") == 4);
    assert_succeeds(set_in_queue(&config, "h_rt", "1:00:00"));
    assert_succeeds(set_in_queue(&config, "rerun", "yes"));
    assert_succeeds(set_in_queue(&config, "pe_list", "NONE"));
    assert_true(config_get_number(queue, "h_rt") == 3600);
    assert_true(config_get_number(queue, "rerun") == 1);
    struct texts names = { 0 };
    config_get_names(queue, "pe_list", &names);
    assert_int_equal(names.count, 0);
    record_clear(&config_schema, &config);
}

TEST(a_refused_value_changes_nothing)
{
    static const struct {
        const char *attribute;
        const char *value;
        const char *words;
    } cases[] = {
        { "slots", "-1", "slots: \"-1\"" },
        { "h_rt", "soon", "not a time" },
        { "h_vmem", "1X", "not a size" },
        { "rerun", "maybe", "neither yes nor no" },
        { "shell", "", "empty" },
        { "shell", "/bin/sh\n", "control character" },
        { "shell_start_mode", "unix", "not one of" },
        { "complex_values", "gpu = 2", "no space around" },
        { "complex_values", "gpu=2,gpu=3", "given twice" },
        { "priority", "21", "from -20 to 20" },
        { "slot", "1", "did you mean \"slots\"?" },
        { "colour", "red", "no attribute \"colour\"" },
    };
    struct config config = config_create("node1", 4);
    const struct config_object *queue = config_find(&config, &queue_kind, DEFAULT_QUEUE);
    EACH_ROW(row, cases) {
        const char *before = freed_later(xstrdup(config_get(queue, row->attribute)));
        assert_refused(set_in_queue(&config, row->attribute, row->value), row->words);
        assert_text(config_get(queue, row->attribute), before);
    }
    record_clear(&config_schema, &config);
}

/* People feed what qconf shows back into it. */
TEST(every_value_that_is_shown_can_be_set)
{
    struct config config = config_create("node1", 4);
    ARRAY_EACH(object, &config.objects) {
        const struct object_kind *kind = config_find_kind(object->kind);
        for (size_t i = 0; i < kind->attribute_count; i++) {
            const char *name = kind->attributes[i].name;
            const char *shown = freed_later(xstrdup(config_get(object, name)));
            assert_succeeds(config_set(object, name, NULL, shown, &test_error));
            assert_text(config_get(object, name), shown);
        }
    }
    record_clear(&config_schema, &config);
}
