#include "web/exchange.h"

#include <microhttpd.h>

#define FORMAT (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

static int append(const char *data, size_t size, void *buffer)
{
    buffer_add(buffer, data, size);
    return 0;
}

void answer_json(struct web_answer *answer, json_t *value)
{
    answer->status = MHD_HTTP_OK;
    answer->type = "application/json";
    json_dump_callback(value, append, &answer->body, FORMAT);
    buffer_add_char(&answer->body, '\n');
    json_decref(value);
}

void answer_refusal(struct web_answer *answer, unsigned status, const char *message)
{
    answer_json(answer, json_pack("{so}", "error", json_from_text(message)));
    answer->status = status;
}

static unsigned status_of(const struct drover_error *err)
{
    switch (err->code) {
    case DROVER_ERROR_INVALID:
        return MHD_HTTP_BAD_REQUEST;
    case DROVER_ERROR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case DROVER_ERROR_AGAIN:
    case DROVER_ERROR_UNREACHABLE:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_BAD_GATEWAY;
    }
}

void answer_error(struct web_answer *answer, const struct drover_error *err)
{
    answer_refusal(answer, status_of(err), err->message);
}

const char *question_text(const struct question *question, const char *name)
{
    const char *text = settings_get(&question->parameters, name);
    return text && *text ? text : NULL;
}

int question_integer(const struct question *question, const char *name, int64_t min, int64_t max,
                     int64_t *value, struct drover_error *err)
{
    const char *text = question_text(question, name);
    if (text && parse_integer(text, min, max, value, err) < 0)
        return FAIL_IN(err, "%s", name);
    return 0;
}

int question_choice(const struct question *question, const char *name, const char *const *choices,
                    int *value, struct drover_error *err)
{
    const char *text = question_text(question, name);
    if (!text)
        return 0;
    for (int i = 0; choices[i]; i++) {
        if (text_equal(text, choices[i])) {
            *value = i;
            return 0;
        }
    }
    struct buffer known = { 0 };
    for (int i = 0; choices[i]; i++)
        buffer_printf(&known, "%s%s", i ? ", " : "", choices[i]);
    error_set(err, DROVER_ERROR_INVALID, "%s must be one of %s, and not \"%s\"", name,
              buffer_text(&known), text);
    buffer_clear(&known);
    return -1;
}
