/* The selection grammar: what it means, what it refuses, and that it agrees with a plain model. */
#include "model/formula.h"

#include <math.h>
#include <string.h>

#include "model/regex.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 3000,
    DEEPEST_TREE = 5
};

static const char *const host[][2] = {
    { "register_width", "64" }, { "os_vendor", "Debian" },
    { "os_version", "12" },     { "mem_free", "10G" },
    { "mem", "10G" },           { "ut", "0.25" },
    { "arch", "lx-amd64" },     { "hostname", "gpu-07.lab" },
    { "num_proc", "8" },        { "h_rt", "2:00:00" },
};

static bool get(void *context, const struct resource *resource, bool local, struct value *value)
{
    (void)context;
    EACH_ROW(row, host) {
        if (strcmp((*row)[0], resource->name) != 0)
            continue;
        assert_succeeds(
            resource_parse(resource, local ? "lx-arm64" : (*row)[1], value, &test_error));
        freed_later(value->text);
        return true;
    }
    return false;
}

static const struct formula_source source = { .get = get };

static double value_of(const char *text)
{
    struct formula *formula = formula_create(&builtin_resources, text, &test_error);
    REQUIRE(formula, "%s: %s", text, test_error.message);
    double value = formula_evaluate(formula, &source);
    formula_destroy(formula);
    return value;
}

static void assert_value(const char *text, double expected)
{
    double value = value_of(text);
    REQUIRE(value == expected || (isnan(value) && isnan(expected)), "%s is %g, not %g", text, value,
            expected);
}

TEST(formulas_mean_what_they_do_in_lsf)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        { "register_width == 64 && !(os_vendor == 'centos') && (mem_free > 8G || exclusive)", 1 },
        { "1 + 2 * 3 - -4 / 2", 9 },
        { "8 - 4 - 2", 2 },
        { "1 || 0 && 0", 1 },
        { "2 < 3 == 1", 1 },
        { "!0 + 1", 2 },
        { "mem", 10240 },
        { "mem>10239&&mem<10241", 1 },
        { "mem_free == 10GB", 1 },
        { "h_rt > 1:59:59", 1 },
        { "NCPUS-1", 7 },
        { "$num_proc*.5", 4 },
        { "select[ut < 0.5] select[hname != other]", 1 },
        { "select[hname =~ '^gpu-[0-9]+']", 1 },
        { "hname == GPU-07.lab", 1 },
        { "hname == gpu-*", 1 },
        { "hname !~ \"^gpu-\\d\\d\"", 0 },
        { "os_vendor = debian", 1 },
        { "arch == 'LX-AMD64'", 0 },
        { "os_version >= 9.4 && os_version < '12.1'", 1 },
        { "type == any && type != local", 1 },
        { "status == ok && server", 1 },
        { "defined(ut) && !defined( pg )", 1 },
        { "exclusive", 0 },
        { "pg < 5", NAN },
        { "!(pg < 5)", NAN },
        { "cpu_model != x", NAN },
        { "pg < 5 || ut < 1", 1 },
        { "pg < 5 && ut > 1", 0 },
        { "1 / 0", NAN },
    };
    EACH_ROW(row, cases)
        assert_value(row->text, row->value);
}

TEST(a_wrong_formula_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        { "", "a term is missing at the end" },
        { "ut <", "a term is missing at the end" },
        { "ut & 1", "missing at character 4, before \"& 1\"" },
        { "(ut < 1", "\")\" is missing at the end" },
        { "ut < 1)", "character 7 closes nothing" },
        { "mem_fre > 1G", "did you mean \"mem_free\"?" },
        { "mem > 8X", "not a size" },
        { "arch", "is text; compare it" },
        { "arch && ut", "\"arch\" is text" },
        { "ut == 'low'", "compares text with a number" },
        { "arch == 'lx", "not closed" },
        { "ut =~ 1", "needs text" },
        { "arch =~ '('", "regular expression" },
        { "defined(ut, pg)", "one resource" },
        { "select[ut < 1] rusage[mem=1]", "rusage[] is no selection" },
        { "select[ut < 1", "\"]\" is missing" },
        { "arch == \xe2\x80\x98x\xe2\x80\x99", "plain quotes" },
    };
    EACH_ROW(row, cases)
        assert_refused(formula_check(&builtin_resources, (*row)[0], &test_error), (*row)[1]);
}

static const char *repeated(const char *before, size_t times, const char *middle, const char *after)
{
    struct buffer text = { 0 };
    for (size_t i = 0; i < times; i++)
        buffer_add_text(&text, before);
    buffer_add_text(&text, middle);
    for (size_t i = 0; i < times; i++)
        buffer_add_text(&text, after);
    return freed_later(buffer_take_text(&text));
}

static int check(const char *text)
{
    return formula_check(&builtin_resources, text, &test_error);
}

TEST(nesting_length_and_regular_expressions_have_limits)
{
    assert_value(repeated("(", EXPRESSION_MAX_DEPTH, "7", ")"), 7);
    assert_refused(check(repeated("(", EXPRESSION_MAX_DEPTH + 1, "7", ")")), "nested more than 32");
    assert_refused(check(repeated("!", EXPRESSION_MAX_DEPTH + 1, "7", "")), "nested more than 32");
    assert_value(repeated("1+", FORMULA_MAX_LENGTH / 2 - 1, "1", ""), FORMULA_MAX_LENGTH / 2.0);
    assert_refused(check(repeated("1+", FORMULA_MAX_LENGTH / 2, "1", "")), "limit of 8192");
    assert_refused(check(repeated("arch =~ 'x' || ", FORMULA_MAX_REGEXES + 1, "1", "")),
                   "more than 16");
    assert_value("hname =~ '^(.|.|.|.)+[!?]'", NAN);
}

TEST(a_formula_cannot_bring_its_own_text_to_search)
{
    assert_refused(check("'aaa' =~ 'a'"), "needs the name of a resource on its left");
    assert_refused(check("'aaa' !~ 'a'"), "needs the name of a resource on its left");
    assert_value("'aaa' == 'a*'", 0);
    assert_value("'lx-amd64' == arch", 1);
}

static int search(const char *pattern, size_t letters)
{
    struct regex *regex = regex_create(pattern, &test_error);
    REQUIRE(regex, "%s", test_error.message);
    int found = regex_search(regex, repeated("a", letters, "", ""));
    regex_destroy(regex);
    return found;
}

TEST(a_search_is_bounded_over_all_its_start_positions)
{
    const char *dear = "(?:(?=a*+b)|a){1,400}[bc]";
    assert_int_equal(search(dear, 10), 0);
    assert_int_equal(search(dear, 500), -1);
    assert_int_equal(search("^a+$", 2048), 1);
    assert_int_equal(search("^a+$", 2049), -1);
}

TEST(the_explanation_is_the_first_term_that_is_not_true)
{
    struct formula *formula = formula_create(
        &builtin_resources, "ut < 1 && (mem > 20G || pg < 1) && ncpus > 99", &test_error);
    char *term;
    char *values;
    formula_explain(formula, &source, &term, &values);
    formula_destroy(formula);
    assert_text(freed_later(term), "(mem > 20G || pg < 1)");
    assert_text(freed_later(values), "mem=10.000G, no pg");
}

/* From the loosest to the tightest, with the level of each. */
static const struct {
    const char *symbol;
    int level;
} operators[] = { { "||", 0 }, { "&&", 1 }, { "==", 2 }, { "!=", 2 }, { "<", 3 }, { "<=", 3 },
                  { ">", 3 },  { ">=", 3 }, { "+", 4 },  { "-", 4 },  { "*", 5 } };

enum {
    UNARY_LEVEL = 6
};

static double apply(size_t which, double a, double b)
{
    const double results[] = { a != 0 || b != 0,
                               a != 0 && b != 0,
                               a == b,
                               a != b,
                               a<b, a <= b, a> b,
                               a >= b,
                               a + b,
                               a - b,
                               a * b };
    return results[which];
}

/* Writes a random tree with no more parentheses than it needs, and returns what it is worth. */
static double write_tree(struct buffer *text, int depth, int level)
{
    buffer_add_text(text, one_in(2) ? " " : "");
    if (depth == 0 || one_in(6)) {
        int number = (int)any_between(0, 8);
        buffer_add_text(text, number == 8 ? "ncpus" : label_format("%d", number).text);
        return number;
    }
    if (one_in(5)) {
        bool negates = one_in(2);
        buffer_add_char(text, negates ? '-' : '!');
        double inner = write_tree(text, depth - 1, UNARY_LEVEL);
        return negates ? -inner : inner == 0;
    }
    size_t which = any_below(LENGTH_OF(operators));
    bool needs_group = operators[which].level < level;
    buffer_add_text(text, needs_group ? "(" : "");
    double left = write_tree(text, depth - 1, operators[which].level);
    buffer_add_text(text, operators[which].symbol);
    double right = write_tree(text, depth - 1, operators[which].level + 1);
    buffer_add_text(text, needs_group ? ")" : "");
    return apply(which, left, right);
}

TEST(any_tree_is_read_back_as_it_was_written)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct buffer text = { 0 };
        double expected = write_tree(&text, DEEPEST_TREE, 0);
        assert_value(freed_later(buffer_take_text(&text)), expected);
    }
}

TEST(any_jumble_is_either_refused_with_a_message_or_can_be_evaluated)
{
    static const char *const pieces[] = { "(",  ")",  "!",    "-",       "&&",       "||",  "==",
                                          "=~", "<",  "'",    "'a'",     "arch",     "ut",  "1",
                                          "2G", " ",  "any",  "select[", "defined(", "]",   "$",
                                          ".",  "pg", "type", "local",   "status",   "\xff" };
    int accepted = 0;
    for (int round = 0; round < 20 * ROUNDS; round++) {
        struct buffer text = { 0 };
        for (int64_t count = any_between(1, 7); count > 0; count--)
            buffer_add_text(&text, ANY_OF(pieces));
        test_error.message[0] = '\0';
        struct formula *formula = formula_create(&builtin_resources, text.data, &test_error);
        REQUIRE(formula || test_error.message[0], "%s: no message", text.data);
        accepted += formula && !isnan(formula_evaluate(formula, &source));
        formula_destroy(formula);
        buffer_clear(&text);
    }
    assert_true(accepted > ROUNDS / 10);
}
