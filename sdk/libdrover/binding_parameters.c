#include "libdrover/binding_parameters.h"

#include <inttypes.h>
#include <string.h>

#include "model/binding.h"

#define STRATEGY "binding_strategy"
#define TYPE "binding_type"
#define AMOUNT "binding_amount"
#define STEP "binding_step"
#define SOCKET "binding_socket"
#define CORE "binding_core"
#define EXPLICIT_COUNT "binding_exp_n"
#define EXPLICIT_SOCKET "binding_exp_socket"
#define EXPLICIT_CORE "binding_exp_core"

/* It ends the name of a strategy that leaves the first core to the scheduler. */
#define AUTOMATIC "_automatic"
#define NO_STRATEGY "no_job_binding"

static bool is_numbered(const char *name, const char *prefix)
{
    if (!text_starts_with(name, prefix))
        return false;
    const char *number = name + strlen(prefix);
    return *number && !number[strspn(number, "0123456789")];
}

bool binding_parameter_exists(const char *name)
{
    static const char *const names[] = {
        STRATEGY, TYPE, AMOUNT, STEP, SOCKET, CORE, EXPLICIT_COUNT
    };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return is_numbered(name, EXPLICIT_SOCKET) || is_numbered(name, EXPLICIT_CORE);
}

static void show_number(struct settings *shown, const char *name, int64_t number)
{
    *ARRAY_PUSH(shown) = (struct setting){ xstrdup(name), xformat("%" PRId64, number) };
}

static void show_explicit(const struct core_binding *binding, struct settings *shown)
{
    show_number(shown, EXPLICIT_COUNT, binding->amount);
    for (size_t i = 0; i < binding->places.count; i++) {
        const struct core_place *place = &binding->places.items[i];
        show_number(shown, label_format(EXPLICIT_SOCKET "%zu", i).text, place->socket);
        show_number(shown, label_format(EXPLICIT_CORE "%zu", i).text, place->core);
    }
}

static void show_counted(const struct core_binding *binding, struct settings *shown)
{
    show_number(shown, AMOUNT, binding->amount);
    if (binding->strategy == STRATEGY_STRIDING)
        show_number(shown, STEP, binding->step);
    ARRAY_EACH(first, &binding->places) {
        show_number(shown, SOCKET, first->socket);
        show_number(shown, CORE, first->core);
    }
}

void binding_parameters_show(const struct request *request, struct settings *shown)
{
    struct core_binding binding;
    struct drover_error refused_later;
    if (core_binding_parse(request->binding, &binding, &refused_later) < 0 || !binding.strategy)
        return;
    bool is_automatic = binding.places.count == 0 && binding.strategy != STRATEGY_LINEAR_PER_TASK;
    settings_put(shown, STRATEGY,
                 label_format("%s%s", binding_strategy_words[binding.strategy],
                              is_automatic ? AUTOMATIC : "")
                     .text);
    settings_put(shown, TYPE, binding_type_words[binding.type]);
    (binding.strategy == STRATEGY_EXPLICIT ? show_explicit : show_counted)(&binding, shown);
    core_binding_clear(&binding);
}

/* Appends the separator and a parameter's number. */
static int add_number(struct buffer *text, char separator, const struct settings *values,
                      const char *name, struct drover_error *err)
{
    const char *value = settings_get(values, name);
    int64_t number;
    if (!value)
        return INVALID(err, "it needs \"%s\" too", name);
    if (parse_integer(value, 0, BINDING_MAX_CORES, &number, err) < 0)
        return FAIL_IN(err, "\"%s\"", name);
    buffer_printf(text, "%c%" PRId64, separator, number);
    return 0;
}

static int add_place(struct buffer *text, const struct settings *values, const char *socket,
                     const char *core, struct drover_error *err)
{
    if (add_number(text, ':', values, socket, err) < 0)
        return -1;
    return add_number(text, ',', values, core, err);
}

static int add_explicit(struct buffer *text, const struct settings *values,
                        struct drover_error *err)
{
    int64_t count;
    if (parse_integer(text_or(settings_get(values, EXPLICIT_COUNT), ""), 1, BINDING_MAX_CORES,
                      &count, err) < 0)
        return FAIL_IN(err, "\"" EXPLICIT_COUNT "\"");
    for (int64_t i = 0; i < count; i++)
        if (add_place(text, values, label_format(EXPLICIT_SOCKET "%" PRId64, i).text,
                      label_format(EXPLICIT_CORE "%" PRId64, i).text, err) < 0)
            return -1;
    return 0;
}

/* Appends the binding as -binding takes it. Parameters that the strategy has no use for are left.
 */
static int compose(struct buffer *text, const char *strategy, const struct settings *values,
                   struct drover_error *err)
{
    bool is_automatic =
        text_equal(strategy, "linear" AUTOMATIC) || text_equal(strategy, "striding" AUTOMATIC);
    size_t length = strlen(strategy) - (is_automatic ? strlen(AUTOMATIC) : 0);
    buffer_printf(text, "%s %.*s", text_or(settings_get(values, TYPE), "set"), (int)length,
                  strategy);
    if (text_equal(strategy, "explicit"))
        return add_explicit(text, values, err);
    if (add_number(text, ':', values, AMOUNT, err) < 0)
        return -1;
    if (text_starts_with(strategy, "striding") && add_number(text, ':', values, STEP, err) < 0)
        return -1;
    bool takes_place = text_equal(strategy, "linear") || text_equal(strategy, "striding");
    if (takes_place && (settings_get(values, SOCKET) || settings_get(values, CORE)))
        return add_place(text, values, SOCKET, CORE, err);
    return 0;
}

static int store(struct request *request, const struct settings *values, struct drover_error *err)
{
    const char *strategy = settings_get(values, STRATEGY);
    if (!strategy || text_equal(strategy, NO_STRATEGY)) {
        text_replace(&request->binding, NULL);
        return 0;
    }
    struct buffer text = { 0 };
    int status = compose(&text, strategy, values, err);
    if (status == 0)
        status = core_binding_store(&request->binding, buffer_text(&text), err);
    buffer_clear(&text);
    return status < 0 ? FAIL_IN(err, "parameter \"" STRATEGY "\"") : 0;
}

int binding_parameters_change(struct request *request, const struct settings *changes,
                              struct drover_error *err)
{
    struct settings values = { 0 };
    binding_parameters_show(request, &values);
    bool is_changed = false;
    const char *given = NULL;
    ARRAY_EACH(item, changes) {
        if (!binding_parameter_exists(item->name))
            continue;
        is_changed = true;
        if (*item->value) {
            settings_put(&values, item->name, item->value);
            given = item->name;
        } else {
            settings_remove(&values, item->name);
        }
    }
    int status = 0;
    if (given && !settings_find(&values, STRATEGY) && !settings_find(changes, STRATEGY))
        status = INVALID(err, "parameter \"%s\": it needs \"" STRATEGY "\" too", given);
    else if (is_changed)
        status = store(request, &values, err);
    settings_clear(&values);
    return status;
}
