/* Reaches a node that runs no daemon through rsh, or any command of its form, such as bpsh. */
#include <drover/executor.h>

static int carry(const struct drover_services *core, const struct drover_node_info *node,
                 drover_add_word *add, void *words, struct drover_error *err)
{
    (void)core;
    (void)err;
    if (!node->command[0])
        add(words, "rsh");
    for (const char *const *word = node->command; *word; word++)
        add(words, *word);
    if (!node->names_host)
        add(words, node->host);
    add(words, node->quoted_program);
    return 0;
}

DROVER_EXPORT const struct drover_executor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_executor_ops, DROVER_KIND_EXECUTOR, "rsh"),
    .carry = carry,
};
