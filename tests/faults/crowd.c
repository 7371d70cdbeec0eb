/* crowd COUNT: submits so many held jobs named "crowd", faster than qsub can, and prints their ids.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <drover/client.h>

enum {
    DECIMAL = 10
};

int main(int count, char **arguments)
{
    static const char *const words[] = { "-h", "-N", "crowd", "-b", "y", "true", NULL };
    if (count != 2)
        return EXIT_FAILURE;
    struct drover_client *client = drover_client_create(NULL);
    struct drover_error err;
    int64_t job;
    long left = strtol(arguments[1], NULL, DECIMAL);
    for (; left > 0 && drover_submit(client, words, &job, &err) == 0; left--)
        printf("%" PRId64 "\n", job);
    drover_client_destroy(client);
    if (left > 0)
        fprintf(stderr, "%s\n", err.message);
    return left > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
