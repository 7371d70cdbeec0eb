#include "base/spelling.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST_NAME = 56,
    LETTERS_PER_SLIP = 4
};

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest letters to insert, delete, replace or swap with their neighbour. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns)
{
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int least = (int)MAX(i, j);
            if (i && j) {
                least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                least = MIN(least, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)least;
        }
    }
    return cost[rows][columns];
}

void spelling_consider(struct spelling *spelling, const char *candidate)
{
    size_t typed = strlen(spelling->typed);
    size_t length = strlen(candidate);
    if (typed > LONGEST_NAME || length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(spelling->typed, typed, candidate, length);
    bool is_near = distance <= 1 + typed / LETTERS_PER_SLIP && distance < MIN(typed, length);
    if (is_near && (!spelling->best || distance < spelling->distance)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}

struct label spelling_hint(const struct spelling *spelling)
{
    return spelling->best ? label_format("; did you mean \"%s\"?", spelling->best)
                          : (struct label){ "" };
}
