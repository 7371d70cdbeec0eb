#include "cli/job_detail_binding.h"

#include "cli/xml.h"

char *assignments_format_cores(const struct assignments *assignments)
{
    struct buffer text = { 0 };
    ARRAY_EACH(assignment, assignments)
        if (assignment->core_names)
            buffer_printf(&text, "%s%s=%s", text.size ? " " : "", assignment->host,
                          assignment->core_names);
    return buffer_take_text(&text);
}

char *assignments_format_ids(const struct assignments *assignments)
{
    struct buffer text = { 0 };
    ARRAY_EACH(assignment, assignments) {
        ARRAY_EACH(granted, &assignment->resource_map) {
            char *ids = texts_join(&granted->ids, " ");
            buffer_printf(&text, "%s%s=%s=(%s)", text.size ? "," : "", granted->resource,
                          assignment->host, ids);
            free(ids);
        }
    }
    return buffer_take_text(&text);
}

void assignments_print_xml(const struct assignments *assignments)
{
    size_t count = 0;
    ARRAY_EACH(assignment, assignments)
        count += assignment->resource_map.count;
    if (count == 0)
        return;
    xml_open("JAT_granted_resources_list", NULL);
    ARRAY_EACH(assignment, assignments) {
        ARRAY_EACH(granted, &assignment->resource_map) {
            char *ids = texts_join(&granted->ids, " ");
            xml_open("grl", NULL);
            xml_text("GRU_name", granted->resource);
            xml_text("GRU_value", ids);
            xml_text("GRU_host", assignment->host);
            xml_close("grl");
            free(ids);
        }
    }
    xml_close("JAT_granted_resources_list");
}
