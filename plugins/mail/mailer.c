#include "mailer.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEADING_WORDS = 3,
    MAX_WORDS = 64, /* well above a job's limit on addresses */
    MAILER_SECONDS = 30,
};

static int run_mailer(const struct drover_services *core, const struct letter *letter,
                      struct drover_error *err)
{
    char *addresses = strdup(letter->recipients);
    if (!addresses)
        return core->fail(err, "out of memory");
    const char *words[MAX_WORDS + 1] = { letter->mailer, "-s", letter->subject };
    char *rest = addresses;
    for (size_t i = LEADING_WORDS; rest && i < MAX_WORDS; i++)
        words[i] = strsep(&rest, ",");
    struct drover_program mailer = { .size = sizeof mailer, .words = words, .input = letter->body };
    int status = DROVER_HAS(core, program_run)
                     ? core->program_run(&mailer, MAILER_SECONDS, err)
                     : core->fail(err, "the master is older than this plugin; restart it");
    free(addresses);
    return status;
}

void mailer_send(const struct drover_services *core, const struct letter *letter)
{
    struct drover_error err;
    int status = run_mailer(core, letter, &err);
    if (status < 0)
        core->log(DROVER_LOG_WARNING,
                  "cannot run the mailer %s: %s; install one, or set the global \"mailer\"",
                  letter->mailer, err.message);
    else if (status != 0)
        core->log(DROVER_LOG_WARNING, "%s failed to send \"%s\"", letter->mailer, letter->subject);
}
