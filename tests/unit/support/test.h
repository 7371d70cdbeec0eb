/*
 * What every unit test needs. A test is written as `TEST(name) { ... }` and is then part of the
 * program that its file is linked into. The program's one argument, if any, is a pattern that
 * picks tests by name.
 */
#ifndef DROVER_TESTS_TEST_H
#define DROVER_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/text.h"

/* The Makefile defines this. The fallback lets a linter read a test by itself. */
#ifndef BUILD_DIRECTORY
#define BUILD_DIRECTORY "."
#endif
#define BUILT_PLUGINS BUILD_DIRECTORY "/.libs"
#define BUILT_FIXTURES BUILD_DIRECTORY "/tests/unit/fixtures/.libs"

#define TEST(name)                                                 \
    static void name(void **state);                                \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        test_register(#name, name);                                \
    }                                                              \
    static void name(__attribute__((unused)) void **state)

/* Runs the statement that follows with `row` pointing at each row of a table in turn. */
#define EACH_ROW(row, table) \
    for (__typeof__((table)[0]) *(row) = (table); (row) < (table) + LENGTH_OF(table); (row)++)

/* A string literal as data and size. */
#define LITERAL(text) (text), sizeof(text) - 1

/* Fails with a message. Unlike cmocka's checks, it tells an analyser that it does not go on. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))

/* The first two take a call that reports through `test_error`. */
#define assert_succeeds(call) REQUIRE((call) >= 0, "%s: %s", #call, test_error.message)
#define assert_refused(call, words) \
    (REQUIRE((call) == -1, "%s was not refused", #call), assert_contains(test_error.message, words))
#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
/* Either string may be NULL. */
#define assert_text(actual, expected) check_text(actual, expected, __FILE__, __LINE__)

/* Emptied before each test. */
extern struct drover_error test_error;

/* Frees memory when the test ends, and returns it. */
void *freed_later(void *memory);

/* The workings of the macros above. */
void test_register(const char *name, CMUnitTestFunction function);
_Noreturn void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
void check_contains(const char *text, const char *words, const char *file, int line);
void check_text(const char *actual, const char *expected, const char *file, int line);

#endif
