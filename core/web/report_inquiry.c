/* The reports of `drover report`, as JSON or CSV. Its --sql is out of reach. */
#include <microhttpd.h>

#include "web/command.h"
#include "web/inquiries.h"

enum format {
    AS_JSON,
    AS_CSV
};

static const char *const format_names[] = { "json", "csv", NULL };
static const char *const content_types[] = { "application/json", "text/csv; charset=utf-8" };
static const char *const report_names[] = { "usage", "waits", "failures", "licenses",
                                            "efficiency" };

struct order_form {
    int format;
    struct texts words;
};

static int check_name(const char *name, struct drover_error *err)
{
    for (size_t i = 0; i < LENGTH_OF(report_names); i++)
        if (text_equal(name, report_names[i]))
            return 0;
    return NOT_FOUND(err, "there is no report \"%s\"", name);
}

/* The route has checked the parameters' names. Each is one word with its value, whatever that is.
 */
static int fill_form(struct order_form *form, const struct question *question,
                     struct drover_error *err)
{
    if (check_name(question->operand, err) < 0 ||
        question_choice(question, "format", format_names, &form->format, err) < 0)
        return -1;
    texts_add(&form->words, "report");
    texts_add(&form->words, question->operand);
    texts_adopt(&form->words, xformat("--%s", format_names[form->format]));
    ARRAY_EACH(parameter, &question->parameters) {
        const char *value = question_text(question, parameter->name);
        if (!value || text_equal(parameter->name, "format"))
            continue;
        if (text_has_control(value))
            return INVALID(err, "%s has a control character", parameter->name);
        texts_adopt(&form->words, xformat("--%s=%s", parameter->name, value));
    }
    return 0;
}

static void fetch(const void *context, struct web_answer *answer)
{
    const struct order_form *form = context;
    struct drover_error err;
    if (command_run(&form->words, &answer->body, &err) < 0) {
        answer_error(answer, &err);
        return;
    }
    answer->status = MHD_HTTP_OK;
    answer->type = content_types[form->format];
}

void inquire_report(struct desk *desk, const struct question *question, struct web_answer *answer)
{
    struct order_form form = { .format = AS_JSON };
    struct drover_error err;
    if (fill_form(&form, question, &err) < 0) {
        answer_error(answer, &err);
    } else {
        char *key = texts_join(&form.words, "\n");
        desk_ask(desk, key, fetch, &form, answer);
        free(key);
    }
    texts_clear(&form.words);
}
