#include "net/race.h"

enum {
    AGAIN_MS = 300
};

struct runner {
    struct race *race;
    struct address address;
    struct call *call;         /* NULL between two tries */
    struct drover_error error; /* of the last; its code is 0 until one has failed */
};

struct race {
    ARRAY_OF(struct runner) runners;
    char *identity;
    struct bytes key;
    uv_timer_t again;
    tls_done *done;
    void *owner;
};

static void free_race(uv_handle_t *handle)
{
    struct race *race = CONTAINER_OF(handle, struct race, again);
    ARRAY_CLEAR(&race->runners);
    bytes_clear(&race->key);
    free(race->identity);
    free(race);
}

void race_cancel(struct race *race)
{
    if (!race)
        return;
    ARRAY_EACH(runner, &race->runners)
        call_cancel(runner->call);
    uv_close((uv_handle_t *)&race->again, free_race);
}

static bool has_failed(const struct race *race)
{
    ARRAY_EACH(runner, &race->runners)
        if (!runner->error.code)
            return false;
    return true;
}

/* Only the one that would let the caller in can refuse its key. */
static void explain(const struct race *race, struct drover_error *err)
{
    struct texts causes = { 0 };
    int code = DROVER_ERROR_UNREACHABLE;
    ARRAY_EACH(runner, &race->runners) {
        char *address = address_format(&runner->address);
        texts_adopt(&causes, xformat("%s: %s", address, runner->error.message));
        free(address);
        if (runner->error.code == DROVER_ERROR_DENIED)
            code = DROVER_ERROR_DENIED;
    }
    char *text = texts_join(&causes, "; ");
    error_set(err, code, "%s", text);
    free(text);
    texts_clear(&causes);
}

static void on_call_done(void *owner, struct tls_outcome *outcome)
{
    struct runner *runner = owner;
    struct race *race = runner->race;
    runner->call = NULL;
    if (outcome->channel.fd < 0) {
        runner->error = outcome->error;
        if (!has_failed(race) && outcome->error.code != DROVER_ERROR_DENIED)
            return;
        explain(race, &outcome->error);
    }
    race_cancel(race);
    race->done(race->owner, outcome);
}

static void send_idle_runners(uv_timer_t *timer)
{
    struct race *race = CONTAINER_OF(timer, struct race, again);
    ARRAY_EACH(runner, &race->runners)
        if (!runner->call)
            runner->call = call_place(timer->loop, &runner->address, race->identity, &race->key,
                                      on_call_done, runner);
}

struct race *race_start(uv_loop_t *loop, const struct texts *addresses, const char *identity,
                        const struct bytes *key, tls_done *done, void *owner)
{
    struct race *race = xalloc(sizeof *race);
    *race = (struct race){ .identity = xstrdup(identity),
                           .key = bytes_copy(key->data, key->size),
                           .done = done,
                           .owner = owner };
    ARRAY_EACH(text, addresses) {
        struct runner runner = { .race = race };
        struct drover_error unreadable;
        if (address_parse(*text, &runner.address, &unreadable) == 0)
            *ARRAY_PUSH(&race->runners) = runner;
    }
    uv_timer_init(loop, &race->again);
    uv_timer_start(&race->again, send_idle_runners, AGAIN_MS, AGAIN_MS);
    send_idle_runners(&race->again);
    return race;
}
