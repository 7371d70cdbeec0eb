#include "doctor/exam.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/paths.h"

static void ask(const char *root, const char *socket_name, struct daemon_answer *answer)
{
    answer->asked_at = clock_now();
    answer->came = client_probe(root, socket_name, &answer->status, &answer->error) == 0;
    answer->answered_at = clock_now();
}

static void ask_daemons(struct exam *exam, struct drover_client *client)
{
    ask(exam->root, PATH_EXECD_SOCKET, &exam->execd);
    ask(exam->root, PATH_MASTER_SOCKET, &exam->leader);
    if (exam->is_joined && cluster_has_master(exam->root))
        ask(exam->root, PATH_OWN_SOCKET, &exam->own_master);
    if (!exam->leader.came)
        return;
    struct drover_error refusal;
    client->patience = 0;
    client_call(client, MESSAGE_LIST_MEMBERS, NULL, MESSAGE_MEMBER_ROW, &exam->members, &refusal);
}

void exam_open(struct exam *exam, struct drover_client *client)
{
    *exam = (struct exam){ .root = client->root };
    exam->host = cluster_host_name(exam->root, &exam->no_host);
    if (!exam->host)
        return;
    struct stat directory;
    if (stat(exam->root, &directory) == 0)
        exam->owner = directory.st_uid;
    exam->is_joined = cluster_is_joined(exam->root);
    struct drover_error err;
    if (site_file_read(exam->root, &exam->site, &err) < 0)
        exam->site_fault = err;
    ask_daemons(exam, client);
}

void exam_close(struct exam *exam)
{
    records_clear(&member_row_schema, &exam->members);
    record_clear(&status_schema, &exam->leader.status);
    record_clear(&status_schema, &exam->own_master.status);
    record_clear(&status_schema, &exam->execd.status);
    free(exam->host);
}

const struct daemon_answer *exam_local_daemon(const struct exam *exam, enum daemon_kind kind)
{
    if (kind == DAEMON_EXECD)
        return &exam->execd;
    if (!exam->is_joined)
        return &exam->leader;
    return cluster_has_master(exam->root) ? &exam->own_master : NULL;
}
