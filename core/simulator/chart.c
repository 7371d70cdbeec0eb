/* A report as an SVG chart. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/clock.h"
#include "cli/cli.h"
#include "cli/xml.h"
#include "simulator/report.h"

#define USE_COLOUR "#3b75af"
#define WAIT_COLOUR "#d9822b"
#define GRID_COLOUR "#cccccc"

/* The layout, in pixels. */
enum {
    WIDTH = 960,
    LEFT = 130,
    PLOT_WIDTH = 800,
    LINE = 20,
    GAP = 6,
    PLOT_HEIGHT = 140,
    PANEL_HEIGHT = PLOT_HEIGHT + 3 * LINE,
    USE_TOP = 5 * LINE,
    WAIT_TOP = USE_TOP + PANEL_HEIGHT,
    USERS_TOP = WAIT_TOP + PANEL_HEIGHT,
    BAR_HEIGHT = 14,
    LONGEST_BAR = 520,
};

enum {
    COLUMNS = 200,
    TIME_STEPS = 8,
    MOST_USERS = 12,
    NAME_CHARACTERS = 16
};

/* The mean of something in each of the equal parts of the whole span. */
struct series {
    double columns[COLUMNS];
};

static void add_period(struct series *series, const struct figures *figures, int64_t from,
                       int64_t until, double amount)
{
    double width = (double)MAX(figures->end - figures->begin, 1) / COLUMNS;
    double first = (double)(from - figures->begin) / width;
    double last = (double)(until - figures->begin) / width;
    for (int i = (int)first; i < COLUMNS && i < last; i++)
        series->columns[i] += amount * (fmin(last, i + 1) - fmax(first, i));
}

/* The first of 2, 4, 10, 20, 40 and so on that no column is above. Their halves are whole. */
static double round_ceiling(const struct series *series)
{
    static const double steps[] = { 2, 2, 2.5 };
    double ceiling = 2;
    size_t step = 1;
    for (int i = 0; i < COLUMNS; i++)
        while (ceiling < series->columns[i])
            ceiling *= steps[step++ % LENGTH_OF(steps)];
    return ceiling;
}

static void draw_text(FILE *out, int x, int y, const char *style, const char *text)
{
    char *escaped = xml_escape(text);
    fprintf(out, "<text x='%d' y='%d' %s>%s</text>\n", x, y, style, escaped);
    free(escaped);
}

static void draw_heading(FILE *out, int top, const char *text)
{
    draw_text(out, LEFT, top - 2 * GAP, "font-weight='bold'", text);
}

static void draw_time_axis(FILE *out, int y, double span)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = { { "d", 86400 }, { "h", 3600 }, { "min", 60 }, { "s", 1 } };
    size_t unit = 0;
    while (unit + 1 < LENGTH_OF(units) && span < TIME_STEPS * units[unit].seconds)
        unit++;
    double length = span / units[unit].seconds;
    if (length <= 0)
        return;
    double step = ceil(length / TIME_STEPS);
    for (int i = 0; i * step <= length; i++) {
        int x = LEFT + (int)(PLOT_WIDTH * i * step / length);
        fprintf(out, "<path d='M%d %d v%d' stroke='black'/>\n", x, y, GAP);
        draw_text(out, x, y + LINE, "text-anchor='middle'",
                  label_format("%.0f %s", i * step, units[unit].name).text);
    }
}

static void draw_series(FILE *out, int top, const struct series *series, double ceiling,
                        const char *colour)
{
    for (int half = 0; half <= 2; half++) {
        int y = top + PLOT_HEIGHT - half * PLOT_HEIGHT / 2;
        fprintf(out, "<path d='M%d %d h%d' stroke='" GRID_COLOUR "'/>\n", LEFT, y, PLOT_WIDTH);
        draw_text(out, LEFT - GAP, y + GAP - 2, "text-anchor='end'",
                  label_format("%.10g", ceiling * half / 2).text);
    }
    fprintf(out, "<path fill='%s' d='M%d %d", colour, LEFT, top + PLOT_HEIGHT);
    for (int i = 0; i < COLUMNS; i++)
        fprintf(out, " V%.1f h%d", top + PLOT_HEIGHT * (1 - series->columns[i] / ceiling),
                PLOT_WIDTH / COLUMNS);
    fprintf(out, " V%d Z'/>\n", top + PLOT_HEIGHT);
}

static void draw_over_time(FILE *out, const struct report *report)
{
    const struct figures *figures = report->figures;
    struct series used = { 0 };
    struct series waiting = { 0 };
    ARRAY_EACH(job, &report->workload->jobs) {
        if (!job->start_time)
            continue;
        add_period(&waiting, figures, job->submit_time, job->start_time, 1);
        add_period(&used, figures, job->start_time, job->start_time + job->run_time,
                   (double)job->slots);
    }
    draw_heading(out, USE_TOP, "Slots in use");
    draw_series(out, USE_TOP, &used, (double)MAX(report->findings->slots, 1), USE_COLOUR);
    draw_time_axis(out, USE_TOP + PLOT_HEIGHT, figures->span);
    draw_heading(out, WAIT_TOP, "Jobs waiting");
    draw_series(out, WAIT_TOP, &waiting, round_ceiling(&waiting), WAIT_COLOUR);
    draw_time_axis(out, WAIT_TOP + PLOT_HEIGHT, figures->span);
}

static void draw_user(FILE *out, int top, const struct measures *user, double largest_share)
{
    int length = largest_share > 0 ? (int)(LONGEST_BAR * user->share / largest_share) : 0;
    int baseline = top + BAR_HEIGHT - 2;
    struct buffer name = { 0 };
    add_cell(&name, user->user, MIN(cell_width(user->user), (size_t)NAME_CHARACTERS), true);
    draw_text(out, LEFT - GAP, baseline, "text-anchor='end'", buffer_text(&name));
    buffer_clear(&name);
    fprintf(out, "<rect x='%d' y='%d' width='%d' height='%d' fill='" USE_COLOUR "'/>\n", LEFT, top,
            length, BAR_HEIGHT);
    draw_text(out, LEFT + length + GAP, baseline, "",
              label_format("%.1f%%, mean wait %s", 100 * user->share,
                           format_duration(round(user->mean_wait)).text)
                  .text);
}

static void draw_title(FILE *out, const struct report *report)
{
    const struct figures *figures = report->figures;
    char *title = xformat("%s under %s", report->source, text_or(report->preset, report->policies));
    char *totals =
        xformat("%" PRId64 " jobs ran, %" PRId64 " never started; utilisation %.1f%%; "
                "mean wait %s; mean bounded slowdown %.2f",
                figures->all.jobs, figures->never_started, 100 * figures->utilisation,
                format_duration(round(figures->all.mean_wait)).text, figures->all.mean_slowdown);
    draw_text(out, LEFT, LINE + 2 * GAP, "font-size='18' font-weight='bold'", title);
    draw_text(out, LEFT, 2 * LINE + 2 * GAP, "", totals);
    free(title);
    free(totals);
}

static void draw(FILE *out, const struct report *report)
{
    const struct measures *users = report->figures->users.items;
    int shown = (int)MIN(report->figures->users.count, (size_t)MOST_USERS);
    int height = USERS_TOP + (shown + 1) * LINE;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, height, WIDTH, height);
    draw_title(out, report);
    draw_over_time(out, report);
    draw_heading(out, USERS_TOP,
                 label_format("Share of the slot time used, for %d of %zu users", shown,
                              report->figures->users.count)
                     .text);
    for (int i = 0; i < shown; i++)
        draw_user(out, USERS_TOP + i * LINE, &users[i], users[0].share);
    fputs("</svg>\n", out);
}

int report_write_chart(const struct report *report, const char *path, struct drover_error *err)
{
    FILE *out = fopen(path, "we");
    if (!out)
        return FAIL(err, "cannot write the chart to %s: %m", path);
    draw(out, report);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return FAIL(err, "cannot write the chart to %s: %m", path);
    return 0;
}
