#include "web/assets.h"

#include <dirent.h>
#include <microhttpd.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"

#define SYSTEM_CHART_LIBRARY "/usr/share/javascript/chart.js/chart.min.js"
#define CHART_LIBRARY_NAME "chart.min.js"
#define FRONT_PAGE "/index.html"
#define MAX_ASSET_SIZE (8 * MIB)

static const char *type_of(const char *name)
{
    static const struct {
        const char *ending;
        const char *type;
    } types[] = {
        { ".html", "text/html; charset=utf-8" },
        { ".css", "text/css; charset=utf-8" },
        { ".js", "text/javascript; charset=utf-8" },
        { ".svg", "image/svg+xml" },
    };
    for (size_t i = 0; i < LENGTH_OF(types); i++)
        if (text_equal(strrchr(name, '.'), types[i].ending))
            return types[i].type;
    return NULL;
}

static int load_file(struct assets *assets, const char *name, const char *file,
                     struct drover_error *err)
{
    struct asset *asset = ARRAY_PUSH(assets);
    asset->path = xformat("/%s", name);
    asset->type = type_of(name);
    return read_file(file, MAX_ASSET_SIZE, &asset->contents, err);
}

static int load_directory(struct assets *assets, const char *directory, struct drover_error *err)
{
    DIR *listing = opendir(directory);
    if (!listing)
        return FAIL(err, "cannot read the console's files in %s: %m", directory);
    int status = 0;
    for (const struct dirent *item; status == 0 && (item = readdir(listing));) {
        char *file = path_join(directory, item->d_name);
        if (type_of(item->d_name))
            status = load_file(assets, item->d_name, file, err);
        free(file);
    }
    closedir(listing);
    return status;
}

int assets_load(struct assets *assets, const char *chart_library, struct drover_error *err)
{
    char *directory = install_file(INSTALL_DATA, "console");
    int status = load_directory(assets, directory, err);
    free(directory);
    if (status < 0)
        return -1;
    if (chart_library || access(SYSTEM_CHART_LIBRARY, F_OK) == 0)
        return load_file(assets, CHART_LIBRARY_NAME, text_or(chart_library, SYSTEM_CHART_LIBRARY),
                         err);
    log_warning("the console has no charts, since %s is missing; install libjs-chart.js, or give "
                "--chart-js",
                SYSTEM_CHART_LIBRARY);
    return 0;
}

bool assets_answer(const struct assets *assets, const char *path, struct web_answer *answer)
{
    ARRAY_EACH(asset, assets) {
        if (!text_equal(asset->path, text_equal(path, "/") ? FRONT_PAGE : path))
            continue;
        answer->status = MHD_HTTP_OK;
        answer->type = asset->type;
        buffer_add(&answer->body, buffer_text(&asset->contents), asset->contents.size);
        return true;
    }
    return false;
}

void assets_clear(struct assets *assets)
{
    ARRAY_EACH(asset, assets) {
        free(asset->path);
        buffer_clear(&asset->contents);
    }
    ARRAY_CLEAR(assets);
}
