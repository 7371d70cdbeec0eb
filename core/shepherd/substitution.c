#include "shepherd/substitution.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "model/method.h"
#include "shepherd/streams.h"
#include "wire/spool.h"

/* Finding a stream's path touches a place that the user chose, so it is done only on demand. */
static char *stream_path(const struct start *start, const char *text, int stream)
{
    bool is_needed = strcasestr(text, "_path") && !start->job.spec.interactive;
    return is_needed ? streams_path(start, stream) : xstrdup("/dev/null");
}

static char *number(int64_t value)
{
    return xformat("%" PRId64, value);
}

struct texts substitution_words(const struct shepherd *shepherd, const char *text)
{
    const struct start *start = &shepherd->start;
    const struct allocation *allocation = &start->allocation;
    const char *root = shepherd->site->root;
    char *values[METHOD_VARIABLE_COUNT] = {
        [VARIABLE_HOST] = xstrdup(shepherd_host(shepherd)),
        [VARIABLE_JOB_OWNER] = xstrdup(start->login.name),
        [VARIABLE_JOB_ID] = number(start->job.id),
        [VARIABLE_JOB_NAME] = xstrdup(start->job.spec.name),
        [VARIABLE_JA_TASK_ID] = number(job_is_array(&start->job.spec) ? start->task : 0),
        [VARIABLE_QUEUE] = xstrdup(allocation->grants.items->queue),
        [VARIABLE_PROCESSORS] = xstrdup(start->processors),
        [VARIABLE_PE] = xstrdup(allocation->pe),
        [VARIABLE_PE_SLOTS] = number(allocation_slots(allocation)),
        [VARIABLE_PE_HOSTFILE] =
            allocation->pe ? spool_path(root, start->run, SPOOL_HOSTFILE) : NULL,
        [VARIABLE_SGE_ROOT] = xstrdup(root),
        [VARIABLE_SGE_CELL] = xstrdup(CELL_NAME),
        [VARIABLE_STDIN_PATH] = stream_path(start, text, STDIN_FILENO),
        [VARIABLE_STDOUT_PATH] = stream_path(start, text, STDOUT_FILENO),
        [VARIABLE_STDERR_PATH] = stream_path(start, text, STDERR_FILENO),
        [VARIABLE_MERGE_STDERR] = number(start->job.spec.merge_stderr),
        [VARIABLE_CKPT_DIR] = xstrdup(start->checkpoint.directory),
        [VARIABLE_CKPT_SIGNAL] = number(start->checkpoint.signal),
        [VARIABLE_JOB_PID] = number(shepherd->main.pid),
    };
    struct method method;
    struct drover_error ignored;
    struct texts words = { 0 };
    /* The master has checked it. Should it be wrong all the same, an empty name fails to run. */
    if (method_parse(text, (const char *const *)values, &method, &ignored) == 0)
        ARRAY_EACH(word, &method.words)
            texts_add(&words, *word);
    if (words.count == 0)
        texts_add(&words, "");
    method_clear(&method);
    for (size_t i = 0; i < LENGTH_OF(values); i++)
        free(values[i]);
    return words;
}
