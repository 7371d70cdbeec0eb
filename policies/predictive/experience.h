/* Running averages under 64-bit labels, in a table of fixed size that forgets the stalest first. */
#ifndef DROVER_PREDICTIVE_EXPERIENCE_H
#define DROVER_PREDICTIVE_EXPERIENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    EXPERIENCE_SETS = 4096,
    EXPERIENCE_WAYS = 8
};

struct lesson {
    uint64_t label; /* 0 in a free place */
    double average;
};

/* It starts zeroed. In each set, the lesson that was added to last comes first. */
struct experience {
    struct lesson sets[EXPERIENCE_SETS][EXPERIENCE_WAYS];
};

/* Each gives a label that stands for another label, or 0, together with a value. */
uint64_t label_with_number(uint64_t label, int64_t number);
uint64_t label_with_text(uint64_t label, const char *text);

/* Moves a label's average towards a positive value. */
void experience_add(struct experience *experience, uint64_t label, double value);
/* A label's average, or 0 if it has none. */
double experience_recall(const struct experience *experience, uint64_t label);

/* Writes as much as fits, in a form that any machine reads, and returns the size. */
size_t experience_save(const struct experience *experience, unsigned char *data, size_t capacity);
/* Adds what was saved. Returns false, and adds nothing, if the data is in any other form. */
bool experience_restore(struct experience *experience, const unsigned char *data, size_t size);

#endif
