#include "model/outlet.h"

#include <string.h>

#define RECORD struct outlet
SCHEMA(outlet, FIELD(1, is_session), FIELD(2, is_staged), FIELD(3, origin), FIELD(4, directory),
       FIELD(5, stdout_path), FIELD(6, stderr_path), FIELD(7, merge_stderr),
       NESTED(90, dialect, dialect_schema), FIELD(131, name));
#undef RECORD

bool job_stages_files(const struct job_spec *spec)
{
    return spec->stage_in.count || spec->stage_out.count;
}

struct outlet outlet_of(const struct job_record *job)
{
    const struct job_spec *spec = &job->spec;
    bool is_staged = job_stages_files(spec);
    return (struct outlet){
        .is_session = spec->interactive,
        .is_staged = is_staged,
        .origin = is_staged ? job->origin : NULL,
        .directory = is_staged && !spec->directory ? spec->submit_directory : spec->directory,
        .stdout_path = spec->stdout_path,
        .stderr_path = spec->stderr_path,
        .merge_stderr = spec->merge_stderr,
        .dialect = { .kind = spec->dialect.kind, .indexes = spec->dialect.indexes },
    };
}

char *staging_name(const char *path)
{
    size_t end = strlen(path);
    while (end > 0 && path[end - 1] == '/')
        end--;
    const char *slash = memrchr(path, '/', end);
    const char *start = slash ? slash + 1 : path;
    return xmemdup(start, (size_t)(path + end - start));
}

static int check_name(const char *path, struct texts *names, struct drover_error *err)
{
    char *name = staging_name(path);
    bool is_taken = texts_contain(names, name);
    texts_adopt(names, name);
    if (!*name || text_equal(name, ".") || text_equal(name, "..") || text_equal(path, "~"))
        return INVALID(err, "\"%s\" does not end in a name; name the file or directory itself",
                       path);
    if (is_taken)
        return INVALID(err, "two paths end in \"%s\", and would be one file in $TMPDIR", name);
    return 0;
}

static int check_paths(const char *option, const struct texts *paths, struct drover_error *err)
{
    size_t size = 0;
    ARRAY_EACH(path, paths)
        size += strlen(*path);
    if (paths->count > STAGING_MAX_PATHS || size > STAGING_MAX_SIZE)
        return INVALID(err, "%s takes at most %d paths, of %d bytes in all; name their directory",
                       option, STAGING_MAX_PATHS, STAGING_MAX_SIZE);
    struct texts names = { 0 };
    int status = 0;
    for (size_t i = 0; status == 0 && i < paths->count; i++)
        status = check_name(paths->items[i], &names, err);
    texts_clear(&names);
    return status < 0 ? FAIL_IN(err, "%s", option) : 0;
}

int staging_check(const struct job_spec *spec, struct drover_error *err)
{
    if (spec->interactive && job_stages_files(spec))
        return INVALID(err, "an interactive job cannot stage files; pipe them through qrsh");
    if (check_paths("-stagein", &spec->stage_in, err) < 0)
        return -1;
    return check_paths("-stageout", &spec->stage_out, err);
}
