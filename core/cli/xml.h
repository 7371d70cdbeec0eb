/* XML on standard output. What XML cannot hold, such as ESC or a stray byte, is written as \xNN. */
#ifndef DROVER_CLI_XML_H
#define DROVER_CLI_XML_H

#include <stdint.h>

#include "base/memory.h"

/* Text as it can stand in an element or an attribute. The caller frees it. */
char *xml_escape(const char *text) NEVER_NULL;

/* From now on, attributes stand in 'these' quotes, as scripts expect of qhost. */
void xml_use_apostrophes(void);
/* Prints the declaration, and opens the root element. */
void xml_begin(const char *root);
/* Names and values of attributes follow the element's name, ended by NULL. */
void xml_open(const char *name, ...) __attribute__((sentinel));
void xml_close(const char *name);
/* An element with text, and attributes as above. */
void xml_leaf(const char *name, const char *text, ...) __attribute__((sentinel));

/* Elements with no attributes. A NULL text prints nothing. */
void xml_text(const char *name, const char *text);
void xml_number(const char *name, int64_t number);

#endif
