/* A request and its answer, apart from the HTTP library. */
#ifndef DROVER_WEB_EXCHANGE_H
#define DROVER_WEB_EXCHANGE_H

#include "cli/json.h"

struct question {
    const char *path;
    const char *operand; /* what follows a route that ends in a slash */
    struct settings parameters;
};

struct web_answer {
    unsigned status;
    const char *type;
    struct buffer body;
};

/* Each fills an answer that is empty. The first releases the value. */
void answer_json(struct web_answer *answer, json_t *value);
void answer_refusal(struct web_answer *answer, unsigned status, const char *message);
/* Chooses the status by the error's code. */
void answer_error(struct web_answer *answer, const struct drover_error *err);

/* A parameter, or NULL if it is absent or empty. */
const char *question_text(const struct question *question, const char *name);
/* These leave `*value` alone if the parameter is absent or empty. */
int question_integer(const struct question *question, const char *name, int64_t min, int64_t max,
                     int64_t *value, struct drover_error *err);
/* Gives the index of the parameter among `choices`, which end with NULL. */
int question_choice(const struct question *question, const char *name, const char *const *choices,
                    int *value, struct drover_error *err);

#endif
