/* drover doctor: runs the checks, and says how to mend what they find. */
#include <stdio.h>
#include <strings.h>

#include "cli/flags.h"
#include "doctor/checks.h"

enum {
    EXIT_AILING = 3 /* as of "drover status" */
};

enum {
    FLAG_JSON,
    FLAG_STRICT
};

static const struct {
    const char *name;
    check_function *run;
    bool needs_cluster;
    const char *help;
} checks[] = {
    { "programs", check_programs, false, "all are installed, and no user can replace one" },
    { "path", check_path, false, "no other qsub, or the like, comes first on PATH" },
    { "cluster", check_cluster, false, "it exists, and its drover.conf can be read" },
    { "permissions", check_permissions, true, "owners and modes in its directory, and above" },
    { "keys", check_keys, true, "this host's key, and hosts that have none" },
    { "daemons", check_daemons, true, "they answer, and every host is up" },
    { "versions", check_versions, true, "the daemons run what is installed" },
    { "clocks", check_clocks, true, "this host's agrees with the master's" },
    { "cgroups", check_cgroups, true, "jobs' limits can be enforced" },
    { "plugins", check_plugins, false, "those in use work, and those installed load" },
    { "names", check_names, true, "those of the host, the masters and the owner are known" },
    { "disk", check_disk, true, "it is local and lasting, and has room" },
};

struct options {
    bool json;
    bool strict;
    bool has_choice;
    bool chosen[LENGTH_OF(checks)];
};

static int choose(struct options *options, const char *name, struct drover_error *err)
{
    options->has_choice = true;
    for (size_t i = 0; i < LENGTH_OF(checks); i++) {
        if (strcasecmp(name, checks[i].name) == 0) {
            options->chosen[i] = true;
            return 0;
        }
    }
    return INVALID(err, "there is no check \"%s\"; --help lists them", name);
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    options->json |= which == FLAG_JSON;
    options->strict |= which == FLAG_STRICT;
    return which == FLAG_OPERAND ? choose(options, argument, err) : 0;
}

static int read_options(char **words, struct options *options)
{
    static const struct flag flags[] = {
        [FLAG_JSON] = { "--json", NULL, "print JSON" },
        [FLAG_STRICT] = { "--strict", NULL, "exit with 3 for a warning too" },
    };
    struct buffer description = { 0 };
    buffer_add_text(
        &description,
        "Checks this host's installation and the cluster in $DROVER_ROOT, and says how to mend\n"
        "what it finds. It changes nothing, and exits with 3 if it finds an error. The checks:\n");
    for (size_t i = 0; i < LENGTH_OF(checks); i++)
        buffer_printf(&description, "  %-13s%s\n", checks[i].name, checks[i].help);
    const struct syntax syntax = { "drover doctor [OPTION...] [CHECK...]",
                                   buffer_text(&description), FLAGS(flags), .take = take };
    int status = flags_parse(&syntax, words, options);
    buffer_clear(&description);
    return status;
}

static void run_checks(const struct exam *exam, const struct options *options,
                       struct report *report)
{
    for (size_t i = 0; i < LENGTH_OF(checks); i++) {
        if (options->has_choice && !options->chosen[i])
            continue;
        report_begin(report, checks[i].name);
        if (exam->host || !checks[i].needs_cluster)
            checks[i].run(exam, report);
        else if (options->has_choice)
            check_cluster(exam, report);
    }
}

static int examine(struct drover_client *client, const struct options *options)
{
    struct exam exam;
    struct report report = { 0 };
    exam_open(&exam, client);
    run_checks(&exam, options, &report);
    if (options->json)
        report_print_json(&report, exam.root);
    else
        report_print(&report);
    bool is_ailing = report_count(&report, LEVEL_ERROR) ||
                     (options->strict && report_count(&report, LEVEL_WARNING));
    report_clear(&report);
    exam_close(&exam);
    return is_ailing ? EXIT_AILING : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    struct options options = { 0 };
    int status = read_options(argv + 1, &options);
    if (status == FLAGS_PROCEED) {
        struct drover_client *client = drover_client_create(NULL);
        status = examine(client, &options);
        drover_client_destroy(client);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say_on_stderr("drover: cannot write the output");
        return EXIT_FAILURE;
    }
    return status;
}
