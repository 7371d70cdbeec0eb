/* Sessions, templates and lists, and what is refused before any job is made. */
#include "support.h"

static void check_sessions(void)
{
    struct text text;
    drmaa_job_template_t *job;
    unsigned major;
    unsigned minor;
    GIVES(ALREADY_ACTIVE_SESSION, drmaa_init("", SAID));
    OK(drmaa_exit(SAID));
    GIVES(NO_ACTIVE_SESSION, drmaa_exit(NULL, 0));
    GIVES(NO_ACTIVE_SESSION, drmaa_allocate_job_template(&job, SAID));
    GIVES(NO_ACTIVE_SESSION, drmaa_wait("1", NULL, 0, NULL, 0, NULL, SAID));
    OK(drmaa_get_contact(text.is, sizeof text.is, SAID));
    SAME(text.is, "");
    OK(drmaa_version(&major, &minor, SAID));
    CHECK(major == 1 && minor == 0);
    OK(drmaa_get_DRM_system(text.is, sizeof text.is, SAID));
    CHECK(strstr(text.is, "Drover"));
    OK(drmaa_get_DRMAA_implementation(text.is, sizeof "SGE", SAID));
    SAME(text.is, "SGE");
    REFUSED(INVALID_CONTACT_STRING, "node1.292.5", drmaa_init("session=node1.292.5", SAID));
    REFUSED(INVALID_CONTACT_STRING, "not from the cluster", drmaa_init("session=5.999999", SAID));
    for (int code = 0; code < DRMAA_NO_ERRNO; code++)
        CHECK(drmaa_strerror(code));
    CHECK(!drmaa_strerror(DRMAA_NO_ERRNO) && !drmaa_strerror(-1));
    OK(drmaa_init("", SAID));
}

/* Every listed attribute can be asked for. Returns how many there are. */
static int walk_names(drmaa_attr_names_t *names, bool are_vectors)
{
    drmaa_job_template_t *job;
    drmaa_attr_values_t *values;
    struct text name;
    struct text value;
    int count;
    OK(drmaa_allocate_job_template(&job, SAID));
    OK(drmaa_get_num_attr_names(names, &count));
    for (int i = 0; i < count; i++) {
        OK(drmaa_get_next_attr_name(names, name.is, sizeof name.is));
        REFUSED(INVALID_ATTRIBUTE_VALUE, "has not been set",
                are_vectors ? drmaa_get_vector_attribute(job, name.is, &values, SAID)
                            : drmaa_get_attribute(job, name.is, value.is, sizeof value.is, SAID));
    }
    GIVES(NO_MORE_ELEMENTS, drmaa_get_next_attr_name(names, name.is, sizeof name.is));
    drmaa_release_attr_names(names);
    OK(drmaa_delete_job_template(job, SAID));
    return count;
}

static void check_values(drmaa_job_template_t *job)
{
    struct text value;
    drmaa_attr_values_t *values;
    int count;
    OK(drmaa_get_attribute(job, DRMAA_REMOTE_COMMAND, value.is, sizeof "/bin", SAID));
    SAME(value.is, "/bin");
    OK(drmaa_set_vector_attribute(job, DRMAA_V_ARGV, LIST("", "a b"), SAID));
    OK(drmaa_get_vector_attribute(job, DRMAA_V_ARGV, &values, SAID));
    OK(drmaa_get_num_attr_values(values, &count));
    CHECK(count == 2);
    OK(drmaa_get_next_attr_value(values, value.is, sizeof value.is));
    SAME(value.is, "");
    OK(drmaa_get_next_attr_value(values, value.is, sizeof value.is));
    SAME(value.is, "a b");
    GIVES(NO_MORE_ELEMENTS, drmaa_get_next_attr_value(values, value.is, sizeof value.is));
    drmaa_release_attr_values(values);
}

static void check_bad_arguments(drmaa_job_template_t *job)
{
    drmaa_job_ids_t *ids;
    int state;
    REFUSED(INVALID_ARGUMENT, "junk", drmaa_set_attribute(job, "junk", "x", SAID));
    REFUSED(INVALID_ARGUMENT, DRMAA_TRANSFER_FILES,
            drmaa_set_attribute(job, DRMAA_TRANSFER_FILES, "o", SAID));
    REFUSED(INVALID_ARGUMENT, "vector", drmaa_set_attribute(job, DRMAA_V_ARGV, "x", SAID));
    REFUSED(INVALID_ARGUMENT, "NULL", drmaa_set_attribute(job, DRMAA_WD, NULL, SAID));
    REFUSED(INVALID_ATTRIBUTE_VALUE, "\"y\"",
            drmaa_set_attribute(job, DRMAA_JOIN_FILES, "x", SAID));
    REFUSED(INVALID_ATTRIBUTE_FORMAT, "hh:mm",
            drmaa_set_attribute(job, DRMAA_START_TIME, "x", SAID));
    REFUSED(INVALID_ATTRIBUTE_FORMAT, "NAME=VALUE",
            drmaa_set_vector_attribute(job, DRMAA_V_ENV, LIST("A=1", "B"), SAID));
    GIVES(INVALID_ARGUMENT, drmaa_run_bulk_jobs(&ids, job, 0, 3, 1, SAID));
    GIVES(INVALID_ARGUMENT, drmaa_run_bulk_jobs(&ids, job, 3, 1, -1, SAID));
    GIVES(INVALID_ARGUMENT, drmaa_job_ps("x", &state, SAID));
    GIVES(INVALID_ARGUMENT, drmaa_control("1", DRMAA_CONTROL_TERMINATE + 1, SAID));
    GIVES(INVALID_ARGUMENT, drmaa_wait("1", NULL, 0, NULL, -2, NULL, SAID));
    GIVES(INVALID_JOB, drmaa_job_ps("99999", &state, SAID));
    GIVES(INVALID_JOB, drmaa_control("99999", DRMAA_CONTROL_TERMINATE, SAID));
    OK(drmaa_synchronize(LIST("99999"), DRMAA_TIMEOUT_NO_WAIT, 1, SAID));
}

static void check_refused_jobs(void)
{
    static const char *const rows[][3] = {
        { DRMAA_NATIVE_SPECIFICATION, "-sync y", "-sync" },
        { DRMAA_NATIVE_SPECIFICATION, "-t 1-2", "drmaa_run_bulk_jobs" },
        { DRMAA_NATIVE_SPECIFICATION, "-w v", "-w v" },
        { DRMAA_NATIVE_SPECIFICATION, "-j y stray", DRMAA_NATIVE_SPECIFICATION ": \"stray\"" },
        { DRMAA_NATIVE_SPECIFICATION, "-q absent.q", "absent.q" },
        { DRMAA_NATIVE_SPECIFICATION, "-pe smp 100000", "no suitable queues" },
        { DRMAA_JOB_CATEGORY, "absent", "absent" },
        { DRMAA_JOB_NAME, "a\nb", DRMAA_JOB_NAME },
        { DRMAA_OUTPUT_PATH, ":out." DRMAA_PLACEHOLDER_INCR, "drmaa_run_bulk_jobs" },
        { DRMAA_REMOTE_COMMAND, "", DRMAA_REMOTE_COMMAND },
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        REFUSED(DENIED_BY_DRM, rows[i][2],
                try_to_run(template_for("true", LIST(rows[i][0], rows[i][1]))));
    GIVES(INVALID_JOB, drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, NULL, 0, NULL, PATIENCE, NULL, SAID));
}

void try_templates(void)
{
    check_sessions();
    drmaa_attr_names_t *names;
    OK(drmaa_get_attribute_names(&names, SAID));
    CHECK(walk_names(names, false) == 15);
    OK(drmaa_get_vector_attribute_names(&names, SAID));
    CHECK(walk_names(names, true) == 3);
    drmaa_job_template_t *job = template_for("true", NULL);
    check_values(job);
    check_bad_arguments(job);
    OK(drmaa_delete_job_template(job, SAID));
    check_refused_jobs();
}
