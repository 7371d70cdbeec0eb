#include "libdrover/words.h"

#include <string.h>

#include "base/files.h"
#include "base/saved_text.h"

#define BLANKS " \t\r"

int words_read_file(const char *path, struct buffer *text, struct drover_error *err)
{
    if (read_file(path, OPTIONS_FILE_MAX_SIZE, text, err) < 0 ||
        saved_text_normalise(text, path, err) < 0)
        return -1;
    if (strlen(text->data) != text->size)
        return INVALID(err, "%s is not a text file", path);
    saved_text_make_plain(text);
    return 0;
}

static bool ends_line(char c)
{
    return c == '\0' || c == '\n';
}

/* The end of the word that starts here; NULL if a quote in it is not closed. */
static const char *word_end(const char *word, char comment)
{
    char quote = '\0';
    for (; !ends_line(*word) && (quote || (!strchr(BLANKS, *word) && *word != comment)); word++) {
        if (*word == quote)
            quote = '\0';
        else if (!quote && (*word == '"' || *word == '\''))
            quote = *word;
    }
    return quote ? NULL : word;
}

static bool has_typographic_quote(const char *word)
{
    static const char *const quotes[] = { "\xe2\x80\x9c", "\xe2\x80\x9e", "\xe2\x80\x98" };
    for (size_t i = 0; i < LENGTH_OF(quotes); i++)
        if (strstr(word, quotes[i]))
            return true;
    /* In Windows-1252 they are single bytes, which in UTF-8 never start a word or follow "=". */
    return *word == '\x91' || *word == '\x93' || strstr(word, "=\x91") || strstr(word, "=\x93");
}

static int split_plain(const char *line, char comment, struct texts *words,
                       struct drover_error *err)
{
    for (;;) {
        line += strspn(line, BLANKS);
        if (ends_line(*line) || *line == '#')
            return 0;
        const char *end = word_end(line, comment);
        if (!end)
            return INVALID(err, "a quote is not closed in %.*s", (int)strcspn(line, "\n"), line);
        char *word = xmemdup(line, (size_t)(end - line));
        texts_adopt(words, word);
        if (!strpbrk(word, "\"'") && has_typographic_quote(word))
            return INVALID(err, "%s has a typographic quote; type a plain \" instead", word);
        line = end;
    }
}

/* `comment` is what begins a comment even inside a word, or NUL. */
static int split(const char *line, char comment, struct texts *words, struct drover_error *err)
{
    struct buffer plain = { 0 };
    buffer_add(&plain, line, strcspn(line, "\n"));
    saved_text_make_plain(&plain);
    int status = split_plain(plain.data, comment, words, err);
    buffer_clear(&plain);
    return status;
}

int words_split(const char *line, struct texts *words, struct drover_error *err)
{
    return split(line, '#', words, err);
}

int words_split_as_shell(const char *line, struct texts *words, struct drover_error *err)
{
    return split(line, '\0', words, err);
}

char *words_unquote(const char *word)
{
    struct buffer plain = { 0 };
    for (char quote = '\0'; *word; word++) {
        if (*word == quote)
            quote = '\0';
        else if (!quote && (*word == '"' || *word == '\''))
            quote = *word;
        else
            buffer_add_char(&plain, *word);
    }
    return buffer_take_text(&plain);
}

const char *words_next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end ? end + 1 : NULL;
}

bool words_has_typographic_dash(const char *word)
{
    static const char *const dashes[] = { "\xe2\x80\x90", "\xe2\x80\x91", "\xe2\x80\x92",
                                          "\xe2\x80\x93", "\xe2\x80\x94", "\xe2\x88\x92",
                                          "\x96" };
    for (size_t i = 0; i < LENGTH_OF(dashes); i++)
        if (text_starts_with(word, dashes[i]))
            return true;
    return false;
}

int words_check_dash(const char *word, struct drover_error *err)
{
    if (words_has_typographic_dash(word))
        return INVALID(err, "\"%s\" starts with a typographic dash; type a plain \"-\" instead",
                       word);
    if (word[0] != '-')
        return INVALID(err,
                       "\"%s\" is not an option; quote a value that has spaces, and start a "
                       "comment with \"#\"",
                       word);
    return 0;
}
