/* Where a cluster keeps its files, and where Drover itself is installed. */
#ifndef DROVER_BASE_PATHS_H
#define DROVER_BASE_PATHS_H

#include "base/error.h"
#include "base/text.h"

/* Inside a cluster's directory, which is both $DROVER_ROOT and $SGE_ROOT. */
#define CLUSTER_NAME "drover"
#define CELL_NAME "default"
#define PATH_COMMON CELL_NAME "/common"
#define PATH_ACCOUNTING PATH_COMMON "/accounting"
#define PATH_MASTER_NAME PATH_COMMON "/act_qmaster"
#define PATH_SETTINGS PATH_COMMON "/settings.sh"
#define PATH_SITE_REQUEST PATH_COMMON "/sge_request"
#define PATH_SITE_QSTAT PATH_COMMON "/sge_qstat"
#define PATH_SITE_FILE "drover.conf"
#define PATH_HOST_NAME "host.name" /* only on a host that has joined, as is the next */
#define PATH_HOST_KEY "host.key"
#define PATH_MASTERS "masters"            /* their addresses, as the leader has told them */
#define PATH_MASTER_MARK "host.master"    /* a host that has joined runs a master too */
#define PATH_UNENROLLED "host.unenrolled" /* its key is not in the store yet */
#define PATH_RUN "run"
#define PATH_OWN_SOCKET PATH_RUN "/droverd.sock" /* of such a master; the execd has the next */
#define PATH_CONTACT PATH_RUN "/contact"
#define PATH_MASTER_SOCKET PATH_RUN "/master.sock"
#define PATH_MASTER_LOCK PATH_RUN "/master.pid"
#define PATH_EXECD_SOCKET PATH_RUN "/execd.sock"
#define PATH_EXECD_LOCK PATH_RUN "/execd.pid"
#define PATH_KEPT "kept"
#define PATH_LOG "log"
#define PATH_MASTER_LOG PATH_LOG "/droverd.log"
#define PATH_EXECD_LOG PATH_LOG "/drover-execd.log"
#define PATH_CACHE "cache"
#define PATH_KEPT_SCRIPTS PATH_CACHE "/scripts"
#define PATH_SPOOL "spool"
#define PATH_STORE "store"
#define PATH_NEW_STORE "store.new"
#define STORE_LOCATION "location" /* in either, the URL of a store that is elsewhere */
#define PATH_TMP "tmp"

enum install_directory {
    INSTALL_COMMANDS,
    INSTALL_DAEMONS,
    INSTALL_HELPERS,
    INSTALL_PLUGINS,
    INSTALL_DATA,
    INSTALL_LIBRARIES,
};

/* The caller frees every result. */

/* `name` inside `directory`, or `name` itself if that is absolute. */
char *path_join(const char *directory, const char *name) NEVER_NULL;
/* `path`, taken from the working directory if it is relative. */
char *path_absolute(const char *path) NEVER_NULL;

/* The cluster to talk to: $DROVER_ROOT, else ~/.drover if that exists, else the system's. */
char *cluster_root(void) NEVER_NULL;
/* The cluster to create: $DROVER_ROOT, else the system's for root and ~/.drover for others. */
char *cluster_root_to_create(void) NEVER_NULL;
/* The name that this host has in the cluster at `root`. NULL, with an error, if that is none. */
char *cluster_host_name(const char *root, struct drover_error *err);
/* The same for the master's host. */
char *cluster_master_name(const char *root, struct drover_error *err);
/* Whether this host has joined a master on another. */
bool cluster_is_joined(const char *root);
/* Whether it runs a master, which may be standing by. */
bool cluster_has_master(const char *root);
/* That master's own socket, relative to the root. */
const char *cluster_master_socket(const char *root) NEVER_NULL;

/* An installed directory. It is found from the running program, so the tree can be moved. */
char *install_directory(enum install_directory which) NEVER_NULL;
/* The same in an installation under another prefix. */
char *install_directory_under(const char *prefix, enum install_directory which) NEVER_NULL;
/* A file in one. */
char *install_file(enum install_directory which, const char *name) NEVER_NULL;
/* Appends the directories in which plugins are looked for, in order. */
void plugin_directories(struct texts *directories);
/* The absolute path of NAME.so, in $DROVER_PLUGIN_PATH or else as installed; NULL on failure. */
char *find_plugin_file(const char *name, struct drover_error *err);

#endif
