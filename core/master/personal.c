#include "master/personal.h"

#include "model/method.h"
#include "model/nice.h"

static const char *const host_methods[] = { "prolog", "epilog" };
static const char *const pe_methods[] = { "start_proc_args", "stop_proc_args" };
static const char *const queue_methods[] = { "prolog", "epilog", "suspend_method", "resume_method",
                                             "terminate_method" };

static int check_method(const char *name, const char *value, const char *owner,
                        struct drover_error *err)
{
    struct method method;
    struct drover_error ignored; /* NONE is no method, and names no user */
    method_parse(value, NULL, &method, &ignored);
    int status = 0;
    if (method.user && !text_equal(method.user, owner))
        status = INVALID(err, "%s: a personal cluster cannot become \"%s\"; leave out \"%s@\"",
                         name, method.user, method.user);
    method_clear(&method);
    return status;
}

static int check_instance(const struct instance *instance, const char *owner,
                          struct drover_error *err)
{
    for (size_t i = 0; i < LENGTH_OF(queue_methods); i++) {
        const char *name = queue_methods[i];
        if (check_method(name, instance_setting(instance, name), owner, err) < 0)
            return -1;
    }
    if (strtol(instance_setting(instance, "priority"), NULL, 10) < 0)
        return INVALID(err, "priority: a personal cluster cannot go below 0");
    return 0;
}

int personal_check(const struct cluster *cluster, const char *owner, struct drover_error *err)
{
    if (nice_range_of(config_get(cluster->scheduler, "reprioritize_range")).low < 0)
        return INVALID(err, "reprioritize_range: a personal cluster cannot go below 0");
    ARRAY_EACH(instance, &cluster->instances)
        if (check_instance(instance, owner, err) < 0)
            return FAIL_IN(err, "queue \"%s\"", instance->name);
    ARRAY_EACH(host, &cluster->hosts)
        for (size_t i = 0; i < LENGTH_OF(host_methods); i++)
            if (check_method(host_methods[i], host_setting(host, host_methods[i]), owner, err) < 0)
                return FAIL_IN(err, "the settings for host \"%s\"", host->name);
    ARRAY_EACH(pe, &cluster->pes)
        for (size_t i = 0; i < LENGTH_OF(pe_methods); i++)
            if (check_method(pe_methods[i], config_get(pe->config, pe_methods[i]), owner, err) < 0)
                return FAIL_IN(err, "parallel environment \"%s\"", pe->name);
    return 0;
}
