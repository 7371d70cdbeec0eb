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

/* A value may be refused as it is set, or once the whole is checked. */
static void assert_edits_refused(const struct edit *edits, size_t count, const char *words)
{
    struct config config = farm_with(NULL, 0);
    int status = 0;
    for (const struct edit *edit = edits; status == 0 && edit < edits + count && edit->kind;
         edit++) {
        const struct object_kind *kind = config_find_kind(edit->kind);
        REQUIRE(kind, "there is no kind %s", edit->kind);
        struct config_object *object = config_find(&config, kind, edit->name);
        if (!object)
            object = config_add(&config, kind, edit->name, &test_error);
        status = object ? config_set(object, edit->key, NULL, edit->value, &test_error) : -1;
    }
    struct config_place place;
    if (status == 0)
        status = config_check(&config, &place, &test_error);
    record_clear(&config_schema, &config);
    REQUIRE(status < 0, "%s = %s was accepted", edits->key, edits->value);
    assert_contains(test_error.message, words);
}

TEST(a_value_that_cannot_work_is_refused_with_the_cause)
{
    static const struct {
        struct edit edits[2];
        const char *words;
    } cases[] = {
        { { { "complex", "x", "shortcut", "a/b" } }, "shortcut: " },
        { { { "complex", "slots", "relop", ">=" } }, "relop must stay <=" },
        { { { "complex", "slots", "requestable", "FORCED" } }, "cannot be FORCED" },
        { { { "complex", "slots", "default", "2" } }, "default must stay 1" },
        { { { "complex", "x", "type", "RSMAP" } }, "type RSMAP needs relop <=" },
        { { { "complex", "x", "type", "STRING" }, { "complex", "x", "relop", "<" } },
          "needs relop == or !=" },
        { { { "complex", "x", "consumable", "YES" }, { "complex", "x", "default", "-1" } },
          "cannot be negative or infinite" },
        { { { "complex", "x", "type", "INT" }, { "complex", "x", "default", "1.5" } },
          "1.5 is not whole" },
        { { { "exechost", "a", "complex_values", "slots=2(a b)" } },
          "only a complex of type RSMAP has ids" },
        { { { "exechost", "a", "load_scaling", "arch=2" } }, "cannot be scaled" },
        { { { "exechost", "a", "complex_values", "slots=-1" } }, "less than none" },
        { { { "queue", "all.q", "complex_values", "gpu=2" } }, "a queue cannot offer" },
        { { { "exechost", "global", "complex_values", "gpu=1(x)" },
            { "exechost", "a", "complex_values", "gpu=1(y)" } },
          "keep one of the two" },
        { { { "queue", "all.q", "subordinate_list", "low.q=x" } }, "is not QUEUE or QUEUE=SLOTS" },
        { { { "queue", "all.q", "subordinate_list", "=2" } },
          "does not start with the name of a queue" },
        { { { "queue", "all.q", "subordinate_list", "slots=0(low.q)" } }, "slots: " },
        { { { "queue", "all.q", "terminate_method", "SIGNOTHING" } }, "SIGNOTHING" },
        { { { "pe", "smp", "allocation_rule", "$spread" } }, "is not $pe_slots, $fill_up" },
        { { { "global", "global", "bad_host_failures", "1" } }, "must be 0, or from 2" },
        { { { "global", "global", "bad_host_time", "0" } }, "must be from 1 to" },
        { { { "global", "global", "submit_hook", "lua:site.lua" } }, "an absolute path" },
        { { { "global", "global", "cgroups_params", "cgroup_path=/a/../b" } }, "\"..\"" },
        { { { "global", "global", "lsf_params", "LSF_UNIT_FOR_LIMITS=XB" } }, "is not KB, MB" },
        { { { "scheduler", "global", "usage_weight_list", "disk=1" } },
          "is not one of: wallclock" },
        { { { "scheduler", "global", "usage_weight_list", "cpu=much" } }, "cpu: " },
        { { { "scheduler", "global", "fairshare_scopes", "global all.q" } }, "put it after" },
        { { { "license", "sim", "count", "2" }, { "license", "sim", "remote", "true" } },
          "give only one of" },
        { { { "license", "sim", "count", "2000000000" } }, "at most" },
        { { { "license", "sim", "remote", "true" }, { "license", "sim", "duration", "60" } },
          "set at its authority" },
        { { { "license", "sim", "count", "2" }, { "license", "sim", "interval", "0" } },
          "from 0.1 s to a day" },
        { { { "license", "sim", "count", "2" }, { "license", "sim", "stale_after", "1" } },
          "longer than its interval" },
        { { { "license", "sim", "count", "2" }, { "license", "sim", "duration", "0" } },
          "must be more than 0" },
        { { { "license", "sim", "count", "2" }, { "complex", "sim", "type", "DOUBLE" } },
          "must be an INT" },
    };
    EACH_ROW(row, cases)
        assert_edits_refused(row->edits, LENGTH_OF(row->edits), row->words);
}

TEST(a_wrong_rule_of_a_quota_is_refused_with_the_cause)
{
    static const struct {
        const char *rule;
        const char *words;
    } cases[] = {
        { "users a,{b} to slots=1", "braces go round" },
        { "queues @g to slots=1", "only users and hosts have groups" },
        { "queues all.q@a to slots=1", "name the host with" },
        { "users a users b to slots=1", "join the lists" },
        { "name a name b to slots=1", "two names" },
        { "name 1st to slots=1", "cannot name a rule" },
        { "user a to slots=1", "did you mean \"users\"" },
        { "users a to slots", "is not RESOURCE=VALUE" },
        { "users a to slots=many", "slots: " },
        { "users a to slots=$num_proc", "needs \"hosts {*}\"" },
        { "hosts {*} to slots=$arch", "$arch is not a number" },
        { "hosts {*} to slots=$num_proc+x", "a term is a number" },
        { "hosts {*} to h_rt=$num_proc", "cannot depend on the host" },
    };
    EACH_ROW(row, cases)
        assert_edits_refused(&(struct edit){ "resource_quota", "q", "limit", row->rule }, 1,
                             row->words);
}
