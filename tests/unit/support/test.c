#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "support/chance.h"
#include "support/sandbox.h"

struct drover_error test_error;

static ARRAY_OF(struct CMUnitTest) tests;
static ARRAY_OF(void *) borrowed;

static int set_up(void **state)
{
    (void)state;
    test_error = (struct drover_error){ 0 };
    chance_restart();
    setenv("DROVER_PLUGIN_PATH", BUILT_PLUGINS ":" BUILT_FIXTURES, 1);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    ARRAY_EACH(memory, &borrowed)
        free(*memory);
    ARRAY_CLEAR(&borrowed);
    return sandbox_leave();
}

void *freed_later(void *memory)
{
    *ARRAY_PUSH(&borrowed) = memory;
    return memory;
}

void test_register(const char *name, CMUnitTestFunction function)
{
    *ARRAY_PUSH(&tests) = (struct CMUnitTest){
        .name = name, .test_func = function, .setup_func = set_up, .teardown_func = tear_down
    };
}

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_contains(const char *text, const char *words, const char *file, int line)
{
    if (!text || !strstr(text, words))
        test_fail(file, line, "\"%s\" does not contain \"%s\"", text_or(text, "(null)"), words);
}

void check_text(const char *actual, const char *expected, const char *file, int line)
{
    if (!text_equal(actual, expected))
        test_fail(file, line, "got \"%s\", expected \"%s\"", text_or(actual, "(null)"),
                  text_or(expected, "(null)"));
}

int main(int argc, char **argv)
{
    /* A sanitizer's abort reaches no code of ours, so the seed is also printed beforehand. */
    fprintf(stderr, SEED_VARIABLE "=%" PRIu64 "\n", chance_seed());
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = _cmocka_run_group_tests(argv[0], tests.items, tests.count, NULL, NULL);
    if (failures)
        fprintf(stderr, "To repeat this run, set " SEED_VARIABLE "=%" PRIu64 "\n", chance_seed());
    ARRAY_CLEAR(&tests);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
