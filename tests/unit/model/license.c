#include "model/license.h"

#include "model/complexes.h"
#include "support/test.h"

/* NULL if the items are refused. */
static char *spell(const char *first, const char *second)
{
    struct config config = config_create("node1", 1);
    static const char *const names[] = { "v", "Big", "w" };
    EACH_ROW(name, names)
        assert_non_null(config_add(&config, &license_kind, *name, &test_error));
    struct resources resources = resources_create(&config);
    struct setting items[] = { { "h_rt", "5" }, { "V", (char *)first }, { "w", (char *)second } };
    struct license_terms terms = { 0 };
    int status = license_gather(&resources, &(struct settings){ items, LENGTH_OF(items) }, &terms,
                                &test_error);
    char *text = status == 0 ? license_format(&terms) : NULL;
    ARRAY_CLEAR(&terms);
    resources_destroy(&resources);
    record_clear(&config_schema, &config);
    return freed_later(text);
}

TEST(a_jobs_licences_are_multiplied_out_in_the_order_of_preference)
{
    assert_text(spell("2", "0"), "v=2");
    assert_text(spell("1:DURATION=0:10:00&&big=2", "0"), "v=1:duration=600&&Big=2");
    assert_text(spell("1||big=1", "1||w=2:duration=infinity"),
                "v=1&&w=1||v=1&&w=2:duration=INFINITY||Big=1&&w=1||Big=1&&w=2:duration=INFINITY");
    assert_null(spell("1||w=1", "1"));
    assert_contains(test_error.message, "asked for twice");
    assert_null(spell("1||v=2||v=3||v=4||v=5||v=6", "1||w=2||w=3||w=4||w=5||w=6"));
    assert_contains(test_error.message, "64 times");
}

TEST(only_the_blanks_around_operators_go)
{
    assert_text(freed_later(license_close_gaps("v=1 ||\tb=1  && w=1 arch=x|y , d")),
                "v=1||b=1&&w=1 arch=x|y , d");
}
