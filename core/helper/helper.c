#include "helper/helper.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/paths.h"

static void free_helper(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct helper, process));
}

static void close_if_done(struct helper *helper)
{
    if (helper->exited && helper->released)
        uv_close((uv_handle_t *)&helper->process, free_helper);
}

static void on_helper_exit(uv_process_t *process, int64_t status, int signal)
{
    (void)status;
    (void)signal;
    struct helper *helper = CONTAINER_OF(process, struct helper, process);
    helper->exited = true;
    close_if_done(helper);
}

static int spawn(uv_loop_t *loop, struct helper *helper, const char *path, struct texts *arguments,
                 int socket)
{
    uv_stdio_container_t streams[] = {
        [STDIN_FILENO] = { .flags = UV_IGNORE },
        [STDOUT_FILENO] = { .flags = UV_IGNORE },
        [STDERR_FILENO] = { .flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO },
        [HELPER_CHANNEL_FD] = { .flags = UV_INHERIT_FD, .data.fd = socket },
    };
    uv_process_options_t options = { .exit_cb = on_helper_exit,
                                     .file = path,
                                     .args = texts_vector(arguments),
                                     .flags = UV_PROCESS_DETACHED,
                                     .stdio = streams,
                                     .stdio_count = LENGTH_OF(streams) };
    return uv_spawn(loop, &helper->process, &options);
}

struct helper *helper_start(uv_loop_t *loop, struct texts *arguments,
                            const struct link_handlers *handlers, void *owner,
                            struct drover_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        error_set(err, DROVER_ERROR_FAILED, "cannot make a socket: %m");
        return NULL;
    }
    char *path = install_file(INSTALL_HELPERS, arguments->items[0]);
    struct helper *helper = xalloc(sizeof *helper);
    int status = spawn(loop, helper, path, arguments, ends[1]);
    close(ends[1]);
    if (status < 0) {
        error_set(err, DROVER_ERROR_FAILED, "cannot run %s: %s", path, uv_strerror(status));
        close(ends[0]);
        uv_close((uv_handle_t *)&helper->process, free_helper);
    } else {
        helper->link = link_open(loop, ends[0], handlers, owner);
    }
    free(path);
    return status < 0 ? NULL : helper;
}

void helper_release(struct helper *helper)
{
    if (!helper)
        return;
    link_close(helper->link);
    helper->released = true;
    close_if_done(helper);
}

void helper_kill(struct helper *helper)
{
    if (helper && !helper->exited)
        uv_process_kill(&helper->process, SIGKILL);
    helper_release(helper);
}

static void abandon(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (handle->type == UV_PROCESS && !uv_is_closing(handle))
        uv_close(handle, free_helper);
}

void helpers_abandon(uv_loop_t *loop)
{
    uv_walk(loop, abandon, NULL);
}
