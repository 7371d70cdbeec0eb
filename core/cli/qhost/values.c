/* The values that qhost shows alike in text and in XML. */
#include <string.h>

#include "cli/qhost/qhost.h"

const struct qhost_column qhost_columns[] = {
    { "ARCH", -12, "arch", "arch_string", AS_GIVEN },
    { "NCPU", 4, "num_proc", "num_proc", AS_GIVEN },
    { "NSOC", 4, "m_socket", "m_socket", AS_TOPOLOGY },
    { "NCOR", 4, "m_core", "m_core", AS_TOPOLOGY },
    { "NTHR", 4, "m_thread", "m_thread", AS_TOPOLOGY },
    { "LOAD", 5, "load_avg", "load_avg", AS_LOAD },
    { "MEMTOT", 7, "mem_total", "mem_total", AS_MEMORY },
    { "MEMUSE", 7, "mem_used", "mem_used", AS_MEMORY },
    { "SWAPTO", 7, "swap_total", "swap_total", AS_MEMORY },
    { "SWAPUS", 7, "swap_used", "swap_used", AS_MEMORY },
};
const size_t qhost_column_count = LENGTH_OF(qhost_columns);

bool qhost_shows(const struct qhost_view *view, const struct qhost_column *column)
{
    return column->style != AS_TOPOLOGY || !view->no_topology;
}

struct label qhost_cell(const struct host_row *host, const struct qhost_column *column)
{
    const struct offer_row *offer = offers_find(&host->offers, column->resource);
    if (!offer)
        return label_format("-");
    if (column->style == AS_MEMORY)
        return format_memory(offer->number, 1);
    return column->style == AS_LOAD ? label_format("%.2f", offer->number)
                                    : label_format("%s", offer->text);
}

bool qhost_next_share(const struct task_row *task, const struct host_row *host, size_t *position,
                      struct task_share *share)
{
    while ((task->flags & TASK_RUNNING) && task_next_share(task, position, share))
        if (text_equal(share->row.host, host->name))
            return true;
    return false;
}

/* Unlike qstat, Grid Engine's qhost gives whole numbers six decimals. */
char *qhost_format_offer(const struct offer_row *offer)
{
    bool is_whole = offer->numeric && !offer->text[strspn(offer->text, "-0123456789")];
    return xformat("%s%s", offer->text, is_whole ? ".000000" : "");
}
