/* drover plugins. It loads plugins, which the static commands cannot. */
#include <stdio.h>

#include "workshop/workshop.h"

static int run(struct drover_client *client, char **words)
{
    if (text_equal(words[0], "check"))
        return plugins_check_main(client, words + 1);
    if (text_equal(words[0], "new"))
        return plugins_new_main(client, words + 1);
    return plugins_list_main(client, text_equal(words[0], "list") ? words + 1 : words);
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    struct drover_client *client = drover_client_create(NULL);
    int status = run(client, argv + 1);
    drover_client_destroy(client);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say_on_stderr("drover: cannot write the output");
        return EXIT_FAILURE;
    }
    return status;
}
