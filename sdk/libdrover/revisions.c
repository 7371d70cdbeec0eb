#include "libdrover/revisions.h"

#include "libdrover/configure.h"

int client_get_revision(struct drover_client *client, int64_t revision, struct config *config,
                        struct drover_error *err)
{
    struct revision_query query = { .revision = revision };
    int status = revision == REVISION_IN_FORCE ? client_get_config(client, config, err)
                                               : client_ask(client, MESSAGE_READ_REVISIONS, &query,
                                                            MESSAGE_CONFIG, config, err);
    if (status == 0)
        config_complete(config);
    return status;
}

int client_list_revisions(struct drover_client *client, int64_t count, struct configs *revisions,
                          struct drover_error *err)
{
    struct revision_query query = { .newest = count };
    return client_call(client, MESSAGE_READ_REVISIONS, &query, MESSAGE_CONFIG, revisions, err);
}
