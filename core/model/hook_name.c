#include "model/hook_name.h"

#include <string.h>

#define PLUGIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    LONGEST_PLUGIN_NAME = 40
};

bool is_hook(const char *value)
{
    size_t length = value ? strspn(value, PLUGIN_LETTERS) : 0;
    return length > 0 && length <= LONGEST_PLUGIN_NAME && value[length] == ':';
}

struct label hook_plugin(const char *value)
{
    struct label name = label_format("%.*s", (int)strcspn(value, ":"), value);
    for (char *c = name.text; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return name;
}

const char *hook_path(const char *value)
{
    const char *path = value + strcspn(value, ":");
    return *path ? path + 1 + strspn(path + 1, " ") : path;
}

int hook_check(const char *value, struct drover_error *err)
{
    if (is_hook(value) && *hook_path(value) == '/')
        return 0;
    return INVALID(err, "\"%s\" is not a plugin and an absolute path, such as lua:/etc/site.lua",
                   value);
}
