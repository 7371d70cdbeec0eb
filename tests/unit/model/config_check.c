/* The rules that span a configuration's objects, and what overrides come to. */
#include "model/cluster.h"
#include "support/test.h"

/* Sets an attribute, which may be "NAME@HOSTS", adding the object if need be. */
struct edit {
    const char *kind;
    const char *name;
    const char *key;
    const char *value;
};

enum {
    MOST_EDITS = 4
};

/* Hosts a, b and c; @ab and @bc; and @all, which holds both groups and has the default queue. */
static const struct edit farm[] = {
    { "exechost", "b", "load_scaling", "NONE" },    { "exechost", "c", "load_scaling", "NONE" },
    { "hostgroup", "@ab", "hostlist", "a B" },      { "hostgroup", "@bc", "hostlist", "b,c" },
    { "hostgroup", "@all", "hostlist", "@ab @bc" }, { "queue", "all.q", "hostlist", "@all" },
};

static void make_edits(struct config *config, const struct edit *edits, size_t count)
{
    for (const struct edit *edit = edits; edit < edits + count && edit->kind; edit++) {
        const struct object_kind *kind = config_find_kind(edit->kind);
        struct config_object *object = config_find(config, kind, edit->name);
        if (!object)
            object = config_add(config, kind, edit->name, &test_error);
        REQUIRE(object, "%s", test_error.message);
        assert_succeeds(config_set(object, config_key_attribute(object, edit->key)->name,
                                   config_key_hosts(edit->key), edit->value, &test_error));
    }
}

static struct config farm_with(const struct edit *edits, size_t count)
{
    struct config config = config_create("a", 1);
    make_edits(&config, farm, LENGTH_OF(farm));
    make_edits(&config, edits, count);
    return config;
}

TEST(a_configuration_that_contradicts_itself_is_refused_with_the_place)
{
    static const struct {
        struct edit edits[MOST_EDITS];
        const char *words;
    } cases[] = {
        { { { "queue", "all.q", "pe_list", "smp mpj" } },
          "queue \"all.q\": pe_list: parallel environment \"mpj\" does not exist; did you mean" },
        { { { "queue", "all.q", "hostlist", "d" } }, "host \"d\" does not exist" },
        { { { "queue", "all.q", "hostlist", "global" } }, "is no host" },
        { { { "queue", "all.q", "slots@@none", "2" } }, "slots on @none: host group" },
        { { { "hostgroup", "@ab", "hostlist", "@all" } }, "contains itself" },
        { { { "queue", "all.q", "slots@@ab", "2" }, { "queue", "all.q", "slots@@bc", "3" } },
          "host \"b\" gets one value from @ab and another from @bc" },
        { { { "exechost", "a", "complex_values", "fpga=1" } }, "unknown resource \"fpga\"" },
        { { { "exechost", "a", "complex_values", "mem_pool=lots" } }, "not a size" },
        { { { "exechost", "a", "complex_values", "slots=1,s=2" } }, "given twice" },
        { { { "queue", "all.q", "select", "ut <" } }, "select: a term is missing" },
        { { { "global", "global", "memory_resources", "h_rt" } }, "not of type MEMORY" },
        { { { "complex", "x", "type", "STRING" }, { "complex", "x", "consumable", "YES" } },
          "a consumable needs" },
        { { { "complex", "x", "relop", "EXCL" } }, "EXCL needs" },
        { { { "complex", "x", "default", "1G" } }, "not a number" },
        { { { "complex", "x", "shortcut", "mf" } }, "stands for complex \"mem_free\"" },
        { { { "complex", "h_rt", "type", "INT" } }, "must stay TIME" },
        { { { "complex", "slots", "consumable", "NO" } }, "must stay YES" },
        { { { "userset", "one", "type", "DEPT" },
            { "userset", "one", "entries", "u" },
            { "userset", "two", "type", "ACL DEPT" },
            { "userset", "two", "entries", "u" } },
          "\"u\" is in department \"one\" already" },
    };
    EACH_ROW(row, cases) {
        struct config config = farm_with(row->edits, MOST_EDITS);
        struct config_place place;
        int status = config_check(&config, &place, &test_error);
        record_clear(&config_schema, &config);
        assert_refused(status, row->words);
    }
}

static struct cluster *compile(const struct edit *edits, size_t count)
{
    struct config config = farm_with(edits, count);
    struct config_place place;
    assert_succeeds(config_check(&config, &place, &test_error));
    struct cluster *cluster = cluster_create(&config);
    record_clear(&config_schema, &config);
    return cluster;
}

TEST(the_narrowest_override_counts)
{
    static const struct edit edits[] = {
        { "queue", "all.q", "slots@@all", "2" }, { "queue", "all.q", "slots@@ab", "3" },
        { "queue", "all.q", "slots@a", "1" },    { "queue", "all.q", "h_rt@@ab", "60" },
        { "queue", "all.q", "h_rt@@bc", "120" }, { "queue", "all.q", "h_rt@B", "90" },
    };
    static const struct {
        const char *host;
        int64_t slots;
        const char *limit;
    } expected[] = { { "a", 1, "60" }, { "b", 3, "90" }, { "c", 2, "120" } };
    struct cluster *cluster = compile(edits, LENGTH_OF(edits));
    EACH_ROW(row, expected) {
        const struct instance *instance = cluster_find_instance(cluster, "all.q", row->host);
        assert_int_equal(instance_slots(instance), row->slots);
        assert_text(instance_setting(instance, "h_rt"), row->limit);
    }
    cluster_destroy(cluster);
}

TEST(a_sites_names_beat_those_that_drover_adds)
{
    static const struct edit edits[] = { { "complex", "memory", "shortcut", "mem" },
                                         { "complex", "io", "type", "BOOL" } };
    struct cluster *cluster = compile(edits, LENGTH_OF(edits));
    assert_text(resources_find(&cluster->resources, "mem")->name, "memory");
    assert_int_equal(resources_find(&cluster->resources, "io")->type, RESOURCE_BOOL);
    assert_text(resources_find(&cluster->resources, "tmp")->name, "tmp");
    cluster_destroy(cluster);
}
