#include "model/lsf_params.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "model/config_value.h"

enum {
    DEFAULT_CLEAN_SECONDS = 3600,
    DEFAULT_OLD_CLUSTER_SECONDS = 30
};

int64_t binary_unit(const char *word)
{
    int64_t bytes = KIB;
    for (const char *letter = "KMGTP"; *letter; letter++, bytes *= KIB)
        if (toupper((unsigned char)*word) == *letter &&
            (!word[1] || strcasecmp(word + 1, "b") == 0 || strcasecmp(word + 1, "ib") == 0))
            return bytes;
    return 0;
}

static int set_unit(struct lsf_params *params, const char *value, struct drover_error *err)
{
    int64_t bytes = binary_unit(value);
    if (!bytes)
        return INVALID(err, "\"%s\" is not KB, MB, GB, TB or PB", value);
    params->limit_unit = bytes;
    params->usage_unit = bytes;
    return 0;
}

static int set_queue(struct lsf_params *params, const char *value, struct drover_error *err)
{
    if (!*value || strlen(value) >= sizeof params->default_queue.text)
        return INVALID(err, "\"%s\" is not the name of a queue", value);
    params->default_queue = label_format("%s", value);
    return 0;
}

int lsf_params_set(struct lsf_params *params, const char *name, const char *value,
                   struct drover_error *err)
{
    if (strcasecmp(name, "LSF_UNIT_FOR_LIMITS") == 0)
        return set_unit(params, value, err);
    if (strcasecmp(name, "DEFAULT_QUEUE") == 0)
        return set_queue(params, value, err);
    if (strcasecmp(name, "LSB_BSUB_PARSE_SCRIPT") == 0)
        return parse_boolean(value, &params->parses_script, err);
    if (strcasecmp(name, "RESOURCE_RESERVE_PER_TASK") == 0)
        return parse_boolean(value, &params->reserves_per_task, err);
    if (strcasecmp(name, "FORWARD_REFUSED") == 0)
        return parse_boolean(value, &params->forwards_refused, err);
    if (strcasecmp(name, "CLEAN_PERIOD") == 0)
        return parse_integer(value, 0, INT32_MAX, &params->clean_seconds, err);
    if (strcasecmp(name, "OLD_CLUSTER_TIMEOUT") == 0)
        return parse_integer(value, 1, INT32_MAX, &params->old_cluster_seconds, err);
    return INVALID(err, "it is not LSF_UNIT_FOR_LIMITS, DEFAULT_QUEUE, LSB_BSUB_PARSE_SCRIPT, "
                        "RESOURCE_RESERVE_PER_TASK, CLEAN_PERIOD, FORWARD_REFUSED or "
                        "OLD_CLUSTER_TIMEOUT");
}

int lsf_params_parse(const char *value, struct lsf_params *params, struct drover_error *err)
{
    *params = (struct lsf_params){ .limit_unit = MIB,
                                   .usage_unit = MIB,
                                   .clean_seconds = DEFAULT_CLEAN_SECONDS,
                                   .old_cluster_seconds = DEFAULT_OLD_CLUSTER_SECONDS };
    struct settings pairs = { 0 };
    value_pairs(value, &pairs);
    int status = 0;
    for (size_t i = 0; status == 0 && i < pairs.count; i++) {
        const struct setting *pair = &pairs.items[i];
        if (lsf_params_set(params, pair->name, text_or(pair->value, ""), err) < 0)
            status = FAIL_IN(err, "%s", pair->name);
    }
    settings_clear(&pairs);
    return status;
}

int check_lsf_params(const char *value, struct drover_error *err)
{
    return lsf_params_parse(value, &(struct lsf_params){ 0 }, err);
}
