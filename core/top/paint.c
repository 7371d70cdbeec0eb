#include "top/paint.h"

#include <langinfo.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

#include "base/clock.h"

enum {
    ESCAPE_DELAY_MS = 100
};

static void choose_colours(void)
{
    start_color();
    short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
    init_pair(TONE_GOOD, COLOR_GREEN, background);
    init_pair(TONE_WARNING, COLOR_YELLOW, background);
    init_pair(TONE_BAD, COLOR_RED, background);
    init_pair(TONE_ACCENT, COLOR_CYAN, background);
}

void paint_begin(void)
{
    initscr();
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    if (has_colors() && !*text_or(getenv("NO_COLOR"), ""))
        choose_colours();
}

void paint_end(void)
{
    endwin();
}

attr_t paint_style(enum tone tone)
{
    if (tone == TONE_PLAIN || tone == TONE_FAINT)
        return tone == TONE_FAINT ? A_DIM : A_NORMAL;
    return (COLORS ? COLOR_PAIR(tone) : A_NORMAL) | (tone == TONE_BAD ? A_BOLD : A_NORMAL);
}

static bool has_unicode(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/*
 * The characters to show, which the caller frees. Those of no width are left out, as some turn the
 * rest of the line round.
 */
static wchar_t *characters_of(const char *text)
{
    struct buffer safe = { 0 };
    text_add_printable(&safe, text);
    wchar_t *characters = xalloc((safe.size + 1) * sizeof *characters);
    wchar_t *end = characters;
    for (const char *next = buffer_text(&safe); *next; next += text_utf8_length(next)) {
        size_t length = text_utf8_length(next);
        wchar_t character;
        if ((length > 1 && !has_unicode()) || mbtowc(&character, next, length) < 0 ||
            wcwidth(character) < 0)
            character = L'?';
        if (wcwidth(character) > 0)
            *end++ = character;
    }
    buffer_clear(&safe);
    return characters;
}

int paint_width(const char *text)
{
    wchar_t *characters = characters_of(text);
    int width = wcswidth(characters, wcslen(characters));
    free(characters);
    return width;
}

static void put(struct brush *brush, attr_t style, wchar_t character)
{
    int width = wcwidth(character);
    attrset(style);
    if (brush->x + width <= COLS)
        mvaddnwstr(brush->y, brush->x, &character, 1);
    brush->x += width;
}

static void repeat_until(struct brush *brush, attr_t style, wchar_t character, int end)
{
    while (brush->x < end)
        put(brush, style, character);
}

void paint_field(struct brush *brush, attr_t style, const char *text, int width, bool to_right)
{
    int end = brush->x + width;
    int spare = width - paint_width(text);
    int text_end = spare < 0 ? end - 1 : end;
    if (to_right)
        repeat_until(brush, style, L' ', brush->x + spare);
    wchar_t *characters = characters_of(text);
    for (const wchar_t *next = characters; *next && brush->x + wcwidth(*next) <= text_end; next++)
        put(brush, style, *next);
    free(characters);
    if (spare < 0 && width > 0)
        put(brush, style, has_unicode() ? L'…' : L'~');
    repeat_until(brush, style, L' ', end);
}

void paint_text(struct brush *brush, attr_t style, const char *text)
{
    paint_field(brush, style, text, MIN(paint_width(text), COLS - brush->x), false);
}

void paint_bar(struct brush *brush, attr_t style, double fill, int width)
{
    int start = brush->x;
    int filled = (int)lround(fmin(fmax(fill, 0), 1) * width);
    repeat_until(brush, style, has_unicode() ? L'■' : L'|', start + filled);
    repeat_until(brush, A_DIM, has_unicode() ? L'·' : L'.', start + width);
}

void paint_arrow(struct brush *brush, attr_t style, bool up)
{
    const wchar_t *arrows = has_unicode() ? L"▼▲" : L"v^";
    put(brush, style, arrows[up]);
}

void paint_band(const struct brush *brush, attr_t style)
{
    struct brush rest = *brush;
    repeat_until(&rest, style, L' ', COLS);
}

void paint_time(struct brush *brush, attr_t style, int64_t moment)
{
    struct label date = clock_format(moment, TIME_ISO);
    const char *mark = strchr(date.text, 'T');
    paint_text(brush, style, mark ? mark + 1 : date.text);
}
