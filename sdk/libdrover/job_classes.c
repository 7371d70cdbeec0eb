#include "libdrover/job_classes.h"

int job_class_read(struct catalog *catalog, const char *name, enum front_end front_end,
                   struct mentions *mentions, struct drover_error *err)
{
    if (catalog_load(catalog, err) < 0)
        return -1;
    const struct config_object *class =
        config_require(&catalog->config, &job_class_kind, name, err);
    if (!class) {
        err->code = DROVER_ERROR_INVALID;
        return -1;
    }
    const char *text = config_get(class, "options");
    if (value_is_none(text))
        return 0;
    char *place = xformat("job class \"%s\"", name);
    int status = mentions_from_class(mentions, front_end, text, place, err);
    free(place);
    return status;
}

static int check_references(struct catalog *catalog, struct job_spec *spec,
                            struct drover_error *err)
{
    if (spec->project && !config_require(&catalog->config, &project_kind, spec->project, err))
        return -1;
    return request_normalise(&spec->request, &catalog->resources, err);
}

static int check_class(struct catalog *catalog, const char *name, struct drover_error *err)
{
    struct mentions mentions = { 0 };
    struct job_options options = { .front_end = FOR_QSUB, .catalog = catalog };
    int status = job_class_read(catalog, name, FOR_QSUB | FOR_QRSH, &mentions, err);
    if (status == 0)
        status = mentions_apply(&mentions, &options, err);
    if (status == 0 && check_references(catalog, &options.submission.spec, err) < 0)
        status = FAIL_IN(err, "job class \"%s\"", name);
    job_options_clear(&options);
    mentions_clear(&mentions);
    return status;
}

int job_classes_check(const struct config *config, struct drover_error *err)
{
    struct catalog catalog = { 0 };
    record_copy(&config_schema, &catalog.config, config);
    config_complete(&catalog.config);
    struct config_objects classes = config_all(&catalog.config, &job_class_kind);
    struct config_place place;
    struct drover_error ignored;
    int status = 0;
    if (classes.count && config_check(&catalog.config, &place, &ignored) == 0) {
        catalog.resources = resources_create(&catalog.config);
        catalog.is_loaded = true;
        for (size_t i = 0; status == 0 && i < classes.count; i++)
            status = check_class(&catalog, classes.items[i].name, err);
    }
    catalog_clear(&catalog);
    return status;
}
