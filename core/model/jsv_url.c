#include "model/jsv_url.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"

#define SCHEME "script:"
#define MIN_TIMEOUT_SECONDS 0.1

const char *jsv_url_parse(const char *url, char **user)
{
    if (text_starts_with(url, SCHEME))
        url += strlen(SCHEME);
    size_t length = strcspn(url, "@/");
    *user = length && url[length] == '@' ? xmemdup(url, length) : NULL;
    return *user ? url + length + 1 : url;
}

int check_jsv_url(const char *value, struct drover_error *err)
{
    char *user;
    bool valid = *jsv_url_parse(value, &user) == '/' && !(user && strchr(user, ':'));
    free(user);
    return valid ? 0 : INVALID(err, "\"%s\" is not [script:][USER@]/PATH", value);
}

int check_jsv_timeout(const char *value, struct drover_error *err)
{
    double seconds;
    if (parse_duration(value, &seconds, err) < 0)
        return -1;
    if (seconds < MIN_TIMEOUT_SECONDS || seconds > JSV_MAX_TIMEOUT_SECONDS)
        return INVALID(err, "\"%s\" is not from %g to %d seconds", value, MIN_TIMEOUT_SECONDS,
                       JSV_MAX_TIMEOUT_SECONDS);
    return 0;
}
