#include "libdrover/job_classes.h"

#include "model/cluster.h"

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

static int check_references(const struct cluster *cluster, struct job_spec *spec,
                            struct drover_error *err)
{
    if (spec->project && !config_require(&cluster->config, &project_kind, spec->project, err))
        return -1;
    return cluster_check_request(cluster, &spec->request, err);
}

static int check_class(struct catalog *catalog, const struct cluster *cluster, const char *name,
                       struct drover_error *err)
{
    struct mentions mentions = { 0 };
    struct job_options options = { .front_end = FOR_QSUB, .catalog = catalog };
    int status = job_class_read(catalog, name, FOR_QSUB | FOR_QRSH, &mentions, err);
    if (status == 0)
        status = mentions_apply(&mentions, &options, err);
    if (status == 0 && check_references(cluster, &options.submission.spec, err) < 0)
        status = FAIL_IN(err, "job class \"%s\"", name);
    job_options_clear(&options);
    mentions_clear(&mentions);
    return status;
}

static int check_classes(struct catalog *catalog, const struct config *config,
                         struct config_place *place, struct drover_error *err)
{
    catalog->resources = resources_create(&catalog->config);
    catalog->is_loaded = true;
    struct cluster *cluster = cluster_create(&catalog->config);
    int status = 0;
    ARRAY_EACH(object, &config->objects) {
        if (status < 0 || config_kind_of(object) != &job_class_kind)
            continue;
        *place = (struct config_place){ object, "options" };
        status = check_class(catalog, cluster, object->name, err);
    }
    cluster_destroy(cluster);
    return status;
}

int job_classes_check(const struct config *config, struct config_place *place,
                      struct drover_error *err)
{
    struct catalog catalog = { 0 };
    record_copy(&config_schema, &catalog.config, config);
    config_complete(&catalog.config);
    struct config_place elsewhere;
    struct drover_error ignored;
    int status = 0;
    if (config_all(&catalog.config, &job_class_kind).count &&
        config_check(&catalog.config, &elsewhere, &ignored) == 0)
        status = check_classes(&catalog, config, place, err);
    catalog_clear(&catalog);
    return status;
}
