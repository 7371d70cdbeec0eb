#include "cli/sge/qalter_report.h"

#include <inttypes.h>
#include <string.h>

#include "cli/control.h"
#include "cli/job_detail.h"

enum wording {
    AS_MODIFIED,
    AS_HARD_OR_SOFT,
    AS_SET,
    AS_HOLD_LIST,
    AS_NOTHING
};

/* An option that Grid Engine lacks is called by its name. */
static const struct phrase {
    const char *option;
    const char *noun;
    enum wording wording;
} phrases[] = {
    { "-a", "start time", AS_MODIFIED },
    { "-A", "account", AS_MODIFIED },
    { "-ac", "context", AS_MODIFIED },
    { "-ar", "job advance reservation", AS_SET },
    { "-binding", "binding", AS_MODIFIED },
    { "-ckpt", "checkpointing environment", AS_MODIFIED },
    { "-cwd", "working directory", AS_MODIFIED },
    { "-dc", "context", AS_MODIFIED },
    { "-dl", "deadline time", AS_MODIFIED },
    { "-e", "stderr path list", AS_MODIFIED },
    { "-hard", NULL, AS_NOTHING },
    { "-hold_jid", "job id hold list", AS_HOLD_LIST },
    { "-hold_jid_ad", "job id hold array list", AS_HOLD_LIST },
    { "-i", "stdin path list", AS_MODIFIED },
    { "-j", "output merge behaviour", AS_MODIFIED },
    { "-js", "job share", AS_SET },
    { "-l", "resource list", AS_HARD_OR_SOFT },
    { "-m", "mail options", AS_MODIFIED },
    { "-M", "mail list", AS_MODIFIED },
    { "-masterq", "master hard queue list", AS_MODIFIED },
    { "-N", "job name", AS_MODIFIED },
    { "-notify", "notify behaviour", AS_MODIFIED },
    { "-o", "stdout path list", AS_MODIFIED },
    { "-ot", "override tickets", AS_SET },
    { "-p", "scheduling priority", AS_SET },
    { "-P", "project", AS_MODIFIED },
    { "-pe", "parallel environment", AS_MODIFIED },
    { "-pe", "slot range", AS_MODIFIED },
    { "-q", "queue list", AS_HARD_OR_SOFT },
    { "-r", "restart behaviour", AS_MODIFIED },
    { "-R", "reservation behaviour", AS_MODIFIED },
    { "-S", "shell list", AS_MODIFIED },
    { "-sc", "context", AS_MODIFIED },
    { "-soft", NULL, AS_NOTHING },
    { "-tc", "task concurrency", AS_MODIFIED },
    { "-v", "environment", AS_MODIFIED },
    { "-V", "environment", AS_MODIFIED },
    { "-w", NULL, AS_NOTHING },
    { "-wd", "working directory", AS_MODIFIED },
};

struct reporter {
    struct drover_client *client;
    int64_t job;
    bool is_soft;
};

static void report_set(const struct reporter *reporter, const char *noun, const char *value)
{
    struct owner caller = { 0 };
    struct drover_error ignored; /* the change is made, whether or not this is answered */
    client_ask(reporter->client, MESSAGE_GET_CALLER, NULL, MESSAGE_CALLER, &caller, &ignored);
    say("%s@%s sets %s of job %" PRId64 " to %s", text_or(caller.name, "user"),
        control_own_host(reporter->client).text, noun, reporter->job, value);
    record_clear(&owner_schema, &caller);
}

static void print_jobs(const char *label, const struct integers *ids)
{
    char *list = integers_join(ids, ",");
    say("   %-14s %s", label, *list ? list : CONFIG_NONE);
    free(list);
}

static void report_predecessors(const struct reporter *reporter, bool is_by_task)
{
    struct job_detail now;
    struct drover_error ignored;
    job_detail_fetch(reporter->client, reporter->job, DETAIL_PLAIN, &now, &ignored);
    struct integers *blocking = is_by_task ? &now.array_predecessors : &now.predecessors;
    struct integers exited = { 0 };
    integers_sort_unique(blocking);
    const struct texts *asked =
        is_by_task ? &now.record.spec.hold_tasks : &now.record.spec.hold_jobs;
    int64_t id;
    ARRAY_EACH(name, asked)
        if (parse_integer(*name, 1, INT64_MAX, &id, &ignored) == 0 &&
            !integers_contain(blocking, id))
            *ARRAY_PUSH(&exited) = id;
    print_jobs("blocking jobs:", blocking);
    print_jobs("exited jobs:", &exited);
    ARRAY_CLEAR(&exited);
    record_clear(&job_detail_schema, &now);
}

static void report_phrase(const struct reporter *reporter, const struct phrase *phrase,
                          const struct mention *mention)
{
    if (phrase->wording == AS_SET)
        report_set(reporter, phrase->noun, mention->arguments[0]);
    else if (phrase->wording == AS_HARD_OR_SOFT)
        say("modified %s %s of job %" PRId64, reporter->is_soft ? "soft" : "hard", phrase->noun,
            reporter->job);
    else if (phrase->wording != AS_NOTHING)
        say("modified %s of job %" PRId64, phrase->noun, reporter->job);
    if (phrase->wording == AS_HOLD_LIST)
        report_predecessors(reporter, text_equal(phrase->option, "-hold_jid_ad"));
}

static void report_mention(struct reporter *reporter, const struct mention *mention)
{
    const char *name = mention->option->name;
    if (text_equal(name, "-soft") || text_equal(name, "-hard"))
        reporter->is_soft = text_equal(name, "-soft");
    bool has_phrase = false;
    for (size_t i = 0; i < LENGTH_OF(phrases); i++) {
        if (!text_equal(phrases[i].option, name))
            continue;
        report_phrase(reporter, &phrases[i], mention);
        has_phrase = true;
    }
    if (!has_phrase)
        say("modified %s of job %" PRId64, name, reporter->job);
}

void qalter_report(struct drover_client *client, const struct job_detail *before,
                   const struct mentions *mentions, bool has_arguments)
{
    struct reporter reporter = { .client = client, .job = before->record.id };
    ARRAY_EACH(mention, mentions)
        report_mention(&reporter, mention);
    if (has_arguments)
        say("modified script arguments of job %" PRId64, reporter.job);
    if (before->rows.count && (before->rows.items[0].flags & TASK_RUNNING))
        say_on_stderr("what is running of job %" PRId64
                      " keeps the settings that it was started with",
                      reporter.job);
}
