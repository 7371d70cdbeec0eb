#include "cli/lsf/options.h"

#include <ctype.h>
#include <string.h>

#include "base/saved_text.h"
#include "cli/lsf/option_values.h"
#include "libdrover/words.h"

#define DIRECTIVE "BSUB"
#define BLANKS " \t"

enum {
    MAX_CHOICES = 10000,
    HELP_COLUMN = 28,
    REQUEST = FOR_BMOD | IS_KEPT,
    LABEL = FOR_BMOD | WHILE_RUNNING,
    STREAM = FOR_BMOD | IS_BATCH_ONLY,
};

#define REFUSED(option_name, argument_name, remedy)                                          \
    {                                                                                        \
        .name = (option_name), .argument = (argument_name), .traits = IS_REFUSED | FOR_BMOD, \
        .help = (remedy)                                                                     \
    }
#define LEAVE_OUT "leave it out"

/* clang-format off */
static const struct lsf_option table[] = {
    { "-B", NULL, LABEL, lsf_mail_at_start, "send mail when the job starts" },
    { "-b", "[[[Y:]M:]D:]H:M", FOR_BMOD, lsf_begin_time, "start no earlier than this" },
    { "-C", "SIZE", REQUEST, NULL, "limit the size of core files" },
    { "-c", "[HOURS:]MINUTES", REQUEST, NULL, "limit the processor time of the whole job" },
    { "-cwd", "DIRECTORY", FOR_BMOD, lsf_directory, "the directory to run in, in place of this one" },
    { "-E", "COMMAND", FOR_BMOD, lsf_pre_command, "run this first; if it fails, the job waits again" },
    { "-e", "PATH", STREAM, lsf_append_stderr, "append standard error here, and not to the output" },
    { "-env", "all|none|NAME[=VALUE],...", 0, lsf_environment, "the variables to pass; ~NAME leaves one out" },
    { "-eo", "PATH", STREAM, lsf_overwrite_stderr, "as -e, but overwrite the file" },
    { "-Ep", "COMMAND", FOR_BMOD, lsf_post_command, "run this after the job" },
    { "-F", "KILOBYTES", REQUEST, NULL, "limit the size of files" },
    { "-G", "GROUP", FOR_BMOD, lsf_group, "the project whose share the job uses" },
    { "-g", "/GROUP", LABEL | IS_KEPT, lsf_job_group, "a label for bjobs -g and bkill -g" },
    { "-gpu", "num=N", REQUEST, NULL, "GPUs on each host" },
    { "-H", NULL, 0, lsf_hold, "hold the job until bresume" },
    { "-I", NULL, 0, lsf_interactive, "wait for the job, and connect it to these streams" },
    { "-i", "FILE", STREAM, lsf_stdin, "file for standard input" },
    { "-Ip", NULL, 0, lsf_terminal, "as -I, with a terminal" },
    { "-Is", NULL, 0, lsf_terminal, "the same" },
    { "-J", "NAME[[INDEXES][%LIMIT]]", LABEL, lsf_name, "the job's name; with indexes such as [1-9,20] it is an array" },
    { "-Jd", "TEXT", LABEL | IS_KEPT, NULL, "a description" },
    { "-K", NULL, IS_BATCH_ONLY, lsf_wait, "wait for the job, and exit with its status" },
    { "-L", "SHELL", FOR_BMOD, lsf_login_shell, "pass no environment, but start from this login shell" },
    { "-M", "SIZE", REQUEST, NULL, "limit, and reserve, the job's memory" },
    { "-m", "\"HOST[+N|!]...\"", REQUEST, NULL, "the hosts or groups to run on; \"others\" allows the rest" },
    { "-N", NULL, LABEL, lsf_mail_at_end, "send mail at the end, in place of the report in the output" },
    { "-n", "MIN[,MAX]", REQUEST, NULL, "the number of slots" },
    { "-o", "PATH", STREAM, lsf_append_stdout, "append the output here; %J is the job's id, %I its index" },
    { "-oo", "PATH", STREAM, lsf_overwrite_stdout, "as -o, but overwrite the file" },
    { "-P", "PROJECT", FOR_BMOD, lsf_project, "the account to record, and the project if there is one so named" },
    { "-q", "\"QUEUE...\"", REQUEST, NULL, "the queues that may be used" },
    { "-R", "REQUIREMENTS", REQUEST, NULL, "select[...] order[...] rusage[...] span[...] affinity[core(N)]" },
    { "-r", NULL, FOR_BMOD | IS_BATCH_ONLY, lsf_rerun, "run the job again if its host fails" },
    { "-rn", NULL, FOR_BMOD, lsf_no_rerun, "never do so" },
    { "-S", "SIZE", REQUEST, NULL, "limit the stack" },
    { "-U", "ID", FOR_BMOD, lsf_reservation, "run in this advance reservation; see qrstat" },
    { "-u", "ADDRESS", LABEL, lsf_mail_to, "where mail goes" },
    { "-v", "SIZE", REQUEST, NULL, "limit, and reserve, the job's virtual memory" },
    { "-W", "[HOURS:]MINUTES", REQUEST, NULL, "limit the run time" },
    { "-w", "CONDITION", FOR_BMOD, lsf_condition, "start only while this is true, such as done(7) && ended(a*)" },
    { "-x", NULL, REQUEST, NULL, "have the host to itself" },
    { "-XF", NULL, 0, lsf_x11, "with -I, show the job's X11 windows on $DISPLAY" },

    REFUSED("-a", "ESUB", "a site's rules go in a submit hook"),
    REFUSED("-alloc_flags", "FLAGS", LEAVE_OUT),
    REFUSED("-app", "PROFILE", "give its options one by one"),
    REFUSED("-ar", NULL, LEAVE_OUT),
    REFUSED("-clusters", "LIST", LEAVE_OUT),
    REFUSED("-D", "SIZE", "limit memory with -M"),
    REFUSED("-data", "FILE", "copy files in the script"),
    REFUSED("-eptl", "TIME", LEAVE_OUT),
    REFUSED("-ext", "OPTIONS", LEAVE_OUT),
    REFUSED("-extsched", "OPTIONS", LEAVE_OUT),
    REFUSED("-f", "FILES", "copy files in the script"),
    REFUSED("-freq", "FREQUENCY", LEAVE_OUT),
    REFUSED("-hl", NULL, "-M is a limit on each host as it is"),
    REFUSED("-hostfile", "FILE", "name the hosts with -m"),
    REFUSED("-IS", NULL, "use -I"),
    REFUSED("-ISp", NULL, "use -Ip"),
    REFUSED("-ISs", NULL, "use -Is"),
    REFUSED("-IX", NULL, "use -I -XF"),
    REFUSED("-is", "FILE", "use -i"),
    REFUSED("-k", "DIRECTORY", "use qsub -ckpt"),
    REFUSED("-Lp", "PROJECT", "use -P"),
    REFUSED("-mig", "MINUTES", "use qsub -ckpt"),
    REFUSED("-Ne", NULL, "use -N"),
    REFUSED("-network", "OPTIONS", LEAVE_OUT),
    REFUSED("-nnodes", "COUNT", "use -n with span[ptile=N]"),
    REFUSED("-outdir", "DIRECTORY", "give the directory in -o and -e"),
    REFUSED("-p", "COUNT", LEAVE_OUT),
    REFUSED("-pack", "FILE", "run bsub for each line"),
    REFUSED("-ptl", "TIME", LEAVE_OUT),
    REFUSED("-Q", "STATUSES", "with qsub, a job that exits with 99 runs again"),
    REFUSED("-rnc", "COMMAND", LEAVE_OUT),
    REFUSED("-s", "SIGNAL", LEAVE_OUT),
    REFUSED("-sla", "CLASS", "use -q or -G"),
    REFUSED("-sp", "PRIORITY", "lower a job's priority with qalter -p"),
    REFUSED("-T", "COUNT", LEAVE_OUT),
    REFUSED("-t", "TIME", "limit the run time with -W"),
    REFUSED("-ti", NULL, "bjobs -p shows the jobs whose condition can never be met"),
    REFUSED("-tty", NULL, "use -Is"),
    REFUSED("-ul", NULL, "set the limits in the script"),
    REFUSED("-wa", "SIGNAL", "with qsub, -l s_rt sends a warning"),
    REFUSED("-We", "TIME", "use -W"),
    REFUSED("-wt", "TIME", "with qsub, -l s_rt sends a warning"),
    REFUSED("-Zs", NULL, "give the script on standard input"),
};
/* clang-format on */

static const struct lsf_option *find(const char *name, size_t length)
{
    for (size_t i = 0; i < LENGTH_OF(table); i++)
        if (strncmp(table[i].name, name, length) == 0 && !table[i].name[length])
            return &table[i];
    return NULL;
}

/* bmod undoes -X with -Xn. */
static const struct lsf_option *find_undone(const char *word)
{
    size_t length = strlen(word);
    return word[length - 1] == 'n' ? find(word, length - 1) : NULL;
}

/* "-n4" and "-qlong" hold their arguments. "-ofoo" is more likely an option that is not known. */
static const struct lsf_option *find_attached(const char *word)
{
    const struct lsf_option *option = word[1] ? find(word, strlen("-X")) : NULL;
    if (!option || !option->argument)
        return NULL;
    bool is_wordlike = !word[2 + strspn(word + 2, "abcdefghijklmnopqrstuvwxyz_")];
    return !is_wordlike || strchr("qJPGR", word[1]) ? option : NULL;
}

static int refuse_word(const char *word, struct drover_error *err)
{
    if (words_check_dash(word, err) < 0)
        return -1;
    return INVALID(err, "invalid option \"%s\"; --help lists the valid ones", word);
}

static int take_choice(struct choices *choices, bool for_bmod, char ***words, const char *place,
                       struct drover_error *err)
{
    const char *word = *(*words)++;
    const struct lsf_option *option = find(word, strlen(word));
    const char *value = "";
    if (option && option->argument) {
        value = **words;
        if (!value || find(value, strlen(value)))
            return INVALID(err, "option \"%s\" must be followed by %s", word, option->argument);
        ++*words;
    } else if (!option && *word == '-' && for_bmod && (option = find_undone(word))) {
        value = NULL;
    } else if (!option && *word == '-' && (option = find_attached(word))) {
        value = word + strlen(option->name);
    }
    if (!option)
        return refuse_word(word, err);
    if (for_bmod && !(option->traits & FOR_BMOD))
        return INVALID(err, "option \"%s\" cannot be changed; submit the job anew", word);
    if (choices->count == MAX_CHOICES)
        return INVALID(err, "there are more than %d options", MAX_CHOICES);
    *ARRAY_PUSH(choices) = (struct choice){ option, xstrdup(value), xstrdup(place) };
    return 0;
}

static bool is_option(const char *word)
{
    return word && (*word == '-' || text_starts_with(word, "\xe2\x80"));
}

int choices_from_words(struct choices *choices, bool for_bmod, char ***words,
                       struct drover_error *err)
{
    while (is_option(**words)) {
        if (strcmp(**words, "--") == 0) {
            ++*words;
            break;
        }
        if (take_choice(choices, for_bmod, words, NULL, err) < 0)
            return -1;
    }
    return 0;
}

/*
 * Where the options start, if the line is a directive; or else NULL. LSF also takes "# BSUB -q",
 * while "# BSUB options follow" is a comment.
 */
static const char *directive_in(const char *line)
{
    line += strspn(line, BLANKS);
    if (*line++ != '#')
        return NULL;
    size_t gap = strspn(line, BLANKS);
    if (!text_starts_with(line + gap, DIRECTIVE))
        return NULL;
    line += gap + strlen(DIRECTIVE);
    const char *word = line + strspn(line, BLANKS);
    if (gap)
        return word[0] == '-' && isalpha((unsigned char)word[1]) ? line : NULL;
    return (*line && strchr(BLANKS "-", *line)) || saved_text_starts_invisibly(line) ? line : NULL;
}

static int read_directive(struct choices *choices, const char *line, const char *place,
                          struct drover_error *err)
{
    struct texts quoted = { 0 };
    struct texts words = { 0 };
    int status = words_split_as_shell(line, &quoted, err);
    ARRAY_EACH(word, &quoted)
        texts_adopt(&words, words_unquote(*word));
    for (char **next = texts_vector(&words); status == 0 && *next;)
        status = take_choice(choices, false, &next, place, err);
    texts_clear(&quoted);
    texts_clear(&words);
    return status < 0 ? FAIL_IN(err, "%s", place) : 0;
}

static void clear_choice(struct choice *choice)
{
    free(choice->value);
    free(choice->place);
}

/* Requirements add up, but those of the command line stand alone. */
static void put_before(struct choices *choices, struct choices *directives)
{
    bool drops_requirements = choices_find(choices, "-R");
    struct choices all = { 0 };
    ARRAY_EACH(choice, directives) {
        if (drops_requirements && text_equal(choice->option->name, "-R"))
            clear_choice(choice);
        else
            *ARRAY_PUSH(&all) = *choice;
    }
    ARRAY_EACH(choice, choices)
        *ARRAY_PUSH(&all) = *choice;
    ARRAY_CLEAR(directives);
    ARRAY_CLEAR(choices);
    *choices = all;
}

int choices_from_script(struct choices *choices, const char *script, const char *name,
                        struct drover_error *err)
{
    struct choices directives = { 0 };
    int status = 0;
    size_t number = 1;
    for (const char *line = script; status == 0 && line; line = words_next_line(line), number++) {
        const char *options = directive_in(line);
        char *place = options ? xformat("%s:%zu", name, number) : NULL;
        if (options)
            status = read_directive(&directives, options, place, err);
        free(place);
    }
    put_before(choices, &directives);
    return status;
}

const struct choice *choices_find(const struct choices *choices, const char *name)
{
    for (size_t i = choices->count; i-- > 0;)
        if (strcmp(choices->items[i].option->name, name) == 0)
            return &choices->items[i];
    return NULL;
}

int choices_check(const struct choices *choices, struct drover_error *err)
{
    ARRAY_EACH(choice, choices) {
        if (!(choice->option->traits & IS_REFUSED))
            continue;
        error_set(err, DROVER_ERROR_INVALID, "Drover cannot honour this option; %s",
                  choice->option->help);
        return choice_blame(choice, err);
    }
    return 0;
}

int choice_blame(const struct choice *choice, struct drover_error *err)
{
    error_add_context(err, "%s", choice->option->name);
    return choice->place ? FAIL_IN(err, "%s", choice->place) : -1;
}

void choices_clear(struct choices *choices)
{
    ARRAY_EACH(choice, choices)
        clear_choice(choice);
    ARRAY_CLEAR(choices);
}

void lsf_options_print_help(bool for_bmod)
{
    for (size_t i = 0; i < LENGTH_OF(table); i++) {
        const struct lsf_option *option = &table[i];
        if (!(option->traits & IS_REFUSED) && (!for_bmod || (option->traits & FOR_BMOD)))
            printf("  %-*s%s\n", HELP_COLUMN,
                   label_format("%s %s ", option->name, text_or(option->argument, "")).text,
                   option->help);
    }
}
