#include "workshop/probe.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "loader/inspect.h"
#include "loader/rehearsal.h"
#include "wire/codec.h"

#define RECORD struct probe
SCHEMA(probe, NESTED(1, plugin, plugin_row_schema), FIELD(2, warnings));
#undef RECORD

static void find_doubts(const struct plugin *plugin, struct texts *warnings)
{
    const struct drover_plugin_head *head = &plugin->ops.head;
    if (head->size > inspect_table_size(head->kind))
        texts_add(warnings, "its table is larger than this Drover's; if it is built for a later "
                            "Drover, it must not use the newer services");
    if (head->kind != DROVER_KIND_POLICY)
        return;
    const struct drover_policy_ops *ops = &plugin->ops.policy;
    if (!ops->key && !ops->rate && !ops->score && !ops->plan && !ops->place)
        texts_add(warnings,
                  "it has none of key, rate, score, plan and place, so it decides nothing");
    if (!ops->save != !ops->restore)
        texts_add(warnings, "it has only one of save and restore, so it remembers nothing");
}

static void load_and_report(const char *path, struct buffer *report)
{
    struct drover_error err;
    struct probe probe = { .plugin = { .name = "", .fault = err.message } };
    const struct plugin *plugin = plugin_load_file(path, &err);
    if (plugin) {
        probe.plugin = plugin->row;
        find_doubts(plugin, &probe.warnings);
    }
    codec_encode(&probe_schema, &probe, report);
}

struct probe probe_plugin(const char *path)
{
    struct probe probe = { 0 };
    struct buffer report = { 0 };
    struct drover_error err;
    signal(SIGCHLD, SIG_DFL);
    fflush(stdout);
    if (rehearse(path, load_and_report, &report, &err) < 0 ||
        codec_decode(&probe_schema, report.data, report.size, &probe, &err) < 0)
        probe.plugin.fault = xstrdup(err.message);
    buffer_clear(&report);
    if (probe.plugin.fault) {
        const char *file = strrchr(path, '/') + 1;
        free(probe.plugin.name);
        probe.plugin.name = xmemdup(file, strcspn(file, "."));
        text_replace(&probe.plugin.path, path);
    }
    return probe;
}

void probe_clear(struct probe *probe)
{
    record_clear(&probe_schema, probe);
}
