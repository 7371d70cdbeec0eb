/* Whether the name service knows the hosts and the user that the cluster depends on. */
#include <limits.h>
#include <netdb.h>
#include <pwd.h>
#include <unistd.h>

#include "base/paths.h"
#include "doctor/checks.h"

/* NULL if the name has an address. */
static const char *lookup_fault(const char *name)
{
    struct addrinfo *found = NULL;
    int code = getaddrinfo(name, NULL, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found);
    if (code != 0)
        return gai_strerror(code);
    freeaddrinfo(found);
    return NULL;
}

static void check_address(const char *setting, const struct address *address, struct report *report)
{
    bool is_named = address->port && !address_is_wildcard(address);
    const char *fault = is_named ? lookup_fault(address->host) : NULL;
    if (!fault)
        return;
    report_add(report, LEVEL_ERROR, "%s, of \"%s\" in " PATH_SITE_FILE ", has no address: %s",
               address->host, setting, fault);
    report_remedy(report, "correct it there, or add it to DNS or /etc/hosts");
}

/* Drover itself finds a host by its key, but jobs are given its name. */
static void check_own_name(const struct exam *exam, struct report *report)
{
    char machine[HOST_NAME_MAX + 1] = "";
    gethostname(machine, HOST_NAME_MAX);
    bool is_alone = !exam->is_joined && !exam->site.listen.port;
    const char *fault =
        is_alone && text_equal(exam->host, machine) ? NULL : lookup_fault(exam->host);
    if (!fault)
        return;
    report_add(report, LEVEL_WARNING,
               "jobs know this machine, %s, as %s, which they cannot connect to: %s", machine,
               exam->host, fault);
    report_remedy(report, "add %s to DNS, or to /etc/hosts on every host", exam->host);
}

static void check_owner(const struct exam *exam, struct report *report)
{
    if (getpwuid(exam->owner))
        return;
    report_add(report, LEVEL_WARNING,
               "the cluster's owner, user id %u, has no name, so jobs get no home or login shell",
               exam->owner);
    report_remedy(report, "add that user, or mend the name service in /etc/nsswitch.conf");
}

void check_names(const struct exam *exam, struct report *report)
{
    check_own_name(exam, report);
    check_address("listen", &exam->site.listen, report);
    check_address("master", &exam->site.master, report);
    check_owner(exam, report);
    report_pass(report, "all that the cluster needs here are known");
}
