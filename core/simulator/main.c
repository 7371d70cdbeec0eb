/* drover-simulate, which "drover simulate" runs: a program of its own, since it loads plugins. */
#include <stdio.h>
#include <string.h>

#include "loader/scripts.h"
#include "simulator/options.h"
#include "simulator/report.h"

static int read_workload(struct workload *workload, const struct simulate_options *options,
                         struct drover_client *client, struct drover_error *err)
{
    int status = options->history ? workload_read_history(workload, client, options->since, err)
                                  : workload_read_swf(workload, options->trace, err);
    if (status < 0)
        return -1;
    if (workload->jobs.count == 0)
        return FAIL(err, "%s has no job that ran%s", text_or(options->trace, "the history"),
                    options->since ? " since then; try an earlier --since" : "");
    if (options->exact)
        workload_make_exact(workload);
    workload_sort(workload);
    return 0;
}

static int make_site_for_trace(struct site *site, const struct simulate_options *options,
                               const struct workload *workload, struct drover_error *err)
{
    int64_t slots = options->slots ? options->slots : workload->processors;
    if (slots < 1 || slots > SLOTS_MAX)
        return INVALID(err,
                       "%s has no \"; MaxProcs: COUNT\" header with a usable count; give the size "
                       "of the machine with --slots",
                       options->trace);
    site_make(site, slots);
    return 0;
}

static int prepare_site(struct site *site, const struct simulate_options *options,
                        const struct workload *workload, struct drover_client *client,
                        struct drover_error *err)
{
    int status;
    if (options->config)
        status = site_read(site, options->config, client->root, err);
    else if (options->history)
        status = site_ask_config(site, client, err);
    else
        status = make_site_for_trace(site, options, workload, err);
    if (status == 0 && options->history)
        status = site_ask_hosts(site, client, err);
    if (status == 0 && options->preset)
        status = site_use_preset(site, options->preset, !options->config && !options->history, err);
    if (status == 0 && options->added_policy)
        status = site_add_policy(site, options->added_policy, err);
    return status;
}

static int present(const struct simulate_options *options, const struct site *site,
                   const struct workload *workload, const struct findings *findings,
                   struct drover_error *err)
{
    struct figures figures = figures_measure(workload, findings->slots);
    struct report report = {
        .source = options->trace ? basename(options->trace) : "history",
        .preset = options->preset ? options->preset->name : NULL,
        .policies = config_get(config_single(&site->config, &scheduler_kind), "policies"),
        .workload = workload,
        .findings = findings,
        .figures = &figures,
    };
    if (options->json)
        report_print_json(&report);
    else
        report_print_text(&report);
    int status = options->chart ? report_write_chart(&report, options->chart, err) : 0;
    figures_clear(&figures);
    if (fflush(stdout) != 0 || ferror(stdout))
        return FAIL(err, "cannot write the output");
    return status;
}

static int simulate(const struct simulate_options *options, struct drover_error *err)
{
    struct drover_client *client = drover_client_create(NULL);
    struct workload workload = { 0 };
    struct site site = { 0 };
    struct findings findings = { 0 };
    int status = read_workload(&workload, options, client, err);
    if (status == 0)
        status = prepare_site(&site, options, &workload, client, err);
    drover_client_destroy(client);
    if (status == 0)
        status = replay(&site, &workload, &findings, err);
    if (status == 0)
        status = present(options, &site, &workload, &findings, err);
    findings_clear(&findings);
    site_clear(&site);
    workload_clear(&workload);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    struct simulate_options options = { 0 };
    int status = simulate_options_parse(&options, argv + 1);
    if (status != FLAGS_PROCEED)
        return status;
    scripts_trust_all();
    struct drover_error err;
    return simulate(&options, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}
