#include "model/dialect.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char *const kind_names[] = { "grid_engine", "lsf", "pbs", NULL };

#define RECORD struct dialect
SCHEMA(dialect, CHOICE(1, kind, kind_names), FIELD(2, title), LIST(3, indexes, task_range_schema),
       FIELD(4, overwrites_stdout), FIELD(5, overwrites_stderr), FIELD(6, wants_report),
       FIELD(7, login_shell), LIST(8, typed, setting_schema), FIELD(9, slots_per_rank));
#undef RECORD

static bool piece_is_valid(const struct task_range *piece, int64_t least)
{
    return piece->first >= least && piece->first <= piece->last && piece->last <= TASK_MAX &&
           piece->step >= 1 && piece->step <= TASK_MAX;
}

/* How many indexes there are; -1 unless the pieces are valid, in order and apart. */
static int64_t count_indexes(const struct indexes *indexes)
{
    int64_t count = 0;
    int64_t least = 0;
    ARRAY_EACH(piece, indexes) {
        if (!piece_is_valid(piece, least))
            return -1;
        count += task_range_count(piece);
        least = piece->last + 1;
    }
    return count;
}

int dialect_check(const struct dialect *dialect, const struct task_range *tasks,
                  struct drover_error *err)
{
    if (dialect->title && strlen(dialect->title) > DIALECT_MAX_TITLE)
        return INVALID(err, "a job's name may have at most %d characters", DIALECT_MAX_TITLE);
    ARRAY_EACH(option, &dialect->typed)
        if (!option->value)
            return INVALID(err, "one of the job's options for bsub has no value");
    if (dialect->indexes.count == 0)
        return 0;
    if (dialect->indexes.count > DIALECT_MAX_PIECES || tasks->first != 1 || tasks->step != 1 ||
        count_indexes(&dialect->indexes) != tasks->last)
        return INVALID(err, "the array's list of indexes does not match its tasks");
    return 0;
}

/* -1 if there is none. Blanks around it do not count. */
static int64_t take_number(const char **next)
{
    *next += strspn(*next, " ");
    if (!isdigit((unsigned char)**next))
        return -1;
    char *end;
    int64_t number = strtoll(*next, &end, 10);
    *next = end + strspn(end, " ");
    return number;
}

static bool take_piece(const char **next, int64_t least, struct task_range *piece)
{
    *piece = task_range_single(take_number(next));
    if (**next == '-') {
        ++*next;
        piece->last = take_number(next);
    }
    if (**next == ':') {
        ++*next;
        piece->step = take_number(next);
    }
    if (!piece_is_valid(piece, least) || (**next && **next != ','))
        return false;
    piece->last -= (piece->last - piece->first) % piece->step;
    return true;
}

int indexes_parse(const char *text, int64_t least, struct indexes *indexes,
                  struct drover_error *err)
{
    const char *next = text;
    do {
        if (indexes->count == DIALECT_MAX_PIECES)
            return INVALID(err, "a list of indexes may have at most %d ranges", DIALECT_MAX_PIECES);
        if (!take_piece(&next, least, ARRAY_PUSH(indexes)))
            return INVALID(err,
                           "\"%.80s\" is not a list of indexes; write FIRST[-LAST[:STEP]],... with "
                           "numbers from %" PRId64 " to %" PRId64,
                           text, least, TASK_MAX);
    } while (*next++ == ',');
    ARRAY_SORT(indexes, compare_integers);
    if (count_indexes(indexes) < 0)
        return INVALID(err, "the ranges of \"%.80s\" overlap; list each index once", text);
    return 0;
}

char *indexes_format(const struct indexes *indexes)
{
    struct buffer text = { 0 };
    ARRAY_EACH(piece, indexes) {
        buffer_printf(&text, "%s%" PRId64, text.size ? "," : "", piece->first);
        if (piece->last > piece->first)
            buffer_printf(&text, "-%" PRId64, piece->last);
        if (piece->last > piece->first && piece->step > 1)
            buffer_printf(&text, ":%" PRId64, piece->step);
    }
    return buffer_take_text(&text);
}

struct task_range dialect_adopt_indexes(struct dialect *dialect, struct indexes *indexes)
{
    struct task_range tasks = indexes->items[0];
    ARRAY_CLEAR(&dialect->indexes);
    if (indexes->count == 1 && tasks.first >= 1) {
        ARRAY_CLEAR(indexes);
        return tasks;
    }
    dialect->indexes = *indexes;
    *indexes = (struct indexes){ 0 };
    return (struct task_range){ .first = 1, .last = count_indexes(&dialect->indexes), .step = 1 };
}

int64_t dialect_index(const struct dialect *dialect, int64_t task)
{
    int64_t before = task - 1;
    ARRAY_EACH(piece, &dialect->indexes) {
        if (before < task_range_count(piece))
            return piece->first + before * piece->step;
        before -= task_range_count(piece);
    }
    return task;
}

void dialect_find_tasks(const struct dialect *dialect, const struct task_range *wanted,
                        struct indexes *tasks)
{
    if (dialect->indexes.count == 0)
        *ARRAY_PUSH(tasks) = *wanted;
    int64_t first_task = 1;
    ARRAY_EACH(piece, &dialect->indexes) {
        struct task_range common = task_range_intersect(piece, wanted);
        if (common.first)
            *ARRAY_PUSH(tasks) = (struct task_range){
                .first = first_task + (common.first - piece->first) / piece->step,
                .last = first_task + (common.last - piece->first) / piece->step,
                .step = common.last > common.first ? common.step / piece->step : 1,
            };
        first_task += task_range_count(piece);
    }
}
