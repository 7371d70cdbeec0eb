#include "simulator/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "cli/cli.h"
#include "cli/json.h"

enum {
    USERS_SHOWN = 20,
    USER_WIDTH = 16
};

static struct label whole_duration(double seconds)
{
    return format_duration(round(seconds));
}

static void print_totals(const struct report *report)
{
    const struct figures *figures = report->figures;
    const struct measures *all = &figures->all;
    say("policies          %s", report->policies);
    say("jobs              %" PRId64 " ran, %" PRId64 " never started, %" PRId64
        " records describe no run",
        all->jobs, figures->never_started, report->workload->skipped);
    say("utilisation       %.1f%% of %" PRId64 " slots over %s", 100 * figures->utilisation,
        report->findings->slots, whole_duration(figures->span).text);
    say("wait              mean %s, median %s, 95%% within %s, longest %s",
        whole_duration(all->mean_wait).text, whole_duration(figures->median_wait).text,
        whole_duration(figures->p95_wait).text, whole_duration(all->max_wait).text);
    say("response          mean %s, longest %s", whole_duration(all->mean_response).text,
        whole_duration(all->max_response).text);
    say("bounded slowdown  mean %.2f", all->mean_slowdown);
}

static void print_refusals(const struct report *report)
{
    int64_t unexplained = report->figures->never_started;
    ARRAY_EACH(refusal, &report->findings->refusals) {
        say("never started     %" PRId64 ", such as job %" PRId64 ": %s", refusal->jobs,
            refusal->first_job, refusal->reason);
        unexplained -= refusal->jobs;
    }
    if (unexplained)
        say("never started     %" PRId64 " for other reasons", unexplained);
}

static void print_users(const struct figures *figures)
{
    printf("\n%-*s %8s %7s %12s %12s %9s\n", USER_WIDTH, "USER", "JOBS", "SHARE", "MEAN WAIT",
           "LONGEST WAIT", "SLOWDOWN");
    struct buffer line = { 0 };
    for (size_t i = 0; i < figures->users.count && i < USERS_SHOWN; i++) {
        const struct measures *user = &figures->users.items[i];
        add_cell(&line, user->user, USER_WIDTH, false);
        buffer_printf(&line, "%8" PRId64 " %6.1f%% %12s %12s %9.2f", user->jobs, 100 * user->share,
                      whole_duration(user->mean_wait).text, whole_duration(user->max_wait).text,
                      user->mean_slowdown);
        put_line(&line);
    }
    if (figures->users.count > USERS_SHOWN)
        say("and %zu more, whom --json lists", figures->users.count - USERS_SHOWN);
}

void report_print_text(const struct report *report)
{
    print_totals(report);
    print_refusals(report);
    ARRAY_EACH(assumption, &report->findings->assumptions)
        say("assumed           %s", *assumption);
    if (report->figures->users.count)
        print_users(report->figures);
}

static void set_measures(json_t *object, const struct measures *measures)
{
    json_set(object, "jobs", json_integer(measures->jobs));
    json_set(object, "mean_bounded_slowdown", json_real(measures->mean_slowdown));
    json_set(object, "mean_response_s", json_real(measures->mean_response));
    json_set(object, "max_response_s", json_real(measures->max_response));
    json_set(object, "mean_wait_s", json_real(measures->mean_wait));
    json_set(object, "max_wait_s", json_real(measures->max_wait));
    json_set(object, "slot_seconds", json_real(measures->slot_seconds));
}

static json_t *json_from_users(const struct figures *figures)
{
    json_t *list = json_array();
    ARRAY_EACH(user, &figures->users) {
        json_t *object =
            json_pack("{so sf}", "user", json_from_text(user->user), "share", user->share);
        set_measures(object, user);
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *json_from_refusals(const struct findings *findings)
{
    json_t *list = json_array();
    ARRAY_EACH(refusal, &findings->refusals)
        json_array_append_new(list, json_pack("{sI sI so}", "jobs", (json_int_t)refusal->jobs,
                                              "first_job", (json_int_t)refusal->first_job, "reason",
                                              json_from_text(refusal->reason)));
    return list;
}

void report_print_json(const struct report *report)
{
    const struct figures *figures = report->figures;
    struct texts policies = { 0 };
    value_items(report->policies, &policies);
    json_t *object = json_object();
    json_set(object, "policy", report->preset ? json_from_text(report->preset) : json_null());
    json_set(object, "policies", json_from_texts(&policies));
    set_measures(object, &figures->all);
    json_set(object, "median_wait_s", json_real(figures->median_wait));
    json_set(object, "p95_wait_s", json_real(figures->p95_wait));
    json_set(object, "slots", json_integer(report->findings->slots));
    json_set(object, "span_s", json_real(figures->span));
    json_set(object, "utilisation", json_real(figures->utilisation));
    json_set(object, "skipped", json_integer(report->workload->skipped));
    json_set(object, "never_started", json_integer(figures->never_started));
    json_set(object, "refusals", json_from_refusals(report->findings));
    json_set(object, "assumptions", json_from_texts(&report->findings->assumptions));
    json_set(object, "users", json_from_users(figures));
    json_print_line(object);
    texts_clear(&policies);
}
