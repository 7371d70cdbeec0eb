/* drover simulate. The commands are static and cannot load plugins, so another program does it. */
#include <unistd.h>

#include "base/paths.h"
#include "cli/drover.h"

int drover_simulate_main(struct drover_client *client, char **words)
{
    (void)client;
    char *program = install_file(INSTALL_HELPERS, "drover-simulate");
    struct texts arguments = { 0 };
    texts_add(&arguments, "drover");
    for (; *words; words++)
        texts_add(&arguments, *words);
    execv(program, texts_vector(&arguments));
    say_on_stderr("drover: cannot run %s: %m; install Drover again", program);
    texts_clear(&arguments);
    free(program);
    return EXIT_FAILURE;
}
