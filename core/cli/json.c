#include "cli/json.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "cli/queues.h"
#include "model/cluster.h"

#define LARGEST_EXACT_INTEGER 9e15
#define FORMAT (JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

json_t *json_from_text(const char *text)
{
    if (!text)
        return json_null();
    char *valid = text_as_utf8(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *json_from_texts(const struct texts *texts)
{
    json_t *array = json_array();
    ARRAY_EACH(text, texts)
        json_array_append_new(array, json_from_text(*text));
    return array;
}

json_t *json_from_moment(int64_t moment)
{
    time_t seconds = moment / MS_PER_SECOND;
    struct tm utc;
    struct label date;
    if (moment <= 0 || !gmtime_r(&seconds, &utc))
        return json_null();
    strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%S", &utc);
    return json_sprintf("%s.%03dZ", date.text, (int)(moment % MS_PER_SECOND));
}

void json_set(json_t *object, const char *name, json_t *value)
{
    json_t *key = json_from_text(name);
    json_object_set_new(object, json_string_value(key), value);
    json_decref(key);
}

json_t *json_from_settings(const struct settings *settings)
{
    json_t *object = json_object();
    ARRAY_EACH(setting, settings)
        json_set(object, setting->name, json_from_text(setting->value));
    return object;
}

static json_t *json_from_amount(double amount)
{
    if (!(fabs(amount) < LARGEST_EXACT_INTEGER))
        return json_null();
    return (double)(json_int_t)amount == amount ? json_integer((json_int_t)amount)
                                                : json_real(amount);
}

json_t *json_from_offers(const struct offer_rows *offers, const struct texts *wanted)
{
    json_t *object = json_object();
    ARRAY_EACH(offer, offers)
        if (offer_is_wanted(offer, wanted))
            json_set(object, offer->name,
                     offer->numeric ? json_from_amount(offer->number)
                                    : json_from_text(offer->text));
    return object;
}

json_t *json_from_queue(const struct queue_row *queue, const struct texts *wanted)
{
    json_t *object = json_pack(
        "{so so ss sI sI so so so so so so so}", "queue", json_from_text(queue->queue), "host",
        json_from_text(queue->host), "state", queue_state_letters(queue->flags).text, "slots",
        (json_int_t)queue->slots, "used", (json_int_t)queue->used, "alarm",
        json_from_text(queue->alarm), "disabled_reason", json_from_text(queue->disabled_reason),
        "error_reason", json_from_text(queue->error_reason), "suspend_alarm",
        json_from_text(queue->suspend_alarm), "subordinate_reason",
        json_from_text(queue->subordinate_reason), "calendar_reason",
        json_from_text(queue->calendar_reason), "resources",
        json_from_offers(&queue->offers, wanted));
    json_set(object, "reserved", json_integer(queue->reserved));
    json_set(object, "maintenance", json_from_texts(&queue->maintenance));
    return object;
}

static json_t *json_from_array(const struct field *field, const struct any_array *items)
{
    json_t *array = json_array();
    for (size_t i = 0; i < items->count; i++)
        json_array_append_new(
            array,
            field->type == FIELD_INTEGERS
                ? json_integer(((int64_t *)items->items)[i])
                : json_from_record(field->schema, (char *)items->items + i * field->schema->size));
    return array;
}

static json_t *json_from_field(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_BOOLEAN:
        return json_boolean(*(const bool *)value);
    case FIELD_INTEGER:
        return json_integer(*(const int64_t *)value);
    case FIELD_MOMENT:
        return json_from_moment(*(const int64_t *)value);
    case FIELD_CHOICE:
        return json_from_text(record_choice_name(field, *(const int64_t *)value));
    case FIELD_REAL:
        return isfinite(*(const double *)value) ? json_real(*(const double *)value) : json_null();
    case FIELD_TEXT:
        return json_from_text(*(char *const *)value);
    case FIELD_TEXTS:
        return json_from_texts(value);
    case FIELD_RECORD:
        return json_from_record(field->schema, value);
    default:
        return field->schema == &setting_schema ? json_from_settings(value)
                                                : json_from_array(field, value);
    }
}

json_t *json_from_record(const struct schema *schema, const void *record)
{
    json_t *object = json_object();
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        if (field->type != FIELD_BYTES && !field->internal)
            json_object_set_new(object, field->name,
                                json_from_field(field, (const char *)record + field->offset));
    }
    return object;
}

static void print_value(json_t *value)
{
    json_dumpf(value, stdout, FORMAT);
    json_decref(value);
}

void json_print_line(json_t *value)
{
    print_value(value);
    putchar('\n');
}

void print_names(const struct texts *names, bool json)
{
    if (json)
        json_print_line(json_from_texts(names));
    for (size_t i = 0; !json && i < names->count; i++)
        say("%s", names->items[i]);
}

void json_list_add(struct json_list *list, json_t *item)
{
    fputs(list->count++ ? ",\n" : "[\n", stdout);
    print_value(item);
}

void json_list_end(const struct json_list *list)
{
    puts(list->count ? "\n]" : "[]");
}
