#include "execd/host_key.h"

struct race *host_key_call_master(struct execd *execd, tls_done *done, void *owner)
{
    char *identity = xformat(IDENTITY_OF_HOST "%s", execd->daemon.host);
    struct race *race =
        race_start(&execd->daemon.loop, &execd->masters, identity, &execd->key, done, owner);
    free(identity);
    return race;
}

void host_key_explain(const struct execd *execd, struct drover_error *err)
{
    if (!execd->key.size)
        return;
    if (err->code == DROVER_ERROR_DENIED)
        error_set(err, DROVER_ERROR_DENIED,
                  "the qmaster refuses the key of host %s; if that was revoked, join again with a "
                  "token from \"drover host add\"",
                  execd->daemon.host);
    else
        error_add_context(err, "no master answers");
}
