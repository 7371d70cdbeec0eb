#include "net/site_file.h"

#include <libconfig.h>
#include <stdio.h>
#include <string.h>

#include "base/config_text.h"
#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/saved_text.h"

#define MAX_SIZE (64 * KIB)

static int read_log(const char *value, struct site_file *site, struct drover_error *err)
{
    if (strlen(value) >= sizeof site->log || strpbrk(value, "\"\\") || text_has_control(value))
        return INVALID(err, "the log needs a shorter path, with no quote, backslash or line break");
    snprintf(site->log, sizeof site->log, "%s", value);
    return log_check_destination(value, err);
}

static int read_setting(const config_setting_t *setting, struct site_file *site,
                        struct drover_error *err)
{
    const char *name = config_setting_name(setting);
    const char *value = config_setting_get_string(setting);
    if (!value)
        return INVALID(err, "%s takes one value, in \"double quotes\"", name);
    if (strcasecmp(name, "listen") == 0)
        return address_parse(value, &site->listen, err);
    if (strcasecmp(name, "master") == 0)
        return address_parse(value, &site->master, err);
    if (strcasecmp(name, "execd_port") == 0)
        return parse_integer(value, 0, PORT_MAX, &site->execd_port, err);
    if (strcasecmp(name, "log") == 0)
        return read_log(value, site, err);
    return INVALID(
        err,
        "\"%s\" is none of listen, master, execd_port and log; the cluster's settings go in "
        "the files of \"drover config\"",
        name);
}

static int read_settings(const char *text, const char *path, struct site_file *site,
                         struct drover_error *err)
{
    config_t parsed;
    config_init(&parsed);
    int status = 0;
    if (!config_read_string(&parsed, text))
        status =
            INVALID(err, "%s:%d: %s", path, config_error_line(&parsed), config_error_text(&parsed));
    const config_setting_t *top = config_root_setting(&parsed);
    for (int i = 0; status == 0 && i < config_setting_length(top); i++) {
        const config_setting_t *setting = config_setting_get_elem(top, (unsigned)i);
        if (read_setting(setting, site, err) < 0)
            status = FAIL_IN(err, "%s:%u", path, config_setting_source_line(setting));
    }
    config_destroy(&parsed);
    return status;
}

int site_file_read(const char *root, struct site_file *site, struct drover_error *err)
{
    *site = (struct site_file){ 0 };
    char *path = path_join(root, PATH_SITE_FILE);
    struct buffer text = { 0 };
    struct buffer prepared = { 0 };
    int status = read_file(path, MAX_SIZE, &text, err);
    if (status < 0 && err->code == DROVER_ERROR_NOT_FOUND)
        status = 0;
    if (status == 0)
        status = saved_text_normalise(&text, path, err);
    if (status == 0)
        status = config_text_prepare(buffer_text(&text), path, &prepared, err);
    if (status == 0)
        status = read_settings(buffer_text(&prepared), path, site, err);
    buffer_clear(&prepared);
    buffer_clear(&text);
    free(path);
    return status;
}
