/* The text that qconf prints and reads back: lines, comments, and values with their overrides. */
#ifndef DROVER_CLI_QCONF_TEXT_H
#define DROVER_CLI_QCONF_TEXT_H

#include "model/config.h"

/* A line with its continuations and without its comment. */
struct line {
    char *place; /* "FILE:LINE" */
    char *key;   /* the first word */
    char *value; /* the rest, which may be empty */
};

struct document {
    ARRAY_MEMBERS(struct line);
    char *path;
};

/* Reads a file into a zeroed document, which the caller clears even after a failure. */
int document_read(struct document *document, const char *path, struct drover_error *err);
/* Appends the lines of a text to a document that has its path. */
void document_add_text(struct document *document, const char *text);
void document_clear(struct document *document);
/* The first line with that key, in any letter case; or NULL. */
const struct line *document_find(const struct document *document, const char *key);

/* Appends a line that document_read gives back as this key and value. */
void document_add_line(struct buffer *text, const char *key, int width, const char *value);

/*
 * Splits "3,[node1=1],[@g=2]". Appends a setting for each part, named after its host or group, or
 * "" for the value that comes first. That one is left out if only overrides are given.
 */
int overrides_split(const char *value, struct settings *parts, struct drover_error *err);
/* Whether overrides_split would find an override in it. */
bool overrides_are_in(const char *value);
/* An attribute's value and overrides, in that form. The caller frees it. */
char *overrides_join(const struct config_object *object,
                     const struct attribute *attribute) NEVER_NULL;

#endif
