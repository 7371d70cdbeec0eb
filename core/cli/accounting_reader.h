/* Reading an accounting file, of Grid Engine's or of Drover's, a line at a time. */
#ifndef DROVER_CLI_ACCOUNTING_READER_H
#define DROVER_CLI_ACCOUNTING_READER_H

#include "cli/cli.h"

/*
 * Visits each record of a file, or with "-" of standard input, until the visitor returns false.
 * Lines that are no records are added to `*bad_lines`, and the first few are told of on standard
 * error. A last line with no end is taken only if it is whole, since it may still be being written.
 */
int accounting_read_file(const char *path, reply_visit *visit, void *context, int64_t *bad_lines,
                         struct drover_error *err);

#endif
