#include "sched/meter.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"

#define RECORD struct amounts
SCHEMA(amounts, FIELD(1, slot_seconds), FIELD(2, cpu_seconds), FIELD(3, memory_gb_seconds),
       FIELD(4, io_gb));
#undef RECORD

#define RECORD struct meter
SCHEMA(meter, REQUIRED(1, scope), MOMENT(2, time), NESTED(3, past, amounts_schema));
#undef RECORD

static double seconds_of(int64_t milliseconds)
{
    return (double)milliseconds / MS_PER_SECOND;
}

void amounts_add(struct amounts *total, const struct amounts *more, double factor)
{
    total->slot_seconds += factor * more->slot_seconds;
    total->cpu_seconds += factor * more->cpu_seconds;
    total->memory_gb_seconds += factor * more->memory_gb_seconds;
    total->io_gb += factor * more->io_gb;
}

/* What is left at `to` of use at `from`. */
static double fading(double decay, int64_t from, int64_t to)
{
    return exp(-decay * seconds_of(MAX(to - from, 0)));
}

void meter_advance(struct meter *meter, double decay, int64_t time)
{
    double factor = fading(decay, meter->time, time);
    struct amounts past = meter->past;
    meter->past = (struct amounts){ 0 };
    amounts_add(&meter->past, &past, factor);
    meter->fresh_slots *= factor;
    meter->time = MAX(meter->time, time);
}

/*
 * Slots are held at a steady rate, so what is left of them is exact. The rest is taken to have been
 * used as steadily, and so to have decayed in the same proportion.
 */
static struct amounts decayed(double decay, struct amounts used, double slots, double fresh_slots)
{
    double factor = 1;
    if (decay > 0 && used.slot_seconds > 0)
        factor = MIN(MAX(slots - fresh_slots, 0) / decay / used.slot_seconds, 1);
    struct amounts left = { 0 };
    amounts_add(&left, &used, factor);
    return left;
}

struct amounts meter_use(const struct meter *meter, double decay, int64_t now)
{
    double factor = fading(decay, meter->time, now);
    double slots = (double)meter->slots;
    struct amounts running = meter->reported;
    running.slot_seconds = MAX(slots * seconds_of(now) - meter->slot_starts, 0);
    struct amounts use = decayed(decay, running, slots, meter->fresh_slots * factor);
    amounts_add(&use, &meter->past, factor);
    return use;
}

void meter_move(struct meter *meter, double decay, const struct stint *stint, int sign)
{
    double slots = (double)(sign * stint->slots);
    meter_advance(meter, decay, stint->start_time);
    meter->slots += sign * stint->slots;
    meter->fresh_slots += slots * fading(decay, stint->start_time, meter->time);
    meter->slot_starts += slots * seconds_of(stint->start_time);
    amounts_add(&meter->reported, &stint->reported, sign);
    if (meter->slots > 0)
        return;
    /* Rounding errors end here. */
    meter->fresh_slots = 0;
    meter->slot_starts = 0;
    meter->reported = (struct amounts){ 0 };
}

void meter_settle(struct meter *meter, double decay, const struct stint *stint, int64_t end_time)
{
    double slots = (double)stint->slots;
    struct amounts used = stint->reported;
    used.slot_seconds = slots * seconds_of(MAX(end_time - stint->start_time, 0));
    used = decayed(decay, used, slots, slots * fading(decay, stint->start_time, end_time));
    meter_advance(meter, decay, end_time);
    amounts_add(&meter->past, &used, fading(decay, end_time, meter->time));
}
