#include "libdrover/catalog.h"

#include "libdrover/configure.h"

int catalog_load(struct catalog *catalog, struct drover_error *err)
{
    if (catalog->is_loaded)
        return 0;
    struct drover_client *client = drover_client_create(catalog->root);
    int status = client_get_config(client, &catalog->config, err);
    drover_client_destroy(client);
    if (status < 0)
        return -1;
    catalog->resources = resources_create(&catalog->config);
    catalog->is_loaded = true;
    return 0;
}

void catalog_clear(struct catalog *catalog)
{
    if (catalog->is_loaded)
        resources_destroy(&catalog->resources);
    record_clear(&config_schema, &catalog->config);
    catalog->is_loaded = false;
}
