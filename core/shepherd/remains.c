#include "shepherd/remains.h"

#include <signal.h>

#include "base/clock.h"
#include "model/environment.h"
#include "shepherd/identity.h"
#include "shepherd/processes.h"
#include "shepherd/scratch.h"

enum {
    ROUND_MS = 20
};

static void kill_process(const struct drover_process *process, void *any)
{
    if (kill(process->pid, SIGKILL) == 0)
        *(bool *)any = true;
}

/* There is no giving up: the task must not run again while any of this run is alive. */
static void kill_marked(const void *tmpdir)
{
    char *mark = environment_entry("SGE_JOB_SPOOL_DIR", tmpdir);
    for (bool any = true; any; clock_sleep(any ? ROUND_MS : 0)) {
        any = false;
        processes_each_marked(mark, kill_process, &any);
    }
    free(mark);
}

void remains_clear(const char *tmpdir, const struct login *owner)
{
    identity_run_as(owner, kill_marked, tmpdir);
    scratch_remove(tmpdir, owner);
}
