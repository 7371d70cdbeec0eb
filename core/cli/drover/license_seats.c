/* drover license acquire, release and reclaim: seats for the jobs of other schedulers. */
#include <math.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/drover/license.h"
#include "libdrover/configure.h"
#include "libdrover/option_values.h"
#include "model/complexes.h"
#include "model/license.h"

#define LONGEST_TIMEOUT 1e9
#define NS_PER_SECOND 1e9

enum {
    FLAG_CLUSTER,
    FLAG_ID,
    FLAG_TIMEOUT
};

#define CLUSTER_FLAG                                                        \
    {                                                                       \
        "--cluster", "NAME", "the other scheduler's name, as in the shares" \
    }
#define ID_FLAG                                                  \
    {                                                            \
        "--id", "ID", "what tells the job from all others there" \
    }
#define TIMEOUT_FLAG                                                  \
    {                                                                 \
        "--timeout", "TIME", "give up after so long (default: never)" \
    }

struct errand {
    const struct syntax *syntax;
    json_t *request;
    struct settings seats;
    double timeout;
};

/* A flag gives the member of its name. */
static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct errand *errand = context;
    if (which == FLAG_OPERAND && !text_equal(license_text(errand->request, "op"), "acquire"))
        return flags_refuse_operand(argument, err);
    if (which == FLAG_OPERAND)
        return resources_parse_list(argument, &errand->seats, err);
    if (which == FLAG_TIMEOUT)
        return parse_duration(argument, &errand->timeout, err);
    const char *flag = errand->syntax->flags[which].name;
    if (argument && !*argument)
        return INVALID(err, "%s is empty; is a variable not set?", flag);
    json_set(errand->request, flag + strlen("--"),
             argument ? json_from_text(argument) : json_true());
    return 0;
}

static void watch(int events, int fd)
{
    epoll_ctl(events, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN });
}

/* A descriptor that becomes readable on a signal or at the time-out. They last as the process does.
 */
static int make_alarm(double seconds)
{
    int events = epoll_create1(EPOLL_CLOEXEC);
    watch(events, catch_interruptions());
    if (seconds == 0 || seconds >= LONGEST_TIMEOUT)
        return events;
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    struct timespec span = { (time_t)seconds, (long)((seconds - floor(seconds)) * NS_PER_SECOND) };
    span.tv_nsec = MAX(span.tv_nsec, 1);
    timerfd_settime(timer, 0, &(struct itimerspec){ .it_value = span }, NULL);
    watch(events, timer);
    return events;
}

static int spell_out(const struct config *config, struct errand *errand, struct drover_error *err)
{
    struct resources resources = resources_create(config);
    struct license_terms terms = { 0 };
    int status = 0;
    ARRAY_EACH(item, &errand->seats) {
        if (status == 0)
            status = license_parse_item(&resources, item, &terms, err);
        ARRAY_CLEAR(&terms);
    }
    if (status == 0)
        status = license_gather(&resources, &errand->seats, &terms, err);
    if (status == 0 && terms.count == 0)
        status = INVALID(err, "name some seats, as in solve=1");
    char *text = license_format(&terms);
    json_set(errand->request, "request", json_from_text(text));
    free(text);
    ARRAY_CLEAR(&terms);
    resources_destroy(&resources);
    return status;
}

static json_t *ask_for_seats(struct drover_client *client, struct errand *errand,
                             struct drover_error *err)
{
    struct config config;
    int status = errand->timeout > 0
                     ? client_await(client, MESSAGE_GET_CONFIG, NULL, MESSAGE_CONFIG, &config, err)
                     : client_get_config(client, &config, err);
    if (status == 0) {
        config_complete(&config);
        status = spell_out(&config, errand, err);
    }
    record_clear(&config_schema, &config);
    json_set(errand->request, "now", json_boolean(errand->timeout == 0));
    return status == 0 ? license_ask(client, errand->request, errand->timeout > 0, err) : NULL;
}

/* The grant may have been on its way. */
static void withdraw(struct drover_client *client, struct errand *errand, struct drover_error *err)
{
    client->cancel_fd = -1;
    json_set(errand->request, "op", json_string("release"));
    json_t *answer = license_ask(client, errand->request, false, err);
    if (answer)
        error_set(err, DROVER_ERROR_DEFERRED, "gave up waiting for the seats");
    else
        error_add_context(err, "gave up waiting, and could not make sure that nothing is held");
    json_decref(answer);
}

static int acquire(struct drover_client *client, struct errand *errand)
{
    struct drover_error err;
    client->cancel_fd = make_alarm(errand->timeout);
    json_t *answer = ask_for_seats(client, errand, &err);
    if (answer) {
        char *granted = license_seats_only(license_text(answer, "granted"));
        say("%s", granted);
        free(granted);
        json_decref(answer);
        return EXIT_SUCCESS;
    }
    bool may_pass = err.code == DROVER_ERROR_CANCELLED || err.code == DROVER_ERROR_DEFERRED ||
                    err.code == DROVER_ERROR_UNREACHABLE;
    if (err.code == DROVER_ERROR_CANCELLED)
        withdraw(client, errand, &err);
    return complain(&err, may_pass ? EXIT_REQUEUE : EXIT_FAILURE);
}

static int release(struct drover_client *client, struct errand *errand)
{
    struct drover_error err;
    client->cancel_fd = make_alarm(errand->timeout);
    json_t *answer = license_ask(client, errand->request, errand->timeout > 0, &err);
    if (!answer && err.code == DROVER_ERROR_CANCELLED)
        error_set(&err, err.code,
                  "the authority has not answered, and may still hold the seats; "
                  "repeat this later");
    json_decref(answer);
    return answer ? EXIT_SUCCESS : complain(&err, EXIT_FAILURE);
}

static int reclaim(struct drover_client *client, struct errand *errand)
{
    struct drover_error err;
    json_t *answer = license_ask(client, errand->request, false, &err);
    if (!answer)
        return complain(&err, EXIT_FAILURE);
    long long count = license_number(answer, "count");
    say("Reclaimed %lld grant%s of %s.", count, count == 1 ? "" : "s",
        license_text(errand->request, "cluster"));
    json_decref(answer);
    return EXIT_SUCCESS;
}

static int run(struct drover_client *client, const struct syntax *syntax, char **words,
               const char *op, int (*perform)(struct drover_client *, struct errand *))
{
    struct errand errand = { syntax, license_request(op), .timeout = INFINITY };
    int status = flags_parse(syntax, words, &errand);
    if (status == FLAGS_PROCEED)
        status = perform(client, &errand);
    json_decref(errand.request);
    settings_clear(&errand.seats);
    return status;
}

int license_acquire_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = {
        CLUSTER_FLAG,
        ID_FLAG,
        TIMEOUT_FLAG,
        { "--project", "NAME", "the job's project, as in the shares" },
        { "--user", "NAME", "who will check the seats out (default: the caller)" },
        { "--hosts", "NAME,...", "and where (default: this host)" },
    };
    static const struct syntax syntax = {
        "drover license acquire --cluster NAME --id ID [OPTION...] LICENCE=SEATS...",
        "Waits for seats, which are written as for -l, and prints what was granted. They are held\n"
        "until \"release\". It may be repeated. If it gives up, it exits with 99.\n",
        FLAGS(flags), .take = take
    };
    return run(client, &syntax, words, "acquire", acquire);
}

int license_release_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = {
        CLUSTER_FLAG,
        ID_FLAG,
        TIMEOUT_FLAG,
        { "--denied", NULL, "the server denied the job its seats, so read it again" },
    };
    static const struct syntax syntax = {
        "drover license release --cluster NAME --id ID [OPTION...]",
        "Gives back what \"acquire\" took. It succeeds, too, if nothing is held.\n", FLAGS(flags),
        .take = take
    };
    return run(client, &syntax, words, "release", release);
}

int license_reclaim_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { CLUSTER_FLAG, { "--id", "ID", "only this grant" } };
    static const struct syntax syntax = {
        "drover license reclaim --cluster NAME [--id ID]",
        "Takes back the grants of a cluster or a job that has gone for good.\n", FLAGS(flags),
        .take = take
    };
    return run(client, &syntax, words, "reclaim", reclaim);
}
