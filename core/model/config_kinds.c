/* Attributes stand in the order that qconf shows them. */
#include "model/config_kinds.h"

#include <stdlib.h>

#include "model/calendar.h"
#include "model/checkpoint.h"
#include "model/config_value.h"
#include "model/containment.h"
#include "model/hook_name.h"
#include "model/job.h"
#include "model/jsv_url.h"
#include "model/license.h"
#include "model/lsf_params.h"
#include "model/method.h"
#include "model/nice.h"
#include "model/resource.h"
#include "model/sensor_settings.h"
#include "model/shares.h"
#include "model/subordinate_list.h"

#define IS(attribute_name, attribute_type, value) \
    .name = (attribute_name), .type = ATTRIBUTE_##attribute_type, .fallback = (value)
#define EMPTY(attribute_name, attribute_type) IS(attribute_name, attribute_type, CONFIG_NONE)
#define REFERS(attribute_name, kind) EMPTY(attribute_name, REFERENCES), .target = &(kind)
#define UNLIMITED(attribute_name, attribute_type) IS(attribute_name, attribute_type, "INFINITY")
#define ONE_OF(...)                \
    .words = (const char *const[]) \
    {                              \
        __VA_ARGS__, NULL          \
    }
#define COMMAND(attribute_name) EMPTY(attribute_name, TEXT), .check = method_check_command
#define CHECKPOINTING(attribute_name) \
    EMPTY(attribute_name, TEXT), .check = method_check_checkpointing
#define ADDED .is_added = true
#define COMMAS .has_commas = true

#define MOST_ROTATED_FILES 1000
#define LONGEST_SILENCE_SECONDS (366 * 24 * 60 * 60)
#define LONGEST_BAD_HOST_SECONDS 120
#define MOST_BAD_HOST_FAILURES 50

static int check_not_negative(const char *value, struct drover_error *err)
{
    return strtod(value, NULL) < 0 ? INVALID(err, "it may not be less than 0") : 0;
}

static int check_rotated_files(const char *value, struct drover_error *err)
{
    int64_t count;
    return parse_integer(value, 1, MOST_ROTATED_FILES, &count, err);
}

static int check_depth(const char *value, struct drover_error *err)
{
    double depth = strtod(value, NULL);
    if (depth < 1 || depth > CONFIG_MAX_RESERVATION_DEPTH)
        return INVALID(err, "it must be from 1 to %d", CONFIG_MAX_RESERVATION_DEPTH);
    return 0;
}

static int check_silence(const char *value, struct drover_error *err)
{
    double seconds;
    if (parse_duration(value, &seconds, err) < 0)
        return -1;
    if (seconds < 1 || seconds > LONGEST_SILENCE_SECONDS)
        return INVALID(err, "it must be from a second to a year");
    return 0;
}

static int check_absolute(const char *value, struct drover_error *err)
{
    return *value == '/' ? 0 : INVALID(err, "\"%s\" is not an absolute path", value);
}

static int check_silence_or_never(const char *value, struct drover_error *err)
{
    double seconds;
    if (parse_duration(value, &seconds, err) == 0 && seconds == 0)
        return 0;
    return check_silence(value, err);
}

static int check_bad_host_failures(const char *value, struct drover_error *err)
{
    double failures = strtod(value, NULL);
    if (failures == 1 || failures > MOST_BAD_HOST_FAILURES)
        return INVALID(err, "it must be 0, or from 2 to %d", MOST_BAD_HOST_FAILURES);
    return 0;
}

static int check_bad_host_time(const char *value, struct drover_error *err)
{
    double seconds;
    if (parse_duration(value, &seconds, err) < 0)
        return -1;
    if (seconds < 1 || seconds > LONGEST_BAD_HOST_SECONDS)
        return INVALID(err, "it must be from 1 to %d seconds", LONGEST_BAD_HOST_SECONDS);
    return 0;
}

static int check_addresses(const char *value, struct drover_error *err)
{
    struct texts addresses = { 0 };
    value_items(value, &addresses);
    int status = 0;
    for (size_t i = 0; status == 0 && i < addresses.count; i++)
        status = job_check_recipient(addresses.items[i], err);
    texts_clear(&addresses);
    return status;
}

/* clang-format off */
#define USER_ACCESS(what) \
    { REFERS("user_lists", user_set_kind), .help = "If any are named, only these user sets may " what }, \
    { REFERS("xuser_lists", user_set_kind), .help = "These user sets may not" }
#define PROJECT_ACCESS(what) \
    { REFERS("projects", project_kind), .help = "If any are named, only jobs of these projects may " what }, \
    { REFERS("xprojects", project_kind), .help = "Jobs of these projects may not" }
#define LIMITS(name, attribute_type, what) \
    { UNLIMITED("s_" name, attribute_type), .help = "Soft limit on " what }, \
    { UNLIMITED("h_" name, attribute_type), .help = "Hard limit on " what }

/* What a host's local configuration may override. */
#define HOST_SETTINGS \
    { EMPTY("execd_spool_dir", TEXT) }, \
    { EMPTY("xterm", TEXT) }, \
    { EMPTY("load_sensor", NAMES), COMMAS, .check = check_absolute_paths, .help = "Grid Engine load sensor scripts" }, \
    { COMMAND("prolog"), .help = "Runs before each job whose queue has no prolog" }, \
    { COMMAND("epilog"), .help = "Runs after each job whose queue has no epilog" }, \
    { EMPTY("login_shells", NAMES), COMMAS, .help = "Shells, by base name, that run scripts as login shells" }, \
    { IS("load_report_time", TIME, "00:00:05"), .help = "How often the sensors are read; from 0.1 s to an hour" }, \
    { IS("reschedule_unknown", TIME, "00:10:00"), .check = check_silence_or_never, .help = "A host that is silent for this long is [dead](hosts.md#when-a-host-falls-silent); with 0, never" }, \
    { EMPTY("shepherd_cmd", TEXT) }, \
    { EMPTY("execd_params", TEXT), .check = check_execd_params, .help = "`KEEP_ACTIVE=TRUE` keeps the files of failed jobs; other parameters have no effect" }, \
    { EMPTY("gid_range", TEXT) }, \
    { EMPTY("qlogin_command", TEXT) }, \
    { EMPTY("qlogin_daemon", TEXT) }, \
    { EMPTY("rlogin_command", TEXT) }, \
    { EMPTY("rlogin_daemon", TEXT) }, \
    { EMPTY("rsh_command", TEXT) }, \
    { EMPTY("rsh_daemon", TEXT) }, \
    { EMPTY("libjvm_path", TEXT) }, \
    { EMPTY("additional_jvm_args", TEXT) }, \
    { IS("sensors", NAMES, "load arch osvendor cpuspeed topology gpu script"), ADDED, .help = "Sensor plugins" }, \
    { EMPTY("sensor_params", PAIRS), COMMAS, .check = check_sensor_params, ADDED, .help = "`sensor_timeout=TIME`, and parameters for a site's own sensors" }, \
    { IS("executor", NAMES, "cgroup fork"), ADDED, .check = check_executors, .help = "Executor plugins, of which the first usable one counts; from the execd's next start" }, \
    { EMPTY("cgroups_params", PAIRS), ADDED, .check = check_cgroups_params, .help = "How jobs are [contained](containment.md#settings)" }, \
    { IS("memory_limits", REFERENCES, "m_mem_free"), .target = &complex_kind, ADDED, .help = "The names under which a request limits a job's resident memory" }

static const struct attribute global_attributes[] = {
    { IS("mailer", TEXT, "/usr/bin/mail"), .help = "Run as `MAILER -s SUBJECT ADDRESS...`, with the text on standard input" },
    HOST_SETTINGS,
    { IS("shell_start_mode", TEXT, "unix_behavior") },
    { IS("min_uid", COUNT, "0"), .help = "Users with a lower id may not submit" },
    { IS("min_gid", COUNT, "0"), .help = "Nor may those whose group has a lower id" },
    USER_ACCESS("submit"),
    PROJECT_ACCESS("be submitted"),
    { IS("enforce_project", BOOLEAN, "FALSE"), .help = "Every job must have a project" },
    { IS("enforce_user", WORD, "auto"), ONE_OF("true", "false", "auto"), .help = "With `true`, only those who have a user object may submit" },
    { IS("max_unheard", TIME, "00:00:30"), .check = check_silence, .help = "A host that is silent for this long is unknown, and gets no jobs" },
    { EMPTY("loglevel", TEXT) },
    { EMPTY("administrator_mail", TEXT) },
    { EMPTY("set_token_cmd", TEXT) },
    { EMPTY("pag_cmd", TEXT) },
    { EMPTY("token_extend_time", TEXT) },
    { EMPTY("qmaster_params", TEXT) },
    { IS("reporting_params", TEXT, "accounting=true reporting=false flush_time=00:00:00 joblog=false sharelog=00:00:00"), .help = "`reporting=true` writes the [reporting file](events.md#the-reporting-file), and `joblog=true` adds each change of a job to it" },
    { IS("finished_jobs", COUNT, "0") },
    { IS("max_aj_instances", COUNT, "0"), .help = "If above 0, the most tasks of one array that run at once" },
    { IS("max_aj_tasks", COUNT, "0"), .help = "If above 0, the most tasks that a new array may have" },
    { IS("max_u_jobs", COUNT, "0"), .help = "If above 0, the most unfinished jobs that a user may have; past it, `qsub` exits with 25" },
    { IS("max_jobs", COUNT, "0"), .help = "The same for all users together" },
    { IS("max_advance_reservations", COUNT, "0"), .help = "How many advance reservations there may be at once; 0 for up to 1,000" },
    { IS("auto_user_oticket", COUNT, "0"), .help = "The override tickets of those who have no user object" },
    { IS("auto_user_fshare", COUNT, "0"), .help = "Their functional share" },
    { REFERS("auto_user_default_project", project_kind), .is_single = true, .help = "The default project of those who have no user object" },
    { EMPTY("auto_user_delete_time", TEXT) },
    { IS("delegated_file_staging", BOOLEAN, "FALSE") },
    { IS("reprioritize", BOOLEAN, "FALSE"), .help = "Running jobs' tickets set their nice values, every `reprioritize_interval`" },
    { EMPTY("jsv_url", TEXT), .check = check_jsv_url, .help = "A script that verifies every submission: `[script:][USER@]/PATH`" },
    { IS("jsv_allowed_mod", NAMES, "ac,h,i,e,o,j,M,N,p,w"), COMMAS, .help = "While there is one, the options that `qalter` may change; or `all`" },
    { IS("jsv_timeout", TIME, "00:00:10"), .check = check_jsv_timeout, ADDED, .help = "How long it may take over one job; 50 s at most" },
    { EMPTY("submit_hook", TEXT), .check = hook_check, ADDED, .help = "A file whose `submit` judges every submission and alteration: `lua:/PATH`" },
    { EMPTY("host_hook", TEXT), .check = hook_check, ADDED, .help = "A file with `host_up` or `host_down`: `lua:/PATH`" },
    { IS("hook_timeout", TIME, "00:00:05"), .check = method_check_time, ADDED, .help = "How long one call of those may take" },
    { IS("memory_resources", REFERENCES, "h_vmem h_data h_rss mem_free m_mem_free virtual_free mem"), .target = &complex_kind, ADDED, .help = "The names under which jobs reserve memory" },
    { IS("pre_attempts", COUNT, "5"), ADDED, .help = "How often a task's `-pre` command may fail before the task is in error" },
    { IS("dependency_window", TIME, "01:00:00"), ADDED, .help = "How long a finished job still answers to its name in `-depend`" },
    { IS("broker", NAMES, "license"), .is_single = true, ADDED, .help = "The plugin that grants licences; from the master's next start" },
    { IS("observers", NAMES, "mail reporting badhost alerts"), ADDED, .help = "Observer plugins" },
    { IS("bad_host_failures", COUNT, "5"), .check = check_bad_host_failures, ADDED, .help = "How many jobs must fail at once, in a row, for a [bad host](monitoring.md#bad-hosts) to be drained; 0 for never" },
    { IS("bad_host_time", TIME, "00:00:05"), .check = check_bad_host_time, ADDED, .help = "A job that fails within this time has failed at once" },
    { IS("mail_rate", COUNT, "100"), ADDED, .help = "Letters a minute about one user's jobs, past which they are [gathered into one](events.md#mail); 0 for no limit" },
    { IS("history_days", REAL, "0"), ADDED, .check = check_not_negative, .help = "Days for which the [history is kept](history.md#retention); 0 for ever" },
    { IS("event_days", REAL, "0"), ADDED, .check = check_not_negative, .help = "Days for which events are kept, if fewer; 0 for as long as the history" },
    { IS("rotate_mib", COUNT, "0"), ADDED, .help = "The size in MiB at which the `accounting` and `reporting` files are [rotated](history.md#rotation); 0 for never" },
    { IS("rotate_keep", COUNT, "10"), ADDED, .check = check_rotated_files, .help = "How many rotated files of each are kept" },
    { EMPTY("lsf_params", PAIRS), ADDED, .check = check_lsf_params, .help = "Units and defaults of [LSF's commands](from-lsf.md#settings)" },
    { EMPTY("lsf_old_cluster", TEXT), ADDED, .check = check_absolute_path, .help = "A command that runs its arguments, such as `bjobs -w`, on [an LSF cluster that is being left](from-lsf.md#two-clusters-at-once)" },
    { EMPTY("lsf_forward_queues", NAMES), ADDED, .help = "The queues, or patterns, whose jobs `bsub` sends to that cluster" },
};

static const struct attribute host_config_attributes[] = {
    { EMPTY("mailer", TEXT) },
    HOST_SETTINGS,
};

static const struct attribute scheduler_attributes[] = {
    { IS("algorithm", TEXT, "default") },
    { IS("schedule_interval", TIME, "0:0:0"), .help = "How often deadlines are weighed anew while free slots are kept for a job; 0 means 2 s" },
    { IS("maxujobs", COUNT, "0"), .help = "If above 0, the most jobs and array tasks of one user that run at once" },
    { IS("queue_sort_method", WORD, "load"), ONE_OF("load", "seqno", "pack", "fastest"), .help = "Where a job goes, among the places that it fits" },
    { IS("job_load_adjustments", VALUES, "np_load_avg=0.50"), COMMAS, .help = "What each slot of a job that has just started adds to load values" },
    { IS("load_adjustment_decay_time", TIME, "0:7:30"), .help = "How long that takes to fade" },
    { IS("load_formula", FORMULA, "np_load_avg"), .help = "A host's load; the lowest is preferred" },
    { IS("schedd_job_info", TEXT, "true") },
    { IS("flush_submit_sec", COUNT, "0") },
    { IS("flush_finish_sec", COUNT, "0") },
    { EMPTY("params", PAIRS), COMMAS, .help = "Parameters for a site's own policies" },
    { IS("reprioritize_interval", TIME, "0:0:0"), .help = "How often `reprioritize` acts; 0 means 10 s, and the least is 1 s" },
    { IS("halftime", REAL, "168"), .check = check_not_negative, .help = "The hours in which past usage halves; with 0 it never fades" },
    { IS("usage_weight_list", PAIRS, "cpu=1.000000,mem=0.000000,io=0.000000"), COMMAS, .check = check_usage_weights, .help = "What counts as usage: weights for `wallclock` (slot seconds), `cpu` (seconds), `mem` (GB seconds) and `io` (GB)" },
    { IS("compensation_factor", REAL, "5.000000"), .check = check_compensation_factor, .help = "For `sharetree`: a node that is behind is due at most this many times its target; 0 for no limit" },
    { IS("weight_user", REAL, "0.250000"), .help = "The part of the functional tickets that goes to users" },
    { IS("weight_project", REAL, "0.250000"), .help = "The part that goes to projects" },
    { IS("weight_department", REAL, "0.250000"), .help = "The part that goes to departments" },
    { IS("weight_job", REAL, "0.250000"), .help = "The part that goes to jobs, by `qsub -js`" },
    { IS("weight_tickets_functional", COUNT, "0"), .help = "For `tickets`: how many functional tickets there are" },
    { IS("weight_tickets_share", COUNT, "10000"), .help = "For `sharetree`: its pool of tickets; with 0 the tree has no effect" },
    { IS("share_override_tickets", BOOLEAN, "TRUE"), .help = "Whether the tasks of a user, project or department divide its `oticket`, or each get all" },
    { IS("share_functional_shares", BOOLEAN, "TRUE"), .help = "The same for its `fshare`" },
    { IS("max_functional_jobs_to_schedule", COUNT, "200") },
    { IS("report_pjob_tickets", BOOLEAN, "TRUE") },
    { IS("max_pending_tasks_per_job", COUNT, "50") },
    { EMPTY("halflife_decay_list", TEXT) },
    { IS("policy_hierarchy", TEXT, "OFS") },
    { IS("weight_ticket", REAL, "0.010000"), .help = "The weight of tickets in a job's priority" },
    { IS("weight_waiting_time", REAL, "0.000000"), .help = "For `urgency`: what a job gains for each second since its submission" },
    { IS("weight_deadline", REAL, "3600000.000000"), .help = "For `urgency`: what a job with `-dl` gains, divided by the seconds that are left" },
    { IS("weight_urgency", REAL, "0.000000"), .help = "The weight of urgency in it" },
    { IS("weight_priority", REAL, "1.000000"), .help = "The weight of `qsub -p` in it" },
    { IS("max_reservation", COUNT, "0"), .help = "For `backfill`: if above 0, the most reservations for `-R y` beyond its depth" },
    { UNLIMITED("default_duration", TIME), .help = "How long a job that names no run time is expected to take; it is no limit" },
    { IS("reservation_depth", COUNT, "1"), .check = check_depth, ADDED, .help = "For `backfill`: how many waiting jobs get a reservation; from 1 (EASY) to 1000 (conservative)" },
    { IS("weight_fairshare", REAL, "1.000000"), ADDED, .help = "For `fairshare`: the weight of a user's rank in a job's priority" },
    { IS("fairshare_scopes", NAMES, CONFIG_GLOBAL), ADDED, .help = "For `fairshare`: the queues and `@GROUP`s that rank users by their own usage, and last `global` for the cluster" },
    { IS("fairshare_slot_charge", TIME, "00:05:00"), ADDED, .help = "For `fairshare`: the usage that each slot adds while it is held" },
    { IS("strict_order", BOOLEAN, "FALSE"), ADDED, .help = "For `fifo`: no job passes one that waits for room" },
    { IS("predictive_max_wait", TIME, "36:00:00"), ADDED, .help = "For `predictive`: a job that has waited this long goes before short ones" },
    { IS("weight_predictive", REAL, "0.000400"), ADDED, .help = "For `predictive`: its weight in a job's priority; by default less than one step of `qsub -p`" },
    { IS("weight_queue", REAL, "1.000000"), ADDED, .help = "The weight of the queues' `dispatch_priority` in a job's priority" },
    { IS("reprioritize_range", TEXT, "0:19"), .check = check_nice_range, ADDED, .help = "The lowest and highest nice value that `reprioritize` gives" },
    { IS("policies", NAMES, "priority sharetree tickets urgency backfill placement"), ADDED, .help = "Policy plugins" },
    { EMPTY("policy_script", TEXT), .check = hook_check, ADDED, .help = "A file with a `priority` or `place` formula: `lua:/PATH`" },
};

const struct policy_preset policy_presets[] = {
    { "fifo", "fifo", "strict_order", "TRUE" },
    { "easy", "backfill", "reservation_depth", "1" },
    { "conservative", "backfill", "reservation_depth", "1000" },
    { "predictive", "predictive backfill", "reservation_depth", "1" },
    { 0 },
};

static const struct attribute roles_attributes[] = {
    { EMPTY("managers", NAMES), .help = "Users who may do everything, as root and the cluster's owner always may" },
    { EMPTY("operators", NAMES), .help = "Users who may control every job and queue, but not change the configuration" },
    { EMPTY("admin_hosts", NAMES), .help = "Besides the master's, the hosts on which root, managers and operators count as such" },
    { EMPTY("submit_hosts", NAMES), .help = "Besides those, the hosts from which all ordinary users may use the cluster" },
};

static const struct attribute complex_attributes[] = {
    { EMPTY("shortcut", NAMES), .is_single = true, .help = "A second name" },
    { IS("type", WORD, "INT"), .words = resource_type_words, .help = "`CSTRING` and `HOST` ignore letter case. An `RSMAP` has [ids](binding.md#resource-maps)" },
    { IS("relop", WORD, "<="), .words = relation_words, .help = "How a request must compare with the offer; by default `==` for text and `BOOL`" },
    { IS("requestable", WORD, "YES"), .words = requestable_words, .help = "With `FORCED`, whatever offers it takes only jobs that ask for it" },
    { IS("consumable", WORD, "NO"), .words = consumption_words, .help = "Whether jobs use it up: for each slot (`YES`), once, or once on each host" },
    { IS("default", TEXT, "0"), .help = "What a job that does not ask for a consumable, or for memory, is charged" },
    { IS("urgency", REAL, "0"), .help = "The urgency of a job that asks for it: for each unit and slot, or once for a string" },
};

static const struct attribute host_attributes[] = {
    { EMPTY("load_scaling", FACTORS), COMMAS, .help = "Factors for its load values" },
    { EMPTY("complex_values", VALUES), COMMAS, .help = "What it offers. `slots` limits all its queues together" },
    USER_ACCESS("run there"),
    PROJECT_ACCESS("run there"),
    { EMPTY("usage_scaling", PAIRS), COMMAS },
    { EMPTY("report_variables", NAMES), COMMAS },
    { EMPTY("remote_executor", NAMES), ADDED, .is_single = true, .help = "The executor, `ssh` or `rsh`, that reaches it if it is a [node with no daemon](nodes.md)" },
    { EMPTY("remote_command", TEXT), ADDED, .check = method_check_for_host, .help = "What that executor runs in place of its own program, with any options" },
    { EMPTY("remote_front", NAMES), ADDED, .is_single = true, .help = "The host whose execd runs that; by default the master's" },
    { EMPTY("remote_prefix", TEXT), ADDED, .check = check_absolute, .help = "Where Drover is installed on the node, if not where it is on the front" },
    { EMPTY("remote_directory", TEXT), ADDED, .check = check_absolute, .help = "The node's own directory for its spool and log" },
};

static const struct attribute template_attributes[] = {
    { EMPTY("hostlist", HOSTS), .help = "Its hosts and host groups, in the order in which they are started" },
    { EMPTY("start_command", TEXT), .check = method_check_for_host, .help = "Makes `$host` come up" },
    { EMPTY("stop_command", TEXT), .check = method_check_for_host, .help = "Switches `$host` off, or destroys it" },
    { IS("min_hosts", COUNT, "0"), .help = "So many are kept on, even when idle" },
    { IS("max_hosts", COUNT, "0"), .help = "If above 0, the most that are on at once" },
    { IS("idle_time", TIME, "00:10:00"), .help = "How long a host has no job before it is stopped" },
    { IS("start_timeout", TIME, "00:10:00"), .check = check_silence, .help = "How long a host has to come up, and either command to end" },
};

static const struct attribute alert_attributes[] = {
    { IS("measure", WORD, "hosts_down"), ONE_OF("hosts_down", "bad_hosts", "queues_in_alarm", "queues_in_error", "store_failing", "stale_licenses"), .help = "What is counted" },
    { IS("above", COUNT, "0"), .help = "The count must be greater than this" },
    { IS("delay", TIME, "00:01:00"), .help = "And stay so for this long" },
    { IS("repeat", TIME, "01:00:00"), .help = "How often it is told again while that lasts; 0 for never" },
    { EMPTY("command", TEXT), .check = method_check_for_host, .help = "Is run when the alert is raised, repeated or cleared" },
    { EMPTY("mail_to", NAMES), COMMAS, .check = check_addresses, .help = "Addresses that are told then" },
};

static const struct attribute host_group_attributes[] = {
    { EMPTY("hostlist", HOSTS), .help = "Its hosts, and other groups" },
};

static const struct attribute user_set_attributes[] = {
    { IS("type", WORDS, "ACL"), ONE_OF("ACL", "DEPT"), .help = "An access list, a department, or both. A user is in one department at most" },
    { IS("fshare", COUNT, "0"), .help = "A department's functional share" },
    { IS("oticket", COUNT, "0"), .help = "A department's override tickets" },
    { EMPTY("entries", NAMES), COMMAS, .help = "Users, and `@GROUP` for all whose primary Unix group that is" },
};

static const struct attribute project_attributes[] = {
    { IS("oticket", COUNT, "0"), .help = "Its override tickets" },
    { IS("fshare", COUNT, "0"), .help = "Its functional share" },
    { REFERS("acl", user_set_kind), .help = "If any are named, only these user sets may submit to it" },
    { REFERS("xacl", user_set_kind), .help = "These user sets may not" },
};

static const struct attribute user_attributes[] = {
    { IS("oticket", COUNT, "0"), .help = "Their override tickets" },
    { IS("fshare", COUNT, "0"), .help = "Their functional share" },
    { IS("delete_time", TEXT, "0") },
    { REFERS("default_project", project_kind), .is_single = true, .help = "The project of jobs without `-P`" },
};

static const struct attribute share_node_attributes[] = {
    { IS("shares", COUNT, "1"), .help = "Its weight among its siblings" },
    { IS("type", WORD, "auto"), ONE_OF("auto", "user", "project"), .help = "With `auto`, it is the project of its name if there is one, and otherwise a user or a group of nodes" },
    { IS("seq_no", COUNT, "0"), ADDED, .help = "Its place among its siblings in listings" },
};

static const struct attribute pe_attributes[] = {
    { IS("slots", COUNT, "9999999"), .help = "How many slots its jobs can hold at once" },
    USER_ACCESS("use it"),
    { COMMAND("start_proc_args"), .help = "Runs after the prolog, before the job" },
    { COMMAND("stop_proc_args"), .help = "Runs after the job, before the epilog" },
    { IS("allocation_rule", TEXT, "$pe_slots"), .check = check_allocation_rule, .help = "`$pe_slots` (one host), `$fill_up`, `$round_robin`, or a number of slots for each host" },
    { IS("control_slaves", BOOLEAN, "TRUE"), .help = "Whether `qrsh -inherit` is allowed" },
    { IS("job_is_first_task", BOOLEAN, "TRUE") },
    { IS("urgency_slots", TEXT, "min"), .check = check_urgency_slots, .help = "How many slots a range counts as in urgency: `min`, `max`, `avg` or a number" },
    { IS("accounting_summary", BOOLEAN, "FALSE") },
    { EMPTY("qsort_args", TEXT) },
};

static const struct attribute checkpoint_attributes[] = {
    { IS("interface", WORD, CHECKPOINT_APPLICATION_LEVEL), ONE_OF(CHECKPOINT_APPLICATION_LEVEL, "userdefined", "transparent"), .help = "With `application-level`, a job that has a checkpoint gets `RESTARTED=2`" },
    { CHECKPOINTING("ckpt_command"), .help = "Takes a checkpoint of a running job" },
    { CHECKPOINTING("migr_command"), .help = "Takes the last one before the job is migrated" },
    { CHECKPOINTING("restart_command"), .help = "Runs before the script of a job that has a checkpoint" },
    { CHECKPOINTING("clean_command"), .help = "Runs when the job has ended for good" },
    { IS("ckpt_dir", TEXT, "/tmp"), .check = check_absolute_path, .help = "Where checkpoints go: `$SGE_CKPT_DIR`" },
    { EMPTY("signal", TEXT), .check = method_check_warning, .help = "Tells the job to take a checkpoint" },
    { IS("when", TEXT, "sx"), .check = checkpoint_check_occasions, .help = "The occasions: `s` at a shutdown, `m` every `min_cpu_interval`, `x` in place of a suspension" },
};

static const struct attribute calendar_attributes[] = {
    { EMPTY("year", TEXT), .check = calendar_check_year, .help = "Entries for dates, such as `24.12.2031-26.12.2031=off`" },
    { EMPTY("week", TEXT), .check = calendar_check_week, .help = "Entries for the other days, such as `mon-fri=6-20=suspended`" },
};

static const struct attribute queue_attributes[] = {
    { EMPTY("hostlist", HOSTS), .is_uniform = true, .help = "The hosts and host groups that it is on" },
    { IS("seq_no", COUNT, "0"), .help = "Its place in listings, and among places that are otherwise alike" },
    { EMPTY("load_thresholds", VALUES), COMMAS, .help = "From these values on it is in alarm, and starts no job" },
    { EMPTY("suspend_thresholds", VALUES), COMMAS, .help = "From these values on it starts no job, and suspends those that run" },
    { IS("nsuspend", COUNT, "1"), .help = "How many tasks they suspend or resume in one step" },
    { IS("suspend_interval", TIME, "00:05:00"), .help = "The least time between two such steps" },
    { IS("priority", TEXT, "0"), .check = check_nice_value, .help = "The nice value of its jobs, from -20 to 20" },
    { IS("min_cpu_interval", TIME, "00:05:00"), .help = "The least time between a job's periodic checkpoints" },
    { IS("processors", TEXT, "UNDEFINED") },
    { IS("qtype", WORDS, "BATCH INTERACTIVE"), ONE_OF("BATCH", "INTERACTIVE"), .help = "Serial jobs need `BATCH`; any with `-now y`, as from `qrsh`, need `INTERACTIVE`" },
    /* Not references: a queue that was copied from Grid Engine may name some that do not exist. */
    { EMPTY(CHECKPOINT_LIST, NAMES), .help = "Its checkpointing environments" },
    { REFERS("pe_list", pe_kind), .help = "Its parallel environments" },
    { IS("rerun", BOOLEAN, "FALSE"), .help = "Whether jobs without `-r` are rerunnable" },
    { IS("slots", COUNT, "1"), .help = "How many slots its jobs can hold on each host" },
    { IS("tmpdir", TEXT, "tmp"), .help = "Where jobs' temporary directories go; if relative, in the cluster's directory" },
    { IS("shell", TEXT, "/bin/sh"), .check = check_absolute_path, .help = "For commands, and scripts with neither `#!` nor `-S`" },
    { COMMAND("prolog"), .help = "Runs before each job" },
    { COMMAND("epilog"), .help = "Runs after each job" },
    { IS("shell_start_mode", WORD, "unix_behavior"), ONE_OF("unix_behavior", "posix_compliant"), .help = "Whether `#!` is obeyed or ignored" },
    { EMPTY("starter_method", TEXT), .check = method_check_starter, .help = "Is handed each job's script and arguments, to run them" },
    { EMPTY("suspend_method", TEXT), .check = method_check_control, .help = "A signal or a command, in place of SIGSTOP" },
    { EMPTY("resume_method", TEXT), .check = method_check_control, .help = "A signal or a command, in place of SIGCONT" },
    { EMPTY("terminate_method", TEXT), .check = method_check_termination, .help = "A command, or signals to send in turn, such as `SIGINT SIGTERM SIGKILL`" },
    { IS("notify", TIME, "00:00:60"), .help = "The time between a warning signal and the kill or suspension" },
    { EMPTY("owner_list", NAMES), COMMAS, .help = "Users who may disable, suspend and clear it" },
    USER_ACCESS("run in it"),
    { EMPTY(SUBORDINATE_LIST, TEXT), .check = subordinate_list_check, .help = "The queues that give way to it: `QUEUE[=SLOTS],...` or `slots=N(QUEUE[:SEQ_NO][:ACTION],...)`" },
    { EMPTY("complex_values", VALUES), COMMAS, .help = "What it offers on each host" },
    PROJECT_ACCESS("run in it"),
    { REFERS("calendar", calendar_kind), .is_single = true, .help = "When it is disabled or suspended" },
    { IS("initial_state", WORD, "default"), ONE_OF("default", "enabled", "disabled"), .help = "With `disabled`, it starts so on each host that it is added to" },
    LIMITS("rt", TIME, "run time"),
    LIMITS("cpu", TIME, "processor time, for each slot"),
    LIMITS("fsize", MEMORY, "a file's size"),
    LIMITS("data", MEMORY, "the data segment, for each slot"),
    LIMITS("stack", MEMORY, "the stack"),
    LIMITS("core", MEMORY, "a core dump's size"),
    LIMITS("rss", MEMORY, "resident memory, for each slot"),
    LIMITS("vmem", MEMORY, "address space, for each slot"),
    { EMPTY("select", FORMULA), ADDED, .help = "It starts jobs only where and while this is true" },
    { IS("dispatch_priority", COUNT, "0"), .is_uniform = true, ADDED, .help = "Jobs that name it with `-q` go first, the more so the higher this is" },
    { IS("terminate_interval", TIME, "00:00:10"), .check = method_check_time, ADDED, .help = "The pause after each step of `terminate_method`; after the last comes SIGKILL" },
    { IS("method_timeout", TIME, "00:10:00"), .check = method_check_time, ADDED, .help = "How long a prolog, an epilog, another method, `-pre` or `-post` may take" },
    { IS("preempt_action", WORD, "suspend"), ONE_OF("suspend", "requeue", "requeue_all"), ADDED, .help = "What becomes of its jobs when they have to give way; `requeue` spares those that are not rerunnable" },
    { IS("preempt_signal", TEXT, "SIGTERM"), .check = method_check_warning, ADDED, .help = "Warns a job that is to be requeued; or `NONE`" },
    { IS("preempt_grace", TIME, "00:00:30"), .check = method_check_time, ADDED, .help = "How long it then has until it is terminated" },
};

static const struct attribute quota_set_attributes[] = {
    { EMPTY("description", TEXT), .help = "What it is for" },
    { IS("enabled", BOOLEAN, "TRUE"), .help = "Whether it is in force" },
    { EMPTY("limit", RULES), .help = "Its rules, such as `users {*} to slots=10`; the first that matches applies" },
};

static const struct attribute job_class_attributes[] = {
    { EMPTY("description", TEXT), ADDED, .help = "What it is for" },
    { EMPTY("options", TEXT), ADDED, .help = "Options of `qsub`, as in a script's directives" },
    USER_ACCESS("use it"),
};

static const struct attribute license_attributes[] = {
    { IS("count", COUNT, "0"), ADDED, .help = "Its seats, if no server is asked" },
    { EMPTY("lmstat", TEXT), ADDED, .help = "Or a shell command that prints what `lmutil lmstat -a` does; the master runs it" },
    { IS("remote", BOOLEAN, "FALSE"), ADDED, .help = "Or whether the authority that this cluster has joined grants it" },
    { EMPTY("feature", NAMES), .is_single = true, ADDED, .help = "Its name at the server, if that is another" },
    { IS("interval", TIME, "00:00:30"), ADDED, .help = "The pause between two readings of the server" },
    { IS("stale_after", TIME, "00:00:00"), ADDED, .help = "No seat is granted on a reading older than this; with 0, three intervals and 30 s" },
    { IS("sensor", NAMES, "flexlm"), .is_single = true, ADDED, .help = "The sensor plugin that runs and reads `lmstat`" },
    { UNLIMITED("duration", TIME), ADDED, .help = "How long a seat stays promised to a job that names no duration" },
    { EMPTY("denied_status", NAMES), COMMAS, .check = license_check_statuses, ADDED, .help = "Exit statuses that mean that the server denied a seat; such a job is requeued" },
    { EMPTY("shares", PAIRS), COMMAS, .check = license_check_shares, ADDED, .help = "`CLUSTER=SHARE`, where this one is `local`; any other has 1" },
    { EMPTY("project_shares", PAIRS), COMMAS, .check = license_check_shares, ADDED, .help = "`PROJECT=SHARE`, within each cluster's part; any other has 1" },
};

#define KIND(kind_name, kind_noun, file_section, key, table) \
    .name = (kind_name), .noun = (kind_noun), .section = (file_section), .name_key = (key), \
    .attributes = (table), .attribute_count = LENGTH_OF(table)

const struct object_kind global_kind = {
    KIND(CONFIG_GLOBAL, "global configuration", "cluster", "name", global_attributes),
    .is_single = true, .help = "Settings for the whole cluster." };
const struct object_kind scheduler_kind = {
    KIND("scheduler", "scheduler configuration", "scheduler", "name", scheduler_attributes),
    .is_single = true, .help = "Which job starts, and where." };
const struct object_kind roles_kind = {
    KIND("roles", "list of roles", "roles", "name", roles_attributes),
    .is_single = true, .help = "Who may do more than run their own jobs." };
const struct object_kind complex_kind = {
    KIND("complex", "complex", "complexes", "name", complex_attributes),
    .ignores_case = true, .help = "A resource. Naming a built-in one changes it." };
const struct object_kind host_kind = {
    KIND("exechost", "host", "hosts", "hostname", host_attributes),
    .ignores_case = true, .help = "An execution host. The one named `global` stands for the whole cluster." };
const struct object_kind host_config_kind = {
    KIND("hostconf", "local configuration", "host_settings", "name", host_config_attributes),
    .ignores_case = true, .help = "Overrides the cluster's settings on the host of its name." };
const struct object_kind host_group_kind = {
    KIND("hostgroup", "host group", "host_groups", "group_name", host_group_attributes),
    .help = "A set of hosts. Its name starts with `@`." };
const struct object_kind user_set_kind = {
    KIND("userset", "user set", "user_sets", "name", user_set_attributes),
    .help = "A set of users." };
const struct object_kind project_kind = {
    KIND("project", "project", "projects", "name", project_attributes),
    .help = "What jobs name with `-P`." };
const struct object_kind user_kind = {
    KIND("user", "user", "users", "name", user_attributes),
    .help = "Settings for one user." };
const struct object_kind share_node_kind = {
    KIND("sharenode", "share tree node", "share_tree", "name", share_node_attributes),
    .help = "A node of the share tree. Its name is its path, such as `/chips/default`." };
const struct object_kind pe_kind = {
    KIND("pe", "parallel environment", "parallel_environments", "pe_name", pe_attributes),
    .help = "What jobs name with `-pe`." };
const struct object_kind checkpoint_kind = {
    KIND("ckpt", "checkpointing environment", "checkpointing_environments", "ckpt_name", checkpoint_attributes),
    .help = "What jobs name with `-ckpt`; see [Checkpoints](checkpoints.md)." };
const struct object_kind template_kind = {
    KIND("template", "host template", "host_templates", "template_name", template_attributes),
    .help = "Hosts that are started when jobs wait for them; see [Cloud bursting](nodes.md#cloud-bursting)." };
const struct object_kind alert_kind = {
    KIND("alert", "alert", "alerts", "alert_name", alert_attributes),
    .help = "A rule that runs a command or sends mail when something is wrong; see [Alerts](monitoring.md#alerts)." };
const struct object_kind calendar_kind = {
    KIND("calendar", "calendar", "calendars", "calendar_name", calendar_attributes),
    .help = "The times at which the queues that name it are off or suspended." };
const struct object_kind queue_kind = {
    KIND("queue", "queue", "queues", "qname", queue_attributes),
    .has_overrides = true, .help = "A queue. All but `hostlist` and `dispatch_priority` can be overridden for a host or a host group." };
const struct object_kind quota_set_kind = {
    KIND("resource_quota", "resource quota set", "resource_quotas", "name", quota_set_attributes),
    .help = "Limits on what jobs hold together; see [Quotas](quotas.md)." };
const struct object_kind license_kind = {
    KIND("license", "licence", "licenses", "name", license_attributes),
    .ignores_case = true, .help = "Seats of a program, which jobs ask for with `-l`; see [Licences](licenses.md)." };
const struct object_kind job_class_kind = {
    KIND("jobclass", "job class", "job_classes", "jcname", job_class_attributes),
    .help = "What jobs name with `-jc`." };

const struct object_kind *const config_kinds[] = {
    &global_kind, &scheduler_kind, &roles_kind, &complex_kind, &host_kind, &host_config_kind,
    &host_group_kind, &user_set_kind, &project_kind, &user_kind, &share_node_kind, &pe_kind, &calendar_kind,
    &checkpoint_kind, &template_kind, &queue_kind, &quota_set_kind,
    &license_kind, &job_class_kind, &alert_kind, NULL,
};
/* clang-format on */
