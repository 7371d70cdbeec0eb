/* Grid Engine's text form of a share tree: id=, name=, type=, shares= and childnodes= lines. */
#ifndef DROVER_CLI_QCONF_TREE_TEXT_H
#define DROVER_CLI_QCONF_TREE_TEXT_H

#include "cli/qconf/change.h"
#include "cli/qconf/text.h"
#include "model/shares.h"

void tree_text_format(struct buffer *text, const struct share_layout *layout);
/* Adds a document's nodes to a configuration that has none. */
int tree_text_load(struct edit *edit, const struct document *document, struct drover_error *err);

/* Gives a node that is named after a project, and is under none, that type for good. */
void tree_pin_projects(struct config *config);

#endif
