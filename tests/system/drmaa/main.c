/* drmaa-client SCENARIO...: runs each in a session of its own, and prints its name if it passes. */
#include "support.h"

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    { "templates", try_templates }, { "results", try_results }, { "options", try_options },
    { "control", try_control },     { "threads", try_threads }, { "restarts", try_restarts },
};

int main(int argc, char **argv)
{
    for (int word = 1; word < argc; word++) {
        for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
            if (strcmp(argv[word], scenarios[i].name) != 0)
                continue;
            OK(drmaa_init(NULL, SAID));
            scenarios[i].run();
            OK(drmaa_exit(SAID));
            puts(scenarios[i].name);
            fflush(stdout);
        }
    }
    return EXIT_SUCCESS;
}
