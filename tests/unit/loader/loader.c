#include "loader/loader.h"

#include <elf.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader/inspect.h"
#include "loader/policies.h"
#include "loader/rehearsal.h"
#include "support/sandbox.h"
#include "support/test.h"

enum {
    FIRST_BLOCK = 4096
};

static void assert_sensor_refused(const char *name, const char *cause)
{
    struct plugin *plugin = plugin_load(name, DROVER_KIND_SENSOR, &test_error);
    bool loaded = plugin != NULL;
    plugin_unload(plugin);
    REQUIRE(!loaded, "%s was loaded", name);
    assert_contains(test_error.message, freed_later(xformat("%s.so", name)));
    assert_contains(test_error.message, cause);
}

static void search_the_sandbox_first(void)
{
    setenv("DROVER_PLUGIN_PATH", freed_later(xformat("%s:" BUILT_PLUGINS, sandbox_enter())), 1);
}

static int load_policies(struct setup *setup, const char *list)
{
    struct config config = config_create("node1", 1);
    assert_succeeds(
        config_set(config_single(&config, &scheduler_kind), "policies", NULL, list, &test_error));
    setup_clear(setup);
    int status = setup_init(setup, &config, &test_error);
    record_clear(&config_schema, &config);
    if (status < 0)
        setup_clear(setup);
    return status;
}

TEST(every_bundled_plugin_loads_under_its_own_name)
{
    static const struct {
        const char *name;
        enum drover_plugin_kind kind;
    } bundled[] = {
        { "fifo", DROVER_KIND_POLICY },  { "load", DROVER_KIND_SENSOR },
        { "arch", DROVER_KIND_SENSOR },  { "topology", DROVER_KIND_SENSOR },
        { "gpu", DROVER_KIND_SENSOR },   { "fork", DROVER_KIND_EXECUTOR },
        { "sqlite", DROVER_KIND_STORE }, { "mail", DROVER_KIND_OBSERVER },
    };
    EACH_ROW(row, bundled) {
        struct plugin *plugin = plugin_load(row->name, row->kind, &test_error);
        REQUIRE(plugin, "%s", test_error.message);
        assert_text(plugin->ops.head.name, row->name);
        plugin_unload(plugin);
    }
}

TEST(a_missing_plugin_is_reported_with_the_places_searched)
{
    assert_sensor_refused("absent", BUILT_FIXTURES);
    assert_int_equal(test_error.code, DROVER_ERROR_NOT_FOUND);
}

TEST(a_wrong_table_is_refused_with_what_is_wrong)
{
    assert_sensor_refused("wrong_abi", "ABI 2, not 1");
    assert_sensor_refused("fifo", "kind policy, not sensor");
    assert_sensor_refused("no_table", "exports no drover_plugin");
    assert_sensor_refused("no_operation", "lacks an operation that drover/sensor.h requires");
}

/* Found only at the first call, it would end the daemon. */
TEST(a_missing_symbol_is_named_at_loading)
{
    assert_sensor_refused("missing_symbol", "absent_function");
}

TEST(a_corrupt_file_is_refused_and_not_passed_over)
{
    search_the_sandbox_first();
    struct bytes plugin = file_contents(BUILT_PLUGINS "/load.so");
    put_bytes("load.so", plugin.data, sizeof(Elf32_Ehdr) / 2);
    assert_sensor_refused("load", "file too short");
    plugin.data[EI_MAG0] = '#';
    put_bytes("load.so", plugin.data, plugin.size);
    assert_sensor_refused("load", "invalid ELF header");
}

/* An interrupted copy keeps its headers, so the dynamic linker maps pages that are not there. */
TEST(a_half_copied_file_is_refused)
{
    search_the_sandbox_first();
    struct bytes plugin = file_contents(BUILT_PLUGINS "/load.so");
    put_bytes("load.so", plugin.data, FIRST_BLOCK);
    assert_sensor_refused("load", "cannot load");
}

TEST(relative_directories_are_not_searched)
{
    sandbox_enter();
    struct bytes plugin = file_contents(BUILT_PLUGINS "/load.so");
    put_bytes("planted.so", plugin.data, plugin.size);
    setenv("DROVER_PLUGIN_PATH", ".", 1);
    assert_sensor_refused("planted", "there is no plugin");
}

TEST(operations_beyond_an_older_table_are_absent)
{
    struct plugin *plugin = plugin_load("older_table", DROVER_KIND_POLICY, &test_error);
    REQUIRE(plugin, "%s", test_error.message);
    assert_true(plugin->ops.policy.score(NULL, NULL, 42, NULL) == 42);
    assert_null(plugin->ops.policy.plan);
    plugin_unload(plugin);
}

TEST(the_plan_is_that_of_the_last_policy_that_has_one)
{
    struct setup set = { 0 };
    assert_succeeds(load_policies(&set, "fifo older_table"));
    assert_text(set.policies.all.items[1].ops->head.name, "older_table");
    assert_text(set.policies.plan.ops->head.name, "fifo");
    setup_clear(&set);
}

TEST(a_set_of_policies_loads_whole_or_not_at_all)
{
    struct setup set = { 0 };
    assert_refused(load_policies(&set, "older_table"), "plan operation");
    assert_refused(load_policies(&set, "fifo absent"), "absent.so");
    assert_int_equal(set.plugins.count, 0);
    assert_null(set.policies.plan.ops);
}

TEST(a_file_that_is_unsafe_foreign_or_misnamed_is_refused)
{
    search_the_sandbox_first();
    struct bytes sound = file_contents(BUILT_PLUGINS "/arch.so");
    put_bytes("other.so", sound.data, sound.size);
    assert_sensor_refused("other", "calls itself \"arch\"");
    assert_succeeds(chmod("other.so", ACCESSPERMS));
    assert_sensor_refused("other", "chmod o-w");
    put_directory("folder.so");
    assert_sensor_refused("folder", "not a plain file");
    memset(sound.data + offsetof(Elf64_Ehdr, e_machine), EM_NONE, sizeof(Elf64_Half));
    put_bytes("foreign.so", sound.data, sound.size);
    assert_sensor_refused("foreign", "another kind of processor");
}

TEST(a_table_without_a_proper_head_is_refused)
{
    struct drover_plugin_head head = { .abi = DROVER_ABI_VERSION, .name = "x" };
    assert_refused(inspect_head(&head, "x.so", &test_error), "use DROVER_PLUGIN_HEAD");
    head.size = sizeof head;
    assert_refused(inspect_head(&head, "x.so", &test_error), "is of kind 0");
    head.kind = UINT32_MAX;
    assert_refused(inspect_head(&head, "x.so", &test_error), "does not have");
}

/* Stands for a plugin's constructors, and does what the file's name says. */
static void act_by_name(const char *path, struct buffer *report)
{
    buffer_add_text(report, path);
    if (text_equal(path, "exits"))
        _exit(EXIT_SUCCESS);
    if (text_equal(path, "dies"))
        raise(SIGKILL);
    if (text_equal(path, "hangs"))
        raise(SIGALRM);
}

TEST(a_rehearsal_gives_the_childs_report_or_how_it_died)
{
    struct buffer report = { 0 };
    assert_refused(rehearse("exits", act_by_name, &report, &test_error), "with status 0");
    assert_refused(rehearse("dies", act_by_name, &report, &test_error), "(Killed)");
    assert_refused(rehearse("hangs", act_by_name, &report, &test_error), "takes over 10 s");
    assert_succeeds(rehearse("sound", act_by_name, &report, &test_error));
    assert_text(freed_later(buffer_take_text(&report)), "sound");
}

static void always_die(const char *path, struct buffer *report)
{
    (void)path;
    act_by_name("dies", report);
}

static void try_together(const char *paths)
{
    struct texts list = { 0 };
    texts_split(&list, paths, " ");
    ARRAY_EACH(path, &list)
        put_text(*path, "");
    rehearse_together(&list, act_by_name);
    texts_clear(&list);
}

TEST(files_that_are_tried_together_all_pass_or_none_does)
{
    sandbox_enter();
    try_together("one two");
    assert_succeeds(rehearse_once("two", always_die, &test_error));
    try_together("three dies");
    assert_refused(rehearse_once("three", always_die, &test_error), "three crashes");
    assert_refused(rehearse_once("dies", act_by_name, &test_error), "dies crashes");
}
