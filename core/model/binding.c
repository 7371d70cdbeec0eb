#include "model/binding.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define FORMS                                                                      \
    "linear:N[:SOCKET,CORE], linear_per_task:N, striding:N:STEP[:SOCKET,CORE] or " \
    "explicit:SOCKET,CORE[:SOCKET,CORE...]"

const char *const binding_type_words[] = { "set", "env", "pe", NULL };
const char *const memory_binding_words[] = { "NONE",        "cores",  "cores:strict",
                                             "round_robin", "nlocal", NULL };
const char *const binding_strategy_words[] = { "NONE",     "linear",   "linear_per_task",
                                               "striding", "explicit", NULL };

/* The word's place in the list, or -1. */
static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

bool binding_is_type(const char *word)
{
    return find_word(binding_type_words, word) >= 0;
}

static int add_place(struct core_binding *binding, char *text, struct drover_error *err)
{
    char *comma = strchr(text, ',');
    if (!comma)
        return INVALID(err, "\"%s\" is not SOCKET,CORE, such as 0,2", text);
    *comma = '\0';
    struct core_place place;
    if (parse_integer(text, 0, BINDING_MAX_CORES - 1, &place.socket, err) < 0 ||
        parse_integer(comma + 1, 0, BINDING_MAX_CORES - 1, &place.core, err) < 0)
        return -1;
    ARRAY_EACH(other, &binding->places)
        if (other->socket == place.socket && other->core == place.core)
            return INVALID(err, "core %s,%s is named twice", text, comma + 1);
    *ARRAY_PUSH(&binding->places) = place;
    return 0;
}

static int parse_count(const char *text, const char *what, int64_t *count, struct drover_error *err)
{
    if (parse_integer(text, 1, BINDING_MAX_CORES, count, err) < 0)
        return FAIL_IN(err, "%s", what);
    return 0;
}

/* How many numbers follow each strategy's name, and how many places may follow those. */
static const struct {
    size_t numbers;
    size_t least_places;
    size_t most_places;
} shapes[] = {
    [STRATEGY_NONE] = { 0, 0, 0 },
    [STRATEGY_LINEAR] = { 1, 0, 1 },
    [STRATEGY_LINEAR_PER_TASK] = { 1, 0, 0 },
    [STRATEGY_STRIDING] = { 2, 0, 1 },
    [STRATEGY_EXPLICIT] = { 0, 1, BINDING_MAX_CORES },
};

/* `parts` are what the colons separate. */
static int parse_parts(const struct texts *parts, struct core_binding *binding,
                       struct drover_error *err)
{
    int strategy = parts->count ? find_word(binding_strategy_words, parts->items[0]) : -1;
    if (strategy < 0)
        return INVALID(err, "write " FORMS);
    size_t numbers = shapes[strategy].numbers;
    size_t given = parts->count - 1;
    if (given < numbers + shapes[strategy].least_places ||
        given > numbers + shapes[strategy].most_places)
        return INVALID(err, "write " FORMS);
    binding->strategy = (enum binding_strategy)strategy;
    binding->amount = (int64_t)given;
    if (numbers > 0 &&
        parse_count(parts->items[1], "the number of cores", &binding->amount, err) < 0)
        return -1;
    if (numbers > 1 && parse_count(parts->items[2], "the step", &binding->step, err) < 0)
        return -1;
    for (size_t i = 1 + numbers; i < parts->count; i++)
        if (add_place(binding, parts->items[i], err) < 0)
            return -1;
    return 0;
}

static int parse_strategy(const char *text, struct core_binding *binding, struct drover_error *err)
{
    /* Son of Grid Engine's ways to ask for a core for each slot. */
    if (strcasecmp(text, "linear") == 0 || strcasecmp(text, "linear:slots") == 0)
        text = "linear_per_task:1";
    struct texts parts = { 0 };
    texts_split(&parts, text, ":");
    int status = parse_parts(&parts, binding, err);
    texts_clear(&parts);
    return status;
}

int core_binding_parse(const char *text, struct core_binding *binding, struct drover_error *err)
{
    *binding = (struct core_binding){ .step = 1 };
    if (!text)
        return 0;
    struct texts words = { 0 };
    texts_split(&words, text, " \t");
    int type = words.count == 2 ? find_word(binding_type_words, words.items[0]) : BINDING_SET;
    int status;
    if (words.count == 0 || words.count > 2 || type < 0) {
        status = INVALID(err, "write set, env, pe or nothing, and then " FORMS);
    } else {
        binding->type = (enum binding_type)type;
        status = parse_strategy(words.items[words.count - 1], binding, err);
    }
    texts_clear(&words);
    if (status == 0)
        return 0;
    core_binding_clear(binding);
    return FAIL_IN(err, "\"%.100s\" is no binding", text);
}

void core_binding_clear(struct core_binding *binding)
{
    ARRAY_CLEAR(&binding->places);
    *binding = (struct core_binding){ 0 };
}

int64_t core_binding_size(const struct core_binding *binding, int64_t slots)
{
    return binding->amount * (binding->strategy == STRATEGY_LINEAR_PER_TASK ? slots : 1);
}

static char *format_binding(const struct core_binding *binding)
{
    struct buffer text = { 0 };
    buffer_printf(&text, "%s %s", binding_type_words[binding->type],
                  binding_strategy_words[binding->strategy]);
    if (shapes[binding->strategy].numbers > 0)
        buffer_printf(&text, ":%" PRId64, binding->amount);
    if (shapes[binding->strategy].numbers > 1)
        buffer_printf(&text, ":%" PRId64, binding->step);
    ARRAY_EACH(place, &binding->places)
        buffer_printf(&text, ":%" PRId64 ",%" PRId64, place->socket, place->core);
    return buffer_take_text(&text);
}

int core_binding_store(char **stored, const char *text, struct drover_error *err)
{
    struct core_binding binding;
    if (core_binding_parse(text, &binding, err) < 0)
        return -1;
    free(*stored);
    *stored = binding.strategy ? format_binding(&binding) : NULL;
    core_binding_clear(&binding);
    return 0;
}

int memory_binding_parse(const char *text, enum memory_binding *binding, struct drover_error *err)
{
    int found = text ? find_word(memory_binding_words, text) : MBIND_NONE;
    if (found < 0)
        return INVALID(err, "\"%.100s\" is not cores, cores:strict, round_robin or nlocal", text);
    *binding = (enum memory_binding)found;
    return 0;
}

int memory_binding_store(char **stored, const char *text, struct drover_error *err)
{
    enum memory_binding binding;
    if (memory_binding_parse(text, &binding, err) < 0)
        return -1;
    text_replace(stored, binding ? memory_binding_words[binding] : NULL);
    return 0;
}

int binding_normalise(struct request *request, struct drover_error *err)
{
    if (core_binding_store(&request->binding, request->binding, err) < 0)
        return FAIL_IN(err, "-binding");
    if (memory_binding_store(&request->mbind, request->mbind, err) < 0)
        return FAIL_IN(err, "-mbind");
    bool follows_cores = text_equal(request->mbind, memory_binding_words[MBIND_CORES]) ||
                         text_equal(request->mbind, memory_binding_words[MBIND_STRICT]);
    if (follows_cores && !request->binding)
        return INVALID(err, "-mbind %s needs cores to follow; add -binding, or use -mbind nlocal",
                       request->mbind);
    if (request->binding && !request->pe && text_starts_with(request->binding, "pe "))
        return INVALID(err, "-binding pe writes to the host file of a parallel job; add -pe, or "
                            "use -binding env");
    return 0;
}
