/* A configuration as text for people and for libconfig. All of it is safe for a terminal. */
#ifndef DROVER_CLI_CONFIG_WRITER_H
#define DROVER_CLI_CONFIG_WRITER_H

#include "model/config.h"

/* Appends what differs from the defaults, as a file that config_files_read gives back unchanged. */
void config_add_file_text(struct buffer *out, const struct config *config);

/* The same for one kind of object; nothing, if all of that is as by default. */
void config_add_section_text(struct buffer *out, const struct config *config,
                             const struct object_kind *kind);

/* Appends "NAME = VALUE;" on one line, without its end. */
void config_add_setting_text(struct buffer *out, const struct attribute *attribute,
                             const char *value);

/* Prints the manual's page of settings. */
void config_print_reference(void);

#endif
