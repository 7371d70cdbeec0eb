#include "model/reservation.h"

#include "model/host_groups.h"

struct supply *reservation_holding(const struct reservation *reservation,
                                   const struct supply *source)
{
    struct holding *holding = map_get(&reservation->holdings, &source, sizeof(void *));
    return holding ? &holding->supply : NULL;
}

struct filling {
    const struct cluster *cluster;
    struct reservation *reservation;
};

static void hold(void *context, struct supply *source, double amount)
{
    const struct filling *filling = context;
    struct supply *held = reservation_holding(filling->reservation, source);
    if (!held) {
        struct holding *holding = xalloc(sizeof *holding);
        holding->source = source;
        holding->supply = (struct supply){ .resource = source->resource, .level = source->level };
        map_put(&filling->reservation->holdings, &holding->source, sizeof(void *), holding);
        held = &holding->supply;
    }
    held->capacity += amount;
    /* A shared host takes any number of the reservation's jobs, but none that wants it alone. */
    const struct resource *resource = &filling->cluster->resources.items[source->resource];
    if (resource->relation == RELATION_EXCLUSIVE && amount < EXCLUSIVE_SUPPLY)
        held->capacity = EXCLUSIVE_SUPPLY - 1;
}

/* A host or group that has left the configuration since needs no draining. */
static void cover_hosts(struct cluster *cluster, const struct reservation *window)
{
    struct host_set set = { 0 };
    struct drover_error ignored;
    ARRAY_EACH(name, &window->record.hosts)
        host_set_add(&set, &cluster->config, *name, &ignored);
    ARRAY_EACH(object, &set.hosts) {
        struct host *host = cluster_find_host(cluster, (*object)->name);
        if (host)
            *ARRAY_PUSH(&host->windows) = &window->record;
    }
    host_set_clear(&set);
}

struct reservation *cluster_add_reservation(struct cluster *cluster,
                                            const struct reservation_record *record)
{
    struct reservation *reservation = xalloc(sizeof *reservation);
    record_copy(&reservation_record_schema, &reservation->record, record);
    *ARRAY_PUSH(&cluster->reservations) = reservation;
    if (record->is_maintenance)
        cover_hosts(cluster, reservation);
    else
        cluster_each_draw(cluster, &record->allocation, hold,
                          &(struct filling){ cluster, reservation });
    return reservation;
}

static void destroy(struct reservation *reservation)
{
    size_t position = 0;
    for (struct holding *holding; (holding = map_next(&reservation->holdings, &position));) {
        ARRAY_CLEAR(&holding->supply.shifts);
        free(holding);
    }
    map_clear(&reservation->holdings);
    record_clear(&reservation_record_schema, &reservation->record);
    free(reservation);
}

static int compare_id(const void *id, const void *item)
{
    return compare_integers(id, &(*(struct reservation *const *)item)->record.id);
}

static struct reservation **place_of(const struct cluster *cluster, int64_t id)
{
    if (!id || cluster->reservations.count == 0)
        return NULL;
    return bsearch(&id, cluster->reservations.items, cluster->reservations.count,
                   ARRAY_ITEM_SIZE(&cluster->reservations), compare_id);
}

struct reservation *cluster_find_reservation(const struct cluster *cluster, int64_t id)
{
    struct reservation **place = place_of(cluster, id);
    return place ? *place : NULL;
}

void cluster_remove_reservation(struct cluster *cluster, struct reservation *reservation)
{
    ARRAY_EACH(host, &cluster->hosts)
        for (size_t i = host->windows.count; i-- > 0;)
            if (host->windows.items[i] == &reservation->record)
                ARRAY_REMOVE(&host->windows, &host->windows.items[i]);
    struct reservation **place = place_of(cluster, reservation->record.id);
    ARRAY_REMOVE(&cluster->reservations, place);
    destroy(reservation);
}

void cluster_clear_reservations(struct cluster *cluster)
{
    ARRAY_EACH(host, &cluster->hosts)
        ARRAY_CLEAR(&host->windows);
    ARRAY_EACH(reservation, &cluster->reservations)
        destroy(*reservation);
    ARRAY_CLEAR(&cluster->reservations);
}

bool reservation_admits(const struct reservation_record *record, const struct cluster *cluster,
                        const struct owner *user)
{
    if (text_equal(record->owner.name, user->name))
        return true;
    struct texts sets = { 0 };
    membership_sets(&cluster->membership, user, &sets);
    bool is_listed = false;
    bool is_barred = false;
    ARRAY_EACH(entry, &record->users) {
        bool bars = **entry == '!';
        const char *name = *entry + bars;
        if (*name == '@' ? texts_contain(&sets, name + 1) : text_equal(name, user->name))
            *(bars ? &is_barred : &is_listed) = true;
    }
    texts_clear(&sets);
    return is_listed && !is_barred;
}

int64_t instance_reserved_slots(const struct instance *instance)
{
    int64_t slots = 0;
    ARRAY_EACH(reservation, &instance->host->cluster->reservations) {
        const struct supply *held = reservation_holding(*reservation, instance->supplies.items);
        if (held && (*reservation)->record.state != RESERVATION_WAITING)
            slots += (int64_t)held->capacity;
    }
    return slots;
}
