/* Loads $DRMAA_LIBRARY_PATH as a binding does, and prints the contact string of a new session. */
#include <dlfcn.h>
#include <drmaa.h>
#include <stdio.h>
#include <stdlib.h>

#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

int main(int argc, char **argv)
{
    void *library = dlopen(getenv("DRMAA_LIBRARY_PATH"), RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        puts(dlerror());
        return EXIT_FAILURE;
    }
    char text[DRMAA_CONTACT_BUFFER];
    int code = FUNCTION(library, drmaa_init)(argc > 1 ? argv[1] : NULL, text, sizeof text);
    if (!code)
        code = FUNCTION(library, drmaa_get_contact)(text, sizeof text, NULL, 0);
    puts(text);
    /* The session's thread is still running. */
    return dlclose(library) == 0 ? code : EXIT_FAILURE;
}
