#include "execd/masters.h"

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "net/tcp.h"

#define MAX_SIZE (64 * KIB)
#define FILE_MODE 0644

static void add(struct texts *masters, const char *text)
{
    struct address address;
    struct drover_error ignored;
    if (address_parse(text, &address, &ignored) == 0 && !texts_contain(masters, text))
        texts_add(masters, text);
}

/* No leader can tell of a new `listen` of this host's own master, if that is the only one. */
static void compose(struct execd *execd, const struct texts *told)
{
    texts_clear(&execd->masters);
    if (execd->site.listen.port)
        tcp_list_addresses(&execd->site.listen, execd->daemon.host, &execd->masters);
    if (execd->site.master.port)
        texts_adopt(&execd->masters, address_format(&execd->site.master));
    ARRAY_EACH(text, told)
        add(&execd->masters, *text);
}

static struct texts read_told(const struct execd *execd)
{
    char *path = path_join(execd->daemon.root, PATH_MASTERS);
    struct buffer text = { 0 };
    struct texts told = { 0 };
    struct drover_error none_yet;
    if (read_file(path, MAX_SIZE, &text, &none_yet) == 0)
        texts_split(&told, buffer_text(&text), " \r\n");
    buffer_clear(&text);
    free(path);
    return told;
}

int masters_load(struct execd *execd, struct drover_error *err)
{
    struct texts told = read_told(execd);
    compose(execd, &told);
    texts_clear(&told);
    if (execd->masters.count)
        return 0;
    return FAIL(err, "%s/" PATH_SITE_FILE " needs a line master = \"ADDRESS:PORT\";",
                execd->daemon.root);
}

void masters_follow_settings(struct execd *execd)
{
    const struct texts *told = &execd->settings.masters;
    if (!execd->key.size || told->count == 0)
        return;
    char *before = texts_join(&execd->masters, "\n");
    compose(execd, told);
    char *after = texts_join(&execd->masters, "\n");
    char *lines = texts_join(told, "\n");
    char *path = path_join(execd->daemon.root, PATH_MASTERS);
    struct drover_error err;
    if (!text_equal(before, after) && replace_file(path, lines, FILE_MODE, &err) < 0)
        log_warning("%s", err.message);
    free(path);
    free(lines);
    free(after);
    free(before);
}
