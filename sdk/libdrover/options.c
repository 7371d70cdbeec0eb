#include "libdrover/options.h"

#include <string.h>

#include "libdrover/option_edits.h"
#include "libdrover/option_values.h"
#include "libdrover/pbs_attributes.h"
#include "model/binding.h"

enum {
    BATCH = FOR_QSUB | FOR_LIBRARY,
    SESSION = FOR_QSUB | FOR_QRSH | FOR_QLOGIN, /* qsub only with -I */
    NEW = BATCH | SESSION,
    ALTERABLE_BATCH = BATCH | FOR_QALTER,
    ALL = NEW | FOR_QALTER,
    HELP_COLUMN = 28,
};

#define AT(member) .offset = offsetof(struct job_options, member)
#define SPEC(member) AT(submission.spec.member)
#define REFUSED(option_name, reason)                               \
    {                                                              \
        .name = (option_name), .front_ends = ALL, .help = (reason) \
    }

/* clang-format off */
static const struct option table[] = {
    { "-@", "FILE", ALL, option_nothing, .help = "read options from a file" },
    { "-a", "DATE", ALTERABLE_BATCH, option_date, SPEC(not_before), "start no earlier than [[CC]YY]MMDDhhmm[.SS]" },
    { "-A", "ACCOUNT", ALL, option_text, SPEC(account), "the account to record" },
    { "-ac", "NAME[=VALUE],...", ALL, option_add_context, .help = "add context variables", .keeps_quotes = true },
    { "-adds", "LIST KEY VALUE", ALL, option_edit_list, .help = "add an entry to l_hard, l_soft, q_hard, q_soft, v, ac, M or hold_jid" },
    { "-ar", "ID", ALL, option_count, SPEC(reservation), "run in this advance reservation; see qrstat" },
    { "-b", "y|n", NEW & ~FOR_QLOGIN, option_binary, SPEC(binary), "run a program rather than a script" },
    { "-binding", "[set|env|pe] HOW", ALL, option_binding, .help = "get cores: linear:N[:S,C], linear_per_task:N, striding:N:STEP[:S,C] or explicit:S,C...", .is_first_argument = binding_is_type },
    { "-c", "OCCASIONS|TIME", ALTERABLE_BATCH, option_checkpoint_when, .help = "when to take checkpoints: some of s, m and x, or n; or this often" },
    { "-C", "PREFIX", BATCH, option_text, AT(prefix), "what starts a directive, instead of #$" },
    { "-ckpt", "NAME", ALTERABLE_BATCH, option_text_or_none, SPEC(request.checkpoint), "the checkpointing environment; see qconf -sckptl" },
    { "-clear", NULL, NEW, option_clear, .help = "forget all options so far" },
    { "-clearp", "PARAMETER", ALL, option_clear_parameter, .help = "forget one parameter, such as l_hard, pe or P" },
    { "-clears", "LIST KEY", ALL, option_edit_list, .help = "remove an entry from a list, as in -adds" },
    { "-cwd", NULL, ALL, option_directory, .help = "run in the current directory, not at home" },
    { "-dc", "NAME,...", ALL, option_delete_context, .help = "delete context variables" },
    { "-depend", "EXPRESSION", ALTERABLE_BATCH, option_text_or_none, SPEC(depend), "start only while this is true, such as done(7) || exit(a, >1)" },
    { "-display", "DISPLAY", SESSION, option_text, AT(display), "as -X, to this display in place of $DISPLAY" },
    { "-dl", "DATE", ALL, option_date, SPEC(deadline), "grow more urgent until then; for operators and deadlineusers" },
    { "-e", "PATH", ALTERABLE_BATCH, option_text, SPEC(stderr_path), "file or directory for standard error" },
    { "-failed", "JOB", FOR_QSUB, option_text, AT(failed_job), "run only the tasks that failed in this earlier job" },
    { "-h", NULL, NEW, option_hold, .help = "hold the job until qrls" },
    { "-hard", NULL, ALL, option_hard, .help = "the -l and -q that follow must be met (the default)" },
    { "-help", NULL, ALL & ~FOR_LIBRARY, option_flag, AT(help), "show this text" },
    { "-hold_jid", "JOB,...", ALL, option_list, SPEC(hold_jobs), "wait until these jobs have ended" },
    { "-hold_jid_ad", "JOB,...", ALTERABLE_BATCH, option_list, SPEC(hold_tasks), "each task waits for its twin in these arrays" },
    { "-i", "FILE", ALTERABLE_BATCH, option_text, SPEC(stdin_path), "file for standard input" },
    { "-I", NULL, FOR_QSUB, option_nothing, .help = "make the job interactive: wait for it, and connect it to this terminal" },
    { "-inherit", NULL, FOR_QRSH, option_flag, AT(inherit), "run HOST COMMAND inside the calling parallel job" },
    { "-j", "y|n", ALTERABLE_BATCH, option_yes_no, SPEC(merge_stderr), "send standard error to the output file" },
    { "-jc", "CLASS", NEW, option_text_or_none, SPEC(job_class), "take options from a job class; see qconf -sjcl" },
    { "-js", "SHARE", ALL, option_count, SPEC(share), "the job's share of the functional tickets" },
    { "-jsv", "SCRIPT", NEW, option_verifier, .help = "let a script verify and correct the job first" },
    { "-l", "NAME=VALUE,...", ALL, option_resources, .help = "request resources; see qconf -sc" },
    { "-log", "FILE", SESSION, option_text, AT(log_path), "append all that an interactive job shows to this file" },
    { "-m", "b|e|a|s|f|n", ALL, option_mail_when, .help = "send mail at begin, end, abort or suspension; one summary when all tasks have finished; or never" },
    { "-M", "USER[@HOST],...", ALL, option_mail_to, SPEC(mail_to), "where mail goes" },
    { "-masterq", "QUEUE[@HOST],...", ALL, option_list, SPEC(request.master_queues), "the queues in which a parallel job's script may run" },
    { "-mbind", "HOW", ALL, option_mbind, .help = "place memory on NUMA nodes: cores, cores:strict, round_robin or nlocal" },
    { "-mods", "LIST KEY VALUE", ALL, option_edit_list, .help = "change an entry of a list, as in -adds" },
    { "-N", "NAME", ALL, option_name, .help = "the job's name" },
    { "-noshell", NULL, FOR_QRSH, option_flag, SPEC(no_shell), "run the command without a shell" },
    { "-nostdin", NULL, FOR_QSUB | FOR_QRSH, option_flag, AT(no_stdin), "give an interactive job no input" },
    { "-notify", NULL, ALL, option_flag, SPEC(notify), "send SIGUSR1 before suspending, SIGUSR2 before killing" },
    { "-now", "y|n", NEW, option_answer, AT(now), "start at once or not at all" },
    { "-o", "PATH", ALTERABLE_BATCH, option_text, SPEC(stdout_path), "file or directory for standard output" },
    { "-ot", "TICKETS", FOR_QALTER, option_count, SPEC(override_tickets), "override tickets; for operators and managers" },
    { "-p", "PRIORITY", ALL, option_priority, SPEC(priority), "-1023 to 1024; above 0 only for managers" },
    { "-P", "PROJECT", ALL, option_text, SPEC(project), "the job's project" },
    { "-par", "RULE", ALL, option_spread, .help = "spread the slots by pe_slots, fill_up, round_robin, or so many on each host" },
    { "-pe", "NAME SLOTS", ALL, option_pe, .help = "N, MIN-MAX or one of N,N,... slots in a parallel environment" },
    { "-post", "COMMAND", ALL, option_text_or_none, SPEC(post_command), "run this after the job" },
    { "-pre", "COMMAND", ALL, option_text_or_none, SPEC(pre_command), "run this first; if it fails, the job waits again" },
    { "-pty", "y|n", SESSION, option_answer, AT(pty), "give an interactive job a terminal" },
    { "-q", "QUEUE[@HOST],...", ALL, option_queues, .help = "the queues that may be used" },
    { "-r", "y|n", ALTERABLE_BATCH, option_rerun, .help = "the job may be run again if it is interrupted" },
    { "-R", "y|n", ALL, option_yes_no, SPEC(request.reserve), "keep freed slots for this job until it fits" },
    { "-S", "SHELL", ALL, option_text, SPEC(shell), "the shell for a command, or a script without #!" },
    { "-sc", "NAME[=VALUE],...", ALL, option_set_context, .help = "replace the context variables", .keeps_quotes = true },
    { "-select", "EXPRESSION", ALL, option_select, .help = "run only where this is true, such as mem_free > 8G && !bigmem" },
    { "-shell", "y|n", ALL, option_shell, .help = "with -b y, whether a shell runs the command" },
    { "-soft", NULL, ALL, option_flag, AT(soft), "the -l and -q that follow are preferences" },
    { "-stagein", "PATH,...", ALTERABLE_BATCH, option_paths, SPEC(stage_in), "copy these from this host into $TMPDIR, and work there" },
    { "-stageout", "PATH,...", ALTERABLE_BATCH, option_paths, SPEC(stage_out), "afterwards, copy files of these names back from $TMPDIR" },
    { "-sync", "y|n", FOR_QSUB, option_yes_no, AT(sync), "wait for the job, and exit with its status" },
    { "-t", "FIRST[-LAST[:STEP]]", BATCH, option_tasks, .help = "make an array of tasks" },
    { "-tc", "COUNT", ALTERABLE_BATCH, option_count, SPEC(max_running), "run at most this many tasks at once" },
    { "-terse", NULL, BATCH, option_flag, AT(terse), "print only the job's id" },
    { "-v", "NAME[=VALUE],...", ALL, option_variables, .help = "pass environment variables", .keeps_quotes = true },
    { "-V", NULL, ALL, option_flag, AT(export_all), "pass the whole environment" },
    { "-verbose", NULL, SESSION, option_flag, AT(verbose), "report an interactive job's progress on standard error" },
    { "-verify", NULL, FOR_QSUB | FOR_QALTER, option_flag, AT(print_only), "only show the job as it would be" },
    { "-w", "e|w|n|v|p", ALL, option_verification, .help = "if no queue suits: error, warn, nothing; or only verify, or poke" },
    { "-W", "depend=KIND:JOB...", FOR_QSUB, option_pbs_attributes, .help = "PBS's way to write -depend, such as depend=afterok:7:8" },
    { "-wd", "DIRECTORY", ALL, option_directory, .help = "the directory to run in" },
    { "-X", NULL, SESSION, option_flag, AT(forwards_x11), "show an interactive job's X11 windows on $DISPLAY" },

    REFUSED("-tcon", "arrays that start all at once"),
    REFUSED("-umask", "per-job umask"),
};
/* clang-format on */

const struct option *options_find(const char *name)
{
    if (strcmp(name, "--help") == 0)
        name++;
    for (size_t i = 0; i < LENGTH_OF(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

size_t option_argument_count(const struct option *option, const char *next)
{
    if (!option->arguments)
        return 0;
    size_t count = 1;
    for (const char *c = option->arguments; *c; c++)
        count += *c == ' ';
    bool lacks_first = option->is_first_argument && !(next && option->is_first_argument(next));
    return count - lacks_first;
}

void options_print_help(enum front_end front_end, FILE *out)
{
    for (size_t i = 0; i < LENGTH_OF(table); i++) {
        const struct option *option = &table[i];
        if (option->apply && (option->front_ends & front_end))
            fprintf(out, "  %-*s%s\n", HELP_COLUMN,
                    label_format("%s %s", option->name, text_or(option->arguments, "")).text,
                    option->help);
    }
}

void job_options_clear(struct job_options *options)
{
    record_clear(&submission_schema, &options->submission);
    texts_clear(&options->variables);
    texts_clear(&options->dropped_variables);
    texts_clear(&options->verifiers);
    settings_clear(&options->places);
    free(options->prefix);
    free(options->failed_job);
    free(options->display);
    free(options->log_path);
    ARRAY_CLEAR(&options->replaced);
    *options = (struct job_options){ .front_end = options->front_end, .catalog = options->catalog };
}
