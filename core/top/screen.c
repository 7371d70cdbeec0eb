#include "top/screen.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "top/paint.h"

enum {
    SUMMARY_LINES = 4,
    FOOTER_LINES = 1,
    MIN_PANE_LINES = PANE_HEADER_LINES + 1,
    SLOTS_BAR_WIDTH = 20,
    KEY_WIDTH = 18,
    PERCENT = 100,
    SILENT_AFTER_MS = 5000,
    OLD_AFTER_MS = 1000,
};

struct hint {
    const char *key;
    const char *meaning;
};

static bool is_silent(const struct board *board)
{
    return board->waiting_since && clock_monotonic() - board->waiting_since > SILENT_AFTER_MS;
}

static bool is_away(const struct board *board)
{
    return board->trouble.code || is_silent(board);
}

/* When a table was listed, if that was well before the status; else 0. */
static int64_t time_if_old(const struct board *board, size_t table)
{
    int64_t time = board->table_times[table];
    return board->status_time - time > OLD_AFTER_MS ? time : 0;
}

static void draw_title(const struct board *board)
{
    struct brush brush = { 0, 0 };
    attr_t style = A_REVERSE | paint_style(is_away(board) ? TONE_BAD : TONE_PLAIN);
    paint_band(&brush, style);
    paint_text(&brush, style | A_BOLD, " drover top  ");
    if (is_away(board))
        paint_text(&brush, style, "No answer from the master; still trying");
    else if (board->status_time)
        paint_text(&brush, style, label_format("master %s", board->status.host).text);
    else
        paint_text(&brush, style, "Asking the master");
    if (board->status_time) {
        paint_text(&brush, style, is_away(board) ? ". Last heard at " : " at ");
        paint_time(&brush, style, board->status_time);
    }
}

/* `tone` is for a count other than 0. */
static void draw_count(struct brush *brush, int64_t count, const char *word, enum tone tone)
{
    attr_t style = paint_style(count ? tone : TONE_FAINT);
    paint_text(brush, count ? style | A_BOLD : style, label_format("%" PRId64, count).text);
    paint_text(brush, style, label_format(" %s  ", word).text);
}

static void draw_capacity(const struct status *status)
{
    struct brush brush = { 1, 0 };
    paint_text(&brush, A_BOLD, " Hosts  ");
    draw_count(&brush, status->hosts_up, "up", TONE_GOOD);
    draw_count(&brush, status->hosts - status->hosts_up, "down", TONE_BAD);
    paint_text(&brush, A_BOLD, "  Slots  ");
    struct cell slots = cell_of_slots(status->used_slots, status->slots);
    paint_text(&brush, paint_style(slots.tone),
               label_format("%s %.0f%% ", slots.text, PERCENT * slots.fill).text);
    paint_bar(&brush, paint_style(slots.tone), slots.fill, MIN(SLOTS_BAR_WIDTH, COLS - brush.x));
    free(slots.text);
}

static void draw_tasks(const struct task_counts *tasks)
{
    struct brush brush = { 2, 0 };
    paint_text(&brush, A_BOLD, " Tasks  ");
    draw_count(&brush, tasks->running, "running", TONE_GOOD);
    draw_count(&brush, tasks->waiting, "waiting", TONE_PLAIN);
    draw_count(&brush, tasks->held, "held", TONE_PLAIN);
    draw_count(&brush, tasks->suspended, "suspended", TONE_WARNING);
    draw_count(&brush, tasks->in_error, "in error", TONE_BAD);
}

static void draw_summary(const struct board *board)
{
    draw_title(board);
    if (board->status_time)
        draw_capacity(&board->status);
    if (board->table_times[TABLE_USERS])
        draw_tasks(&board->tasks);
    const char *trouble = board->trouble.code ? board->trouble.message : board->status.fault;
    paint_text(&(struct brush){ SUMMARY_LINES - 1, 1 }, paint_style(TONE_BAD),
               text_or(trouble, ""));
}

/* Deals the lines out in turn, so that what a short table does not need goes to the long ones. */
static void share_lines(const struct screen *screen, int lines, int *heights)
{
    for (int dealt = -1; dealt != 0;) {
        dealt = 0;
        for (size_t i = 0; i < TABLE_COUNT && dealt < lines; i++) {
            int wanted = PANE_HEADER_LINES + (int)screen->panes[i].table->rows.count;
            if (heights[i] < MAX(wanted, MIN_PANE_LINES)) {
                heights[i]++;
                dealt++;
            }
        }
        lines -= dealt;
    }
}

static void draw_panes(struct screen *screen, const struct board *board)
{
    int lines = LINES - SUMMARY_LINES - FOOTER_LINES;
    int between = TABLE_COUNT - 1;
    int heights[TABLE_COUNT] = { 0 };
    if (screen->is_zoomed || lines - between < TABLE_COUNT * MIN_PANE_LINES)
        heights[screen->focus] = lines;
    else
        share_lines(screen, lines - between, heights);
    int top = SUMMARY_LINES;
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (heights[i] < MIN_PANE_LINES)
            continue;
        struct pane_look look = { .top = top,
                                  .height = heights[i],
                                  .has_focus = i == screen->focus,
                                  .is_faint = is_away(board),
                                  .as_of = time_if_old(board, i) };
        pane_draw(&screen->panes[i], &look);
        top += heights[i] + 1;
    }
}

static void draw_help(void)
{
    static const struct hint hints[] = {
        { "Tab, 1 2 3", "choose a pane: hosts, queues or users" },
        { "Up Down, k j", "scroll; also PgUp, PgDn, Space, Home and End" },
        { "Left Right, < >", "sort by another column" },
        { "r", "reverse the order" },
        { "z", "give the pane the whole screen, or give it back" },
        { "q", "quit" },
        { "", "" },
        { "partial", "some of its queue instances take jobs, and some do not" },
        { "closed", "by a calendar, or by a superior queue" },
        { "LOAD", "the load average for each processor" },
        { "FREE", "unused slots of the queue instances that take jobs" },
        { "HELD", "by a hold, a dependency or a start time" },
        { "OLDEST", "since the user's oldest waiting job was submitted" },
        { "", "" },
        { "", "Any key closes this help." },
    };
    for (int i = 0; i < (int)LENGTH_OF(hints); i++) {
        struct brush brush = { SUMMARY_LINES + i, 1 };
        paint_field(&brush, paint_style(TONE_ACCENT) | A_BOLD, hints[i].key, KEY_WIDTH, false);
        paint_text(&brush, A_NORMAL, hints[i].meaning);
    }
}

static void draw_footer(void)
{
    static const struct hint hints[] = {
        { "?", "help" },    { "q", "quit" }, { "Tab", "pane" },       { "< >", "sort" },
        { "r", "reverse" }, { "z", "zoom" }, { "Up Down", "scroll" },
    };
    struct brush brush = { LINES - FOOTER_LINES, 1 };
    for (size_t i = 0; i < LENGTH_OF(hints); i++) {
        paint_text(&brush, paint_style(TONE_ACCENT) | A_BOLD, hints[i].key);
        paint_text(&brush, A_DIM, label_format(" %s   ", hints[i].meaning).text);
    }
}

void screen_draw(struct screen *screen, const struct board *board)
{
    erase();
    draw_summary(board);
    if (screen->shows_help) {
        draw_help();
        return;
    }
    draw_panes(screen, board);
    if (LINES > SUMMARY_LINES)
        draw_footer();
}
