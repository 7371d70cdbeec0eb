/* Targets for logs, traces, and what hosts report about their hardware. */
#include <string.h>

#include "fuzz.h"
#include "model/accounting.h"
#include "model/id_map.h"
#include "model/layout.h"
#include "simulator/workload.h"

static void read_accounting_line(const struct buffer *input)
{
    const char *rest;
    char *text = first_line(input, &rest);
    struct accounting record = { 0 };
    struct buffer line = { 0 };
    accounting_line_job(text);
    if (is_accepted(accounting_parse_line(text, &record, &ignored) == 0)) {
        accounting_format_line(&record, &line);
        EXPECT(strchr(line.data, '\n') == line.data + line.size - 1);
    }
    record_clear(&accounting_schema, &record);
    buffer_clear(&line);
    free(text);
}

static void read_trace(const struct buffer *input)
{
    (void)input;
    struct workload workload = { 0 };
    if (is_accepted(workload_read_swf(&workload, input_path(), &ignored) == 0)) {
        workload_sort(&workload);
        ARRAY_EACH(job, &workload.jobs)
            EXPECT(job->run_time >= 0 && job->slots > 0);
    }
    workload_clear(&workload);
}

static void read_id_map(const struct buffer *input)
{
    struct id_map map = { 0 };
    EXPECT(id_map_span(input->data) <= input->size);
    if (!is_accepted(id_map_parse(input->data, &map, &ignored) == 0))
        return;
    EXPECT(map.ids.count <= ID_MAP_MAX_IDS);
    id_map_clear(&map);
}

/* A host's NUMA nodes, and on the next line its cores. */
static void read_layout(const struct buffer *input)
{
    const char *cores;
    char *nodes = first_line(input, &cores);
    struct layout layout = { 0 };
    if (is_accepted(layout_parse(nodes, cores, &layout, &ignored) == 0)) {
        ARRAY_EACH(core, &layout.cores)
            EXPECT(core->node < layout.nodes.count);
        layout_clear(&layout);
    }
    free(nodes);
}

const struct fuzz_target report_targets[] = {
    { "accounting", read_accounting_line },
    { "trace", read_trace },
    { "id-map", read_id_map },
    { "layout", read_layout },
    { 0 },
};
