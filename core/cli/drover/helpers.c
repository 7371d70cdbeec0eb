/* The subcommands that need plugins. The commands are static and cannot load any, so other programs
 * do the work. */
#include <unistd.h>

#include "base/paths.h"
#include "cli/drover/drover.h"

/* Returns only if the program cannot be run. */
static int become_helper_or(const char *name, char **words, const char *remedy)
{
    char *program = install_file(INSTALL_HELPERS, name);
    struct texts arguments = { 0 };
    texts_add(&arguments, "drover");
    for (; *words; words++)
        texts_add(&arguments, *words);
    execv(program, texts_vector(&arguments));
    say_on_stderr("drover: cannot run %s: %m; %s", program, remedy);
    texts_clear(&arguments);
    free(program);
    return EXIT_FAILURE;
}

static int become_helper(const char *name, char **words)
{
    return become_helper_or(name, words, "install Drover again");
}

int drover_simulate_main(struct drover_client *client, char **words)
{
    (void)client;
    return become_helper("drover-simulate", words);
}

int drover_doctor_main(struct drover_client *client, char **words)
{
    (void)client;
    return become_helper("drover-doctor", words);
}

int drover_top_main(struct drover_client *client, char **words)
{
    (void)client;
    return become_helper("drover-top", words);
}

int drover_web_main(struct drover_client *client, char **words)
{
    (void)client;
    return become_helper_or(
        "drover-web", words,
        "install the package drover-web, or build Drover again with libmicrohttpd");
}

int drover_hook_main(struct drover_client *client, char **words)
{
    (void)client;
    return become_helper("drover-hook", words);
}

int drover_plugins_main(struct drover_client *client, char **words)
{
    (void)client;
    return become_helper("drover-plugins", words);
}
