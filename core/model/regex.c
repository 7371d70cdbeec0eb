#include "model/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

/* One step can scan the whole text, so the two bound the work only together. */
enum {
    MAX_STEPS = 5000,
    MAX_TEXT_LENGTH = 2048
};

struct regex {
    pcre2_code *code;
    pcre2_match_context *limits;
    pcre2_match_data *scratch;
};

struct regex *regex_create(const char *pattern, struct drover_error *err)
{
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                     PCRE2_NEVER_UTF | PCRE2_AUTO_CALLOUT, &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[DROVER_ERROR_MAX / 2];
        pcre2_get_error_message(fault, message, sizeof message);
        error_set(err, DROVER_ERROR_INVALID, "regular expression \"%s\": %s", pattern, message);
        return NULL;
    }
    struct regex *regex = xalloc(sizeof *regex);
    *regex =
        (struct regex){ code, pcre2_match_context_create(NULL), pcre2_match_data_create(1, NULL) };
    if (!regex->limits || !regex->scratch)
        abort();
    pcre2_set_match_limit(regex->limits, MAX_STEPS);
    return regex;
}

void regex_destroy(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_data_free(regex->scratch);
    pcre2_match_context_free(regex->limits);
    pcre2_code_free(regex->code);
    free(regex);
}

/* PCRE2's own limit starts afresh at each position in the text. This count does not. */
static int count_step(pcre2_callout_block *block, void *context)
{
    (void)block;
    int *steps = context;
    return ++*steps > MAX_STEPS ? PCRE2_ERROR_CALLOUT : 0;
}

int regex_search(const struct regex *regex, const char *text)
{
    size_t length = strnlen(text, MAX_TEXT_LENGTH + 1);
    if (length > MAX_TEXT_LENGTH)
        return -1;
    int steps = 0;
    pcre2_set_callout(regex->limits, count_step, &steps);
    int result =
        pcre2_match(regex->code, (PCRE2_SPTR)text, length, 0, 0, regex->scratch, regex->limits);
    if (result == PCRE2_ERROR_NOMATCH)
        return 0;
    return result < 0 ? -1 : 1;
}
