#include "ferry/remote_command.h"

#include <string.h>

#include "base/paths.h"
#include "loader/loader.h"
#include "model/method.h"

#define PROGRAM "drover-ferry"
#define HARMLESS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./"

static char *program_on(const struct remote_node *node)
{
    if (!node->prefix)
        return install_file(INSTALL_HELPERS, PROGRAM);
    char *directory = install_directory_under(node->prefix, INSTALL_HELPERS);
    char *path = path_join(directory, PROGRAM);
    free(directory);
    return path;
}

/* In a way that sh and csh both read. What needs no quotes gets none, and so needs no shell. */
static char *quote(const char *word)
{
    if (!word[strspn(word, HARMLESS)])
        return xstrdup(word);
    struct buffer quoted = { 0 };
    buffer_add_char(&quoted, '\'');
    for (; *word; word++) {
        if (*word == '\'' || *word == '!')
            buffer_printf(&quoted, "'\\%c'", *word);
        else
            buffer_add_char(&quoted, *word);
    }
    buffer_add_char(&quoted, '\'');
    return buffer_take_text(&quoted);
}

static void add_word(void *words, const char *word)
{
    texts_add(words, word);
}

static int parse_command(const struct remote_node *node, struct method *command,
                         struct drover_error *err)
{
    char *root = cluster_root();
    const char *values[METHOD_VARIABLE_COUNT] = {
        [VARIABLE_HOST] = node->name, [VARIABLE_SGE_ROOT] = root, [VARIABLE_SGE_CELL] = CELL_NAME
    };
    int status = method_parse(node->command, values, command, err);
    free(root);
    return status;
}

static int ask_executor(const struct plugin *plugin, const struct remote_node *node,
                        struct texts *words, struct drover_error *err)
{
    if (!plugin->ops.executor.carry)
        return FAIL(err, "the executor %s contains jobs, and cannot carry them to a node",
                    node->executor);
    struct method command = { 0 };
    int status = node->command ? parse_command(node, &command, err) : 0;
    char *program = program_on(node);
    char *quoted = quote(program);
    struct drover_node_info info = {
        .size = sizeof info,
        .host = node->name,
        .command = (const char *const *)texts_vector(&command.words),
        .names_host = node->command &&
                      (strcasestr(node->command, "$host") || strcasestr(node->command, "${host}")),
        .program = program,
        .quoted_program = quoted,
    };
    if (status == 0)
        status = plugin->ops.executor.carry(&core_services, &info, add_word, words, err);
    free(quoted);
    free(program);
    method_clear(&command);
    return status;
}

int remote_command_compose(const struct remote_node *node, struct texts *words,
                           struct drover_error *err)
{
    struct plugin *plugin = plugin_load(node->executor, DROVER_KIND_EXECUTOR, err);
    int status = plugin ? ask_executor(plugin, node, words, err) : -1;
    plugin_unload(plugin);
    if (status == 0 && words->count == 0)
        return FAIL(err, "the executor %s names no command", node->executor);
    return status;
}
