#include "libdrover/parameter_table.h"

#include <string.h>

#include "libdrover/binding_parameters.h"

#define AT(member) .offset = offsetof(struct submission, member)
#define SPEC(member) AT(spec.member)

const struct parameter parameter_table[] = {
    { "CMDNAME", AS_COMMAND, SPEC(command), .stays = true },
    { "a", AS_DATE, SPEC(not_before) },
    { "ac", AS_PAIRS, SPEC(context) },
    { "ar", AS_NUMBER, SPEC(reservation) },
    { "A", AS_TEXT, SPEC(account) },
    { "b", AS_FLAG, SPEC(binary), .is_fixed = true },
    { "c_interval", AS_NUMBER, SPEC(checkpoint_seconds) },
    { "c_occasion", AS_TEXT, SPEC(checkpoint_when) },
    { "ckpt", AS_TEXT, SPEC(request.checkpoint) },
    { "cwd", AS_TEXT, SPEC(directory) },
    { "depend", AS_TEXT, SPEC(depend), .is_added = true },
    { "dl", AS_DATE, SPEC(deadline) },
    { "e", AS_TEXT, SPEC(stderr_path) },
    { "h", AS_HOLD, AT(holds) },
    { "hold_jid", AS_NAMES, SPEC(hold_jobs) },
    { "hold_jid_ad", AS_NAMES, SPEC(hold_tasks) },
    { "i", AS_TEXT, SPEC(stdin_path) },
    { "j", AS_FLAG, SPEC(merge_stderr) },
    { "jc", AS_TEXT, SPEC(job_class), .is_fixed = true, .is_added = true },
    { "js", AS_NUMBER, SPEC(share) },
    { "l_hard", AS_PAIRS, SPEC(request.hard) },
    { "l_soft", AS_PAIRS, SPEC(request.soft) },
    { "m", AS_OCCASIONS, SPEC(mail_when) },
    { "M", AS_NAMES, SPEC(mail_to) },
    { "mbind", AS_TEXT, SPEC(request.mbind), .is_added = true },
    { "notify", AS_FLAG, SPEC(notify) },
    { "now", AS_FLAG, SPEC(immediate), .is_fixed = true, .is_added = true },
    { "N", AS_NAME, SPEC(name) },
    { "o", AS_TEXT, SPEC(stdout_path) },
    { "p", AS_NUMBER, SPEC(priority) },
    { "P", AS_TEXT, SPEC(project) },
    { "pe_name", AS_TEXT, SPEC(request.pe) },
    { "pe_min", AS_NUMBER, SPEC(request.min_slots), .stays = true },
    { "pe_max", AS_NUMBER, SPEC(request.max_slots), .stays = true },
    { "post", AS_TEXT, SPEC(post_command), .is_added = true },
    { "pre", AS_TEXT, SPEC(pre_command), .is_added = true },
    { "masterq", AS_NAMES, SPEC(request.master_queues) },
    { "par", AS_TEXT, SPEC(request.spread) },
    { "q_hard", AS_NAMES, SPEC(request.hard_queues) },
    { "q_soft", AS_NAMES, SPEC(request.soft_queues) },
    { "r", AS_ANSWER, SPEC(rerun) },
    { "R", AS_FLAG, SPEC(request.reserve) },
    { "stagein", AS_NAMES, SPEC(stage_in), .is_added = true },
    { "stageout", AS_NAMES, SPEC(stage_out), .is_added = true },
    { "select", AS_FORMULAS, SPEC(request.select), .is_added = true },
    { "shell", AS_OPPOSITE, SPEC(no_shell) },
    { "S", AS_TEXT, SPEC(shell) },
    { "t_min", AS_NUMBER, SPEC(tasks.first), .stays = true },
    { "t_max", AS_NUMBER, SPEC(tasks.last), .stays = true },
    { "t_step", AS_NUMBER, SPEC(tasks.step), .stays = true },
    { "tc", AS_NUMBER, SPEC(max_running) },
    { "w", AS_VERIFICATION, AT(verification), .stays = true },
};

const size_t parameter_count = LENGTH_OF(parameter_table);

const char *const verification_letters[VERIFICATION_LETTER_COUNT] = { [VERIFY_NONE] = "n",
                                                                      [VERIFY_WARN] = "w",
                                                                      [VERIFY_REFUSE] = "e",
                                                                      [VERIFY_ONLY_IDLE] = "v",
                                                                      [VERIFY_ONLY_NOW] = "p" };

const struct parameter *parameter_find(const char *name)
{
    for (size_t i = 0; i < parameter_count; i++)
        if (strcmp(parameter_table[i].name, name) == 0)
            return &parameter_table[i];
    return NULL;
}

bool parameter_exists(const char *name)
{
    return parameter_find(name) != NULL;
}

bool parameter_is_added(const char *name)
{
    const struct parameter *parameter = parameter_find(name);
    return parameter ? parameter->is_added : binding_parameter_exists(name);
}
