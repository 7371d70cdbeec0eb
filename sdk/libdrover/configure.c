#include "libdrover/configure.h"

#include "base/clock.h"
#include "base/random.h"
#include "libdrover/job_classes.h"

enum {
    MAX_ATTEMPTS = 100,
    LONGEST_PAUSE_MS = 40
};

int client_get_config(struct drover_client *client, struct config *config, struct drover_error *err)
{
    return client_ask(client, MESSAGE_GET_CONFIG, NULL, MESSAGE_CONFIG, config, err);
}

static int attempt(struct drover_client *client, enum config_source source, config_editor *edit,
                   void *context, struct drover_error *err)
{
    struct config_change change = { 0 };
    int status = client_get_config(client, &change.config, err);
    int64_t revision = change.config.revision;
    text_replace(&change.config.summary, NULL);
    if (status == 0)
        status = edit(&change, context, err);
    struct config_place place;
    if (status == 0)
        status = job_classes_check(&change.config, &place, err);
    change.config.revision = revision;
    change.config.source = source;
    change.config.token = random_id();
    if (status == 0)
        status = client_tell(client, MESSAGE_SET_CONFIG, &change, err);
    record_clear(&config_change_schema, &change);
    return status;
}

int client_edit_config(struct drover_client *client, enum config_source source, config_editor *edit,
                       void *context, struct drover_error *err)
{
    for (int attempts = 1; attempt(client, source, edit, context, err) < 0; attempts++) {
        if (err->code != DROVER_ERROR_CONFLICT || attempts == MAX_ATTEMPTS)
            return -1;
        clock_sleep(random_id() % LONGEST_PAUSE_MS);
    }
    return 0;
}
