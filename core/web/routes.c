#include "web/routes.h"

#include <microhttpd.h>
#include <string.h>

#include "web/inquiries.h"
#include "web/views.h"

#define API "/api/v1/"

struct route {
    const char *path; /* if it ends in a slash, an operand follows */
    const char *parameters;
    view *look; /* either this, or the next two */
    inquiry *inquire;
    enum desk_name desk;
};

static const struct route routes[] = {
    { API "status", .look = view_status },
    { API "overview", .look = view_overview },
    { API "series", "span", .look = view_series },
    { API "hosts", .look = view_hosts },
    { API "hosts/", .look = view_host },
    { API "jobs", "q state owner queue host sort order offset limit", .look = view_jobs },
    { API "jobs/", .inquire = inquire_job, .desk = DESK_JOBS },
    { API "shares", .look = view_shares },
    { API "licenses", .look = view_licenses },
    { API "reports/", "since until month by user project host queue format",
      .inquire = inquire_report, .desk = DESK_REPORTS },
};

static const struct route *find_route(struct question *question)
{
    for (const struct route *route = routes; route < routes + LENGTH_OF(routes); route++) {
        size_t length = strlen(route->path);
        if (text_starts_with(question->path, route->path) &&
            (route->path[length - 1] == '/' || !question->path[length])) {
            question->operand = question->path + length;
            return route;
        }
    }
    return NULL;
}

/* A misspelt filter must not look like one that everything passes. */
static int check_parameters(const struct route *route, const struct question *question,
                            struct drover_error *err)
{
    struct texts known = { 0 };
    texts_split(&known, text_or(route->parameters, ""), " ");
    int status = 0;
    ARRAY_EACH(parameter, &question->parameters)
        if (!texts_contain(&known, parameter->name))
            status = INVALID(err, "there is no parameter \"%s\"; this path takes: %s",
                             parameter->name, text_or(route->parameters, "none"));
    texts_clear(&known);
    return status;
}

static void answer_from_watch(struct watch *watch, view *look, const struct question *question,
                              struct web_answer *answer)
{
    struct drover_error err;
    json_t *value = NULL;
    pthread_mutex_lock(&watch->lock);
    if (watch->snapshot.time || look == view_status)
        value = look(watch, question, &err);
    else
        error_set(&err, DROVER_ERROR_UNREACHABLE, "%s", watch->fault);
    pthread_mutex_unlock(&watch->lock);
    if (value)
        answer_json(answer, value);
    else
        answer_error(answer, &err);
}

static void answer_metrics(struct sources *sources, struct web_answer *answer)
{
    int64_t inquiries = 0;
    for (size_t i = 0; i < DESK_COUNT; i++)
        inquiries += desk_errands(sources->desks[i]);
    answer->status = MHD_HTTP_OK;
    answer->type = "text/plain; version=0.0.4; charset=utf-8";
    pthread_mutex_lock(&sources->watch.lock);
    metrics_write(&sources->watch, inquiries, &answer->body);
    pthread_mutex_unlock(&sources->watch.lock);
}

void routes_answer(struct sources *sources, struct question *question, struct web_answer *answer)
{
    const struct route *route = find_route(question);
    struct drover_error err;
    if (text_equal(question->path, "/metrics"))
        answer_metrics(sources, answer);
    else if (!route)
        answer_refusal(answer, MHD_HTTP_NOT_FOUND, "there is no such path");
    else if (check_parameters(route, question, &err) < 0)
        answer_error(answer, &err);
    else if (route->look)
        answer_from_watch(&sources->watch, route->look, question, answer);
    else
        route->inquire(sources->desks[route->desk], question, answer);
}
