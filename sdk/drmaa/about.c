/* What the library says of itself. */
#include "drmaa/diagnosis.h"

/* It starts as Grid Engine's does, for programs that choose their native options by that. */
#define SYSTEM_NAME "SGE 8.1.9 (Drover " PACKAGE_VERSION ")"

int drmaa_version(unsigned int *major, unsigned int *minor, char *diagnosis, size_t diagnosis_size)
{
    if (!major || !minor)
        return REFUSE_NULL(DIAGNOSIS);
    *major = 1;
    *minor = 0;
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_DRM_system(char *name, size_t name_size, char *diagnosis, size_t diagnosis_size)
{
    if (!name)
        return REFUSE_NULL(DIAGNOSIS);
    copy_out(name, name_size, SYSTEM_NAME);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_DRMAA_implementation(char *name, size_t name_size, char *diagnosis,
                                   size_t diagnosis_size)
{
    return drmaa_get_DRM_system(name, name_size, diagnosis, diagnosis_size);
}
