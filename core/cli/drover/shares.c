/* drover shares. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/json.h"

#define PERCENT 100.0

struct share_rows {
    ARRAY_MEMBERS(struct share_row);
};

static const struct flag flags[] = {
    { "--json", NULL, "print an array of nodes, with fractions in place of percentages" },
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    if (which == FLAG_OPERAND)
        return flags_refuse_operand(argument, err);
    *(bool *)context = true;
    return 0;
}

static void print_heading(const struct share_row *root, size_t width)
{
    struct buffer line = { 0 };
    say("%s, scope %s", root->policy, root->scope);
    add_cell(&line, "NODE", width, false);
    buffer_printf(&line, "%8s %7s %7s %7s %12s %6s %7s %5s", "SHARES", "TARGET", "ACTUAL", "DUE",
                  "USAGE", "SLOTS", "WAITING", "RANK");
    put_line(&line);
    buffer_clear(&line);
}

static void print_row(const struct share_row *row, size_t width)
{
    struct buffer line = { 0 };
    add_cell(&line, row->path, width, false);
    buffer_printf(&line,
                  "%8" PRId64 " %6.1f%% %6.1f%% %6.1f%% %12.1f %6" PRId64 " %7" PRId64 " %5s",
                  row->shares, row->target * PERCENT, row->actual * PERCENT, row->due * PERCENT,
                  row->usage, row->running_slots, row->ready_jobs,
                  row->rank ? label_format("%" PRId64, row->rank).text : "-");
    put_line(&line);
    buffer_clear(&line);
}

static void print_text(const struct share_rows *rows)
{
    size_t width = strlen("NODE");
    ARRAY_EACH(row, rows)
        width = MAX(width, cell_width(row->path));
    ARRAY_EACH(row, rows) {
        if (row != rows->items && text_equal(row->path, "/"))
            say("%s", "");
        if (text_equal(row->path, "/"))
            print_heading(row, width);
        print_row(row, width);
    }
    if (rows->count == 0)
        say_on_stderr("no shares are in force; name fairshare in the scheduler's policies, or "
                      "name sharetree there and load a tree");
}

static void print_json(const struct share_rows *rows)
{
    struct json_list list = { 0 };
    ARRAY_EACH(row, rows)
        json_list_add(&list, json_from_record(&share_row_schema, row));
    json_list_end(&list);
}

int drover_shares_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        .usage = "drover shares [--json]",
        .description =
            "Shows each share tree in force: targets, actual use, and whose turn it is.\n",
        FLAGS(flags),
        .take = take,
    };
    bool json = false;
    int status = flags_parse(&syntax, words, &json);
    if (status != FLAGS_PROCEED)
        return status;
    struct share_rows rows = { 0 };
    struct drover_error err;
    status = EXIT_SUCCESS;
    if (client_call(client, MESSAGE_LIST_SHARES, NULL, MESSAGE_SHARE_ROW, &rows, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (json)
        print_json(&rows);
    else
        print_text(&rows);
    records_clear(&share_row_schema, &rows);
    return status;
}
