/*
 * drover-jsv: keeps the script of jsv_url running for the master, and does all that might block:
 * looking up its user, watching its file and talking to it. It answers each VERIFY with VERIFIED,
 * or with FAILED.
 */
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "libdrover/jsv.h"
#include "model/environment.h"
#include "model/jsv_url.h"
#include "wire/channel.h"

#define SYSTEM_PATH "/usr/local/bin:/bin:/usr/bin"

enum {
    EXIT_USAGE = 2
};

struct script {
    const char *root;
    char *url;
    char *user;
    struct stat file; /* as of the last job */
    struct login login;
    struct texts environment;
    struct jsv jsv;
};

static void pass_to_log(enum drover_log_level level, const char *text)
{
    log_line(level, "JSV: %s", text);
}

static void forget(struct script *script)
{
    jsv_stop(&script->jsv);
    free(script->url);
    free(script->user);
    ARRAY_CLEAR(&script->login.groups);
    texts_clear(&script->environment);
    *script = (struct script){ .root = script->root };
}

static void find_groups(const struct passwd *account, struct integers *groups)
{
    int count = 0;
    getgrouplist(account->pw_name, account->pw_gid, NULL, &count);
    gid_t *ids = xalloc((size_t)count * sizeof *ids);
    if (getgrouplist(account->pw_name, account->pw_gid, ids, &count) >= 0)
        for (int i = 0; i < count; i++)
            *ARRAY_PUSH(groups) = ids[i];
    free(ids);
}

static int choose_user(struct script *script, struct drover_error *err)
{
    const struct passwd *account = script->user ? getpwnam(script->user) : getpwuid(geteuid());
    if (!account)
        return script->user ? FAIL(err, "user \"%s\" is not known", script->user) : 0;
    environment_set(&script->environment, "USER", account->pw_name);
    environment_set(&script->environment, "LOGNAME", account->pw_name);
    environment_set(&script->environment, "HOME", account->pw_dir);
    if (account->pw_uid == geteuid())
        return 0;
    if (geteuid() != 0)
        return FAIL(err, "only root's cluster can run it as \"%s\"", script->user);
    script->login = (struct login){ .uid = account->pw_uid, .gid = account->pw_gid };
    find_groups(account, &script->login.groups);
    script->jsv.login = &script->login;
    return 0;
}

/* Little of the master's own environment goes to a script that may be another user's. */
static void describe_cluster(const char *root, struct texts *environment)
{
    char *commands = install_directory(INSTALL_COMMANDS);
    texts_adopt(environment, xformat("PATH=%s:" SYSTEM_PATH, commands));
    free(commands);
    environment_set(environment, "DROVER_ROOT", root);
    environment_set(environment, "SGE_ROOT", root);
    environment_set(environment, "SGE_CELL", CELL_NAME);
    environment_set(environment, "TZ", getenv("TZ"));
}

static int adopt_url(struct script *script, const char *url, struct drover_error *err)
{
    forget(script);
    script->url = xstrdup(url);
    script->jsv = (struct jsv){ .path = jsv_url_parse(script->url, &script->user),
                                .cancel_fd = HELPER_CHANNEL_FD,
                                .log = pass_to_log };
    describe_cluster(script->root, &script->environment);
    if (choose_user(script, err) < 0) {
        forget(script);
        err->code = DROVER_ERROR_REJECTED;
        return FAIL_IN(err, "JSV %s failed", url);
    }
    script->jsv.environment = texts_vector(&script->environment);
    return 0;
}

static void stop_if_changed(struct script *script)
{
    struct stat now;
    if (stat(script->jsv.path, &now) < 0)
        now = (struct stat){ 0 };
    const struct stat *before = &script->file;
    if (now.st_dev != before->st_dev || now.st_ino != before->st_ino ||
        now.st_size != before->st_size || now.st_ctim.tv_sec != before->st_ctim.tv_sec ||
        now.st_ctim.tv_nsec != before->st_ctim.tv_nsec)
        jsv_stop(&script->jsv);
    script->file = now;
}

static int verify(struct script *script, struct jsv_request *request, struct drover_error *err)
{
    bool is_known = script->jsv.path && text_equal(script->url, request->url);
    if (!is_known && adopt_url(script, request->url, err) < 0)
        return -1;
    stop_if_changed(script);
    return jsv_verify(&script->jsv, request, err);
}

/* Returns once the master has gone. */
static void serve(struct script *script, struct channel *master)
{
    struct message message;
    struct drover_error err;
    while (channel_receive(master, WAIT_FOREVER, &message, &err) == 0) {
        struct jsv_request *request = message.body;
        int status = message.type == MESSAGE_VERIFY ? verify(script, request, &err)
                                                    : message_to_error(&message, &err);
        if (status == 0)
            message_encode(&master->out, MESSAGE_VERIFIED, &request->submission);
        else
            message_encode_error(&master->out, &err);
        if (status < 0 && !script->jsv.process)
            log_error("%s", err.message);
        message_clear(&message);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] != '/') {
        fputs("drover-jsv is started by droverd, and is of no use by hand\n", stderr);
        return EXIT_USAGE;
    }
    keep_only_descriptor(HELPER_CHANNEL_FD);
    struct channel master = channel_open(HELPER_CHANNEL_FD);
    struct script script = { .root = argv[1] };
    serve(&script, &master);
    forget(&script);
    channel_close(&master);
    return EXIT_SUCCESS;
}
