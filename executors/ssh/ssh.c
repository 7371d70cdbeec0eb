/* Reaches a node that runs no daemon through OpenSSH. */
#include <drover/executor.h>

/*
 * ssh keeps the first value that it is given, so a site's own options go before these. Nobody is
 * there to type a password, or to vouch for a key that ssh does not know.
 */
static const char *const options[] = {
    "-T", "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=yes", "-o", "ConnectTimeout=10", "--",
};

static int carry(const struct drover_services *core, const struct drover_node_info *node,
                 drover_add_word *add, void *words, struct drover_error *err)
{
    (void)core;
    (void)err;
    if (!node->command[0])
        add(words, "ssh");
    for (const char *const *word = node->command; *word; word++)
        add(words, *word);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        add(words, options[i]);
    if (!node->names_host)
        add(words, node->host);
    add(words, node->quoted_program);
    return 0;
}

DROVER_EXPORT const struct drover_executor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_executor_ops, DROVER_KIND_EXECUTOR, "ssh"),
    .carry = carry,
};
