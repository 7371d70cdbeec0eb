#include "top/plain.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/clock.h"
#include "cli/cli.h"

/* Prints a row, or the headings if that is NULL. */
static void print_line(const struct table *table, const size_t *widths, const struct row *row)
{
    struct buffer line = { 0 };
    size_t gap = 0; /* is added only before text, so that no line ends in spaces */
    for (size_t i = 0; i < table->column_count; i++) {
        const char *text = row ? row->cells[i].text : table->columns[i].heading;
        size_t spare = widths[i] - cell_width(text);
        bool to_right = column_is_numeric(&table->columns[i]);
        if (*text)
            buffer_printf(&line, "%*s", (int)(gap + (to_right ? spare : 0)), "");
        text_add_printable(&line, text);
        gap = (to_right ? 0 : spare) + 2;
    }
    put_line(&line);
}

static void print_table(struct table *table)
{
    size_t widths[MAX_COLUMNS] = { 0 };
    for (size_t i = 0; i < table->column_count; i++) {
        widths[i] = cell_width(table->columns[i].heading);
        ARRAY_EACH(row, &table->rows)
            widths[i] = MAX(widths[i], cell_width(row->cells[i].text));
    }
    table_sort(table, table->usual_order, false);
    putchar('\n');
    print_line(table, widths, NULL);
    ARRAY_EACH(row, &table->rows)
        print_line(table, widths, row);
}

void plain_print(struct board *board)
{
    const struct status *status = &board->status;
    const struct task_counts *tasks = &board->tasks;
    say("Master %s at %s", status->host, clock_format(board->status_time, TIME_ISO).text);
    if (status->fault)
        say("Fault  %s", status->fault);
    say("Hosts  %" PRId64 " up, %" PRId64 " down", status->hosts_up,
        status->hosts - status->hosts_up);
    say("Slots  %" PRId64 " of %" PRId64 " used", status->used_slots, status->slots);
    say("Jobs   %" PRId64, status->jobs);
    say("Tasks  %" PRId64 " running, %" PRId64 " waiting, %" PRId64 " held, %" PRId64
        " suspended, %" PRId64 " in error",
        tasks->running, tasks->waiting, tasks->held, tasks->suspended, tasks->in_error);
    for (size_t i = 0; i < TABLE_COUNT; i++)
        print_table(&board->tables[i]);
}
