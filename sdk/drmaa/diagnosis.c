#include "drmaa/diagnosis.h"

#include <stdarg.h>
#include <stdio.h>

void diagnose(struct diagnosis out, const char *format, ...)
{
    if (!out.text)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out.text, out.size, format, arguments);
    va_end(arguments);
}

int refuse_for(struct diagnosis out, const struct drover_error *err, int otherwise)
{
    copy_out(out.text, out.size, err->message);
    switch (err->code) {
    case DROVER_ERROR_UNREACHABLE:
        return DRMAA_ERRNO_DRM_COMMUNICATION_FAILURE;
    case DROVER_ERROR_AGAIN:
    case DROVER_ERROR_DEFERRED:
    case DROVER_ERROR_STORE:
        return DRMAA_ERRNO_TRY_LATER;
    default:
        return otherwise;
    }
}

void copy_out(char *buffer, size_t size, const char *text)
{
    if (buffer)
        snprintf(buffer, size, "%s", text);
}

const char *drmaa_strerror(int code)
{
    static const char *const meanings[] = {
        [DRMAA_ERRNO_SUCCESS] = "success",
        [DRMAA_ERRNO_INTERNAL_ERROR] = "the library or the master failed",
        [DRMAA_ERRNO_DRM_COMMUNICATION_FAILURE] = "the master cannot be reached",
        [DRMAA_ERRNO_AUTH_FAILURE] = "the caller may not do this",
        [DRMAA_ERRNO_INVALID_ARGUMENT] = "an argument is not valid",
        [DRMAA_ERRNO_NO_ACTIVE_SESSION] = "there is no session; call drmaa_init",
        [DRMAA_ERRNO_NO_MEMORY] = "memory ran out",
        [DRMAA_ERRNO_INVALID_CONTACT_STRING] = "the contact string is not valid",
        [DRMAA_ERRNO_DEFAULT_CONTACT_STRING_ERROR] = "the default contact string does not work",
        [DRMAA_ERRNO_NO_DEFAULT_CONTACT_STRING_SELECTED] = "there is no default contact string",
        [DRMAA_ERRNO_DRMS_INIT_FAILED] = "the session could not begin",
        [DRMAA_ERRNO_ALREADY_ACTIVE_SESSION] = "there is a session already; call drmaa_exit first",
        [DRMAA_ERRNO_DRMS_EXIT_ERROR] = "the session could not end",
        [DRMAA_ERRNO_INVALID_ATTRIBUTE_FORMAT] = "an attribute has the wrong form",
        [DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE] = "an attribute has no valid value",
        [DRMAA_ERRNO_CONFLICTING_ATTRIBUTE_VALUES] = "two attributes do not go together",
        [DRMAA_ERRNO_TRY_LATER] = "the master does not take this now; try later",
        [DRMAA_ERRNO_DENIED_BY_DRM] = "the job was refused",
        [DRMAA_ERRNO_INVALID_JOB] = "there is no such job",
        [DRMAA_ERRNO_RESUME_INCONSISTENT_STATE] = "the job is not suspended",
        [DRMAA_ERRNO_SUSPEND_INCONSISTENT_STATE] = "the job is not running",
        [DRMAA_ERRNO_HOLD_INCONSISTENT_STATE] = "the job cannot be held",
        [DRMAA_ERRNO_RELEASE_INCONSISTENT_STATE] = "the job is not held",
        [DRMAA_ERRNO_EXIT_TIMEOUT] = "the time to wait has run out",
        [DRMAA_ERRNO_NO_RUSAGE] = "the job has ended, but its usage is not known",
        [DRMAA_ERRNO_NO_MORE_ELEMENTS] = "the list has no more items",
    };
    return code >= 0 && (size_t)code < LENGTH_OF(meanings) ? meanings[code] : NULL;
}
