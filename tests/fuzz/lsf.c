/* A target for the #BSUB lines of a script, with their requirements and conditions. */
#include "cli/lsf/draft.h"
#include "fuzz.h"

/* A condition may ask the cluster about a job, and then finds that there is no cluster. */
static const struct lsf_site *sample_site(void)
{
    static struct lsf_site site;
    if (site.client)
        return &site;
    site.client = drover_client_create("/dev/null");
    site.catalog = *sample_catalog();
    EXPECT(lsf_params_parse(CONFIG_NONE, &site.params, &ignored) == 0);
    return &site;
}

static void read_bsub_directives(const struct buffer *input)
{
    struct choices choices = { 0 };
    struct job_options options = { .front_end = FOR_QSUB, .catalog = sample_catalog() };
    struct job_spec *spec = &options.submission.spec;
    struct draft draft = { .site = sample_site(), .options = &options, .spec = spec };
    spec->dialect.kind = DIALECT_LSF;
    spec->name = xstrdup("job");
    spec->command = xstrdup("job.sh");
    spec->directory = xstrdup("/");
    if (choices_from_script(&choices, input->data, INPUT_NAME, &ignored) == 0 &&
        choices_check(&choices, &ignored) == 0 &&
        is_accepted(draft_apply(&draft, &choices, &ignored) == 0))
        judge_job(&options.submission);
    job_options_clear(&options);
    choices_clear(&choices);
}

const struct fuzz_target lsf_targets[] = {
    { "bsub", read_bsub_directives },
    { 0 },
};
