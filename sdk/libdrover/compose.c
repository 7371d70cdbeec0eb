#include "libdrover/compose.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/random.h"
#include "base/saved_text.h"
#include "libdrover/blame.h"
#include "libdrover/client_jsv.h"
#include "libdrover/exports.h"
#include "libdrover/job_classes.h"
#include "libdrover/pbs.h"
#include "libdrover/session_options.h"
#include "libdrover/words.h"

#define DEFAULT_PREFIX "#$"
#define REQUEST_FILE ".sge_request"
#define STDIN_NAME "STDIN"
#define ELF_MAGIC "\177ELF"

/* In the order that they are applied. */
enum source {
    FROM_SITE,
    FROM_HOME,
    FROM_HERE,
    FROM_CLASS,
    FROM_SCRIPT,
    FROM_WORDS,
    SOURCE_COUNT
};

struct sources {
    struct mentions mentions[SOURCE_COUNT];
    const char *const *operands;
    struct buffer script;
    char *here;
};

static int read_defaults(struct sources *sources, const char *root, enum front_end front_end,
                         struct drover_error *err)
{
    const char *home = getenv("HOME");
    char *paths[] = {
        [FROM_SITE] = path_join(root, PATH_SITE_REQUEST),
        [FROM_HOME] = home ? path_join(home, REQUEST_FILE) : NULL,
        [FROM_HERE] = text_equal(home, sources->here) ? NULL : xstrdup(REQUEST_FILE),
    };
    int status = 0;
    for (size_t i = 0; i < LENGTH_OF(paths); i++) {
        if (status == 0 && paths[i])
            status = mentions_from_defaults(&sources->mentions[i], front_end, paths[i], err);
        free(paths[i]);
    }
    return status;
}

static int apply_all(const struct mentions parts[SOURCE_COUNT], struct job_options *options,
                     struct drover_error *err)
{
    job_options_clear(options);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (mentions_apply(&parts[i], options, err) < 0)
            return -1;
    return 0;
}

/* Forgets all but the class before the last -clear. Any -jc that counts came after that. */
static void apply_clear_early(struct mentions parts[SOURCE_COUNT])
{
    bool is_cleared = false;
    for (size_t i = SOURCE_COUNT; i-- > 0;) {
        if (i == FROM_CLASS)
            continue;
        if (is_cleared)
            parts[i].count = 0;
        for (size_t next = parts[i].count; !is_cleared && next > 0; next--) {
            is_cleared = strcmp(parts[i].items[next - 1].option->name, "-clear") == 0;
            if (is_cleared)
                parts[i] = (struct mentions){ parts[i].items + next, parts[i].count - next };
        }
    }
}

/* Applies all that has been read, first to learn the job's class, and then with that. */
static int apply_with_class(struct sources *sources, struct job_options *options,
                            struct drover_error *err)
{
    struct job_spec *spec = &options->submission.spec;
    mentions_clear(&sources->mentions[FROM_CLASS]);
    if (apply_all(sources->mentions, options, err) < 0)
        return -1;
    if (!spec->job_class)
        return 0;
    char *name = xstrdup(spec->job_class);
    int status = job_class_read(options->catalog, name, options->front_end,
                                &sources->mentions[FROM_CLASS], err);
    struct mentions parts[SOURCE_COUNT]; /* they borrow */
    memcpy(parts, sources->mentions, sizeof parts);
    apply_clear_early(parts);
    if (status == 0)
        status = apply_all(parts, options, err);
    text_replace(&spec->job_class, name); /* the class's own -clear does not undo -jc */
    free(name);
    return status;
}

static bool reads_stdin(const struct sources *sources)
{
    return !sources->operands[0] || strcmp(sources->operands[0], "-") == 0;
}

static int read_script(struct sources *sources, const char *name, struct drover_error *err)
{
    struct buffer *script = &sources->script;
    if (!reads_stdin(sources) && read_file(name, JOB_MAX_SCRIPT, script, err) < 0)
        return -1;
    if (reads_stdin(sources) && read_all(STDIN_FILENO, JOB_MAX_SCRIPT, script) < 0)
        return errno == EFBIG ? INVALID(err, "the script is larger than the limit of %s",
                                        format_memory(JOB_MAX_SCRIPT, 0).text)
                              : FAIL(err, "cannot read the script from standard input: %m");
    if (saved_text_normalise(script, name, err) < 0)
        return -1;
    if (script->size == 0)
        return INVALID(err, "the script %s is empty", name);
    bool nul_in_first_line = !strchr(script->data, '\n') && strlen(script->data) < script->size;
    if (text_starts_with(script->data, ELF_MAGIC) || nul_in_first_line)
        return INVALID(err, "%s is not a script; to run a program, add -b y", name);
    return 0;
}

/* Lines for PBS count only in a script that has none for Grid Engine. */
static int read_directives(struct sources *sources, const struct job_options *options,
                           const char *name, struct drover_error *err)
{
    struct mentions *directives = &sources->mentions[FROM_SCRIPT];
    if (mentions_from_script(directives, options->front_end, sources->script.data, name,
                             text_or(options->prefix, DEFAULT_PREFIX), err) < 0)
        return -1;
    if (directives->count || options->prefix || options->front_end != FOR_QSUB)
        return 0;
    return pbs_read_script(directives, &sources->mentions[FROM_WORDS], options->catalog,
                           sources->script.data, name, err);
}

static int add_script(struct sources *sources, struct job_options *options,
                      struct drover_error *err)
{
    const char *name = reads_stdin(sources) ? STDIN_NAME : sources->operands[0];
    if (read_script(sources, name, err) < 0 || read_directives(sources, options, name, err) < 0 ||
        apply_with_class(sources, options, err) < 0)
        return -1;
    if (options->submission.spec.binary)
        return INVALID(err, "%s: \"-b y\" cannot be a directive; put it on the command line", name);
    options->submission.spec.command = xstrdup(name);
    options->submission.script = buffer_take_bytes(&sources->script);
    return 0;
}

static void add_arguments(const struct sources *sources, struct job_spec *spec)
{
    if (!sources->operands[0])
        return;
    if (!spec->command)
        spec->command = xstrdup(sources->operands[0]);
    for (const char *const *word = sources->operands + 1; *word; word++)
        texts_add(&spec->arguments, *word);
}

static const char *name_of_login_shell(enum front_end front_end)
{
    if (front_end == FOR_QSUB)
        return "INTERACTIVE";
    return front_end == FOR_QLOGIN ? "QLOGIN" : "QRLOGIN";
}

/* A command line for a shell is named after its first word. */
static char *name_for(const struct job_spec *spec, enum front_end front_end)
{
    if (!spec->command)
        return xstrdup(name_of_login_shell(front_end));
    const char *start = spec->command + strspn(spec->command, " \t\n");
    char *word = xmemdup(start, spec->binary ? strcspn(start, " \t\n;|&") : strlen(start));
    char *name = job_default_name(word);
    free(word);
    return name;
}

static bool is_always_interactive(enum front_end front_end)
{
    return front_end == FOR_QRSH || front_end == FOR_QLOGIN;
}

static void complete(const struct sources *sources, struct job_options *options)
{
    struct job_spec *spec = &options->submission.spec;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    add_arguments(sources, spec);
    if (!spec->name)
        spec->name = name_for(spec, options->front_end);
    spec->submit_host = xstrdup(host);
    spec->submit_directory = xstrdup(sources->here);
    spec->immediate = options->now == ANSWER_DEFAULT ? is_always_interactive(options->front_end)
                                                     : options->now == ANSWER_YES;
    options->submission.token = random_id();
    exports_pack(options);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        blame_note(options, &sources->mentions[i]);
}

/* A further task runs in a job that has been scheduled already. */
static int check_inherited(const struct mentions *mentions, struct drover_error *err)
{
    static const char *const allowed[] = { "-@",   "-cwd",     "-inherit", "-noshell", "-nostdin",
                                           "-pty", "-shell",   "-v",       "-V",       "-verbose",
                                           "-wd",  "-display", "-log",     "-X" };
    ARRAY_EACH(mention, mentions) {
        bool applies = false;
        for (size_t i = 0; i < LENGTH_OF(allowed); i++)
            applies = applies || strcmp(allowed[i], mention->option->name) == 0;
        if (!applies)
            return INVALID(err, "option \"%s\" does not go with -inherit; leave it out",
                           mention->option->name);
    }
    return 0;
}

/* Verifiers know programs that submit through a library by the name of Grid Engine's. */
static const char *command_name(const struct job_options *options)
{
    if (options->front_end == FOR_LIBRARY)
        return "drmaa";
    return options->submission.spec.interactive ? "qrsh" : "qsub";
}

static int add_login_or_command(const struct sources *sources, struct job_options *options,
                                struct drover_error *err)
{
    if (options->front_end == FOR_QLOGIN && sources->operands[0])
        return INVALID(err, "qlogin takes no command; to run \"%s\", use qrsh -pty y",
                       sources->operands[0]);
    options->submission.spec.interactive = true;
    options->submission.spec.binary = true;
    return 0;
}

/* Settles what the job runs, and whether it is interactive. */
static int add_work(struct sources *sources, struct job_options *options, struct drover_error *err)
{
    if (is_always_interactive(options->front_end))
        return add_login_or_command(sources, options, err);
    struct job_spec *spec = &options->submission.spec;
    bool is_interactive = session_options_ask_for_session(&sources->mentions[FROM_WORDS]);
    if (session_options_check(&sources->mentions[FROM_WORDS], is_interactive, err) < 0)
        return -1;
    if (is_interactive && !sources->operands[0])
        spec->binary = true;
    else if (spec->binary && !sources->operands[0])
        return INVALID(err, "-b y needs a command to run");
    else if (!spec->binary && add_script(sources, options, err) < 0)
        return -1;
    spec->interactive = is_interactive;
    if (is_interactive)
        session_options_override(options);
    return session_options_check(&sources->mentions[FROM_SCRIPT], is_interactive, err);
}

static int compose(struct sources *sources, const char *root, struct job_options *options,
                   struct drover_error *err)
{
    struct job_spec *spec = &options->submission.spec;
    if (mentions_from_words(&sources->mentions[FROM_WORDS], options->front_end, &sources->operands,
                            err) < 0 ||
        apply_all(sources->mentions, options, err) < 0)
        return -1;
    if (options->help)
        return 0;
    if (options->inherit) {
        add_arguments(sources, spec);
        return check_inherited(&sources->mentions[FROM_WORDS], err);
    }
    if (read_defaults(sources, root, options->front_end, err) < 0 ||
        apply_with_class(sources, options, err) < 0 || add_work(sources, options, err) < 0)
        return -1;
    complete(sources, options);
    return client_jsv_run(root, command_name(options), options, err);
}

static void clear_sources(struct sources *sources)
{
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        mentions_clear(&sources->mentions[i]);
    buffer_clear(&sources->script);
    free(sources->here);
}

int compose_job(const char *root, enum front_end front_end, const char *const *words,
                struct job_options *options, struct drover_error *err)
{
    struct catalog catalog = { .root = root };
    *options = (struct job_options){ .front_end = front_end, .catalog = &catalog };
    struct sources sources = { .operands = words, .here = get_current_dir_name() };
    int status = compose(&sources, root, options, err);
    clear_sources(&sources);
    catalog_clear(&catalog);
    options->catalog = NULL;
    return status;
}

static bool is_mentioned(const struct sources *sources, const struct option *option)
{
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        ARRAY_EACH(mention, &sources->mentions[i])
            if (mention->option == option)
                return true;
    return false;
}

static int apply_library_choices(const struct sources *sources, const struct library_job *job,
                                 struct job_options *options, struct drover_error *err)
{
    struct mentions presets = { 0 };
    int status = mentions_from_text(&presets, FOR_LIBRARY, job->presets, "presets", err);
    ARRAY_EACH(preset, &presets)
        if (status == 0 && !is_mentioned(sources, preset->option))
            status = mentions_apply(&(struct mentions){ preset, 1 }, options, err);
    mentions_clear(&presets);
    return status < 0 ? -1 : job->amend(job->context, options, err);
}

static int compose_for_library(struct sources *sources, const struct library_job *job,
                               struct texts *operands, struct job_options *options,
                               struct drover_error *err)
{
    const struct job_spec *spec = &options->submission.spec;
    const char *root = options->catalog->root;
    ARRAY_EACH(layer, &job->layers)
        if (mentions_from_text(&sources->mentions[FROM_WORDS], FOR_LIBRARY, layer->value,
                               layer->name, err) < 0)
            return -1;
    if (read_defaults(sources, root, FOR_LIBRARY, err) < 0 ||
        apply_with_class(sources, options, err) < 0 ||
        apply_library_choices(sources, job, options, err) < 0)
        return -1;
    bool is_script = !spec->binary;
    texts_adopt(operands, is_script && spec->directory ? path_join(spec->directory, job->command)
                                                       : xstrdup(job->command));
    ARRAY_EACH(argument, job->arguments)
        texts_add(operands, *argument);
    sources->operands = (const char *const *)texts_vector(operands);
    if (is_script && (add_script(sources, options, err) < 0 ||
                      apply_library_choices(sources, job, options, err) < 0))
        return -1;
    complete(sources, options);
    return client_jsv_run(root, command_name(options), options, err);
}

int compose_library_job(const char *root, const struct library_job *job,
                        struct job_options *options, struct drover_error *err)
{
    struct catalog catalog = { .root = root };
    *options = (struct job_options){ .front_end = FOR_LIBRARY, .catalog = &catalog };
    struct sources sources = { .here = get_current_dir_name() };
    struct texts operands = { 0 };
    int status = compose_for_library(&sources, job, &operands, options, err);
    texts_clear(&operands);
    clear_sources(&sources);
    catalog_clear(&catalog);
    options->catalog = NULL;
    return status;
}

int compose_verifiers(const char *root, const char *const *words, struct texts *verifiers,
                      struct drover_error *err)
{
    struct catalog catalog = { .root = root };
    struct job_options options = { .front_end = FOR_QSUB, .catalog = &catalog };
    struct sources sources = { .here = get_current_dir_name() };
    int status = 0;
    if (mentions_from_words(&sources.mentions[FROM_WORDS], FOR_QSUB, &words, err) < 0 ||
        read_defaults(&sources, root, FOR_QSUB, err) < 0 ||
        apply_all(sources.mentions, &options, err) < 0)
        status = -1;
    ARRAY_EACH(path, &options.verifiers)
        texts_add(verifiers, *path);
    job_options_clear(&options);
    clear_sources(&sources);
    catalog_clear(&catalog);
    return status;
}

int compose_translated(struct catalog *catalog, job_translate *translate, void *context,
                       struct job_options *options, struct drover_error *err)
{
    static const char *const no_operands[] = { NULL };
    *options = (struct job_options){ .front_end = FOR_QSUB, .catalog = catalog };
    struct sources sources = { .operands = no_operands, .here = get_current_dir_name() };
    int status = -1;
    if (read_defaults(&sources, catalog->root, FOR_QSUB, err) == 0 &&
        apply_with_class(&sources, options, err) == 0 && translate(context, options, err) == 0) {
        complete(&sources, options);
        status = client_jsv_run(catalog->root, command_name(options), options, err);
    }
    clear_sources(&sources);
    return status;
}
