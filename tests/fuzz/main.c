/* libFuzzer's entry points. $FUZZ_TARGET names the target. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/units.h"
#include "fuzz.h"

enum {
    SAMPLE_SLOTS = 4
};

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The linker's --wrap sends every call of read_file to the first of these. */
int read_only_input(const char *path, size_t limit, struct buffer *out,
                    struct drover_error *err) __asm__("__wrap_read_file");
int read_real_file(const char *path, size_t limit, struct buffer *out,
                   struct drover_error *err) __asm__("__real_read_file");

struct drover_error ignored;

static const struct fuzz_target *chosen;
static struct buffer present;
static size_t acceptances;

_Noreturn void fail_expectation(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: expected %s; the last error was: %s\n", file, line, condition,
            ignored.message);
    abort();
}

bool is_accepted(bool accepted)
{
    acceptances += accepted;
    return accepted;
}

static void report_acceptances(void)
{
    fprintf(stderr, "accepted %zu\n", acceptances);
}

const char *input_path(void)
{
    static int fd = -1;
    static struct label path;
    if (fd < 0) {
        fd = memfd_create(INPUT_NAME, MFD_CLOEXEC);
        path = label_format("/proc/self/fd/%d", fd);
    }
    EXPECT(ftruncate(fd, 0) == 0);
    EXPECT(pwrite(fd, present.data, present.size, 0) == (ssize_t)present.size);
    return path.text;
}

int read_only_input(const char *path, size_t limit, struct buffer *out, struct drover_error *err)
{
    const char *slash = strrchr(path, '/');
    if (!text_equal(slash ? slash + 1 : path, INPUT_NAME))
        return NOT_FOUND(err, "there is no file %s", path);
    return read_real_file(input_path(), limit, out, err);
}

char *first_line(const struct buffer *input, const char **rest)
{
    size_t length = strcspn(input->data, "\n");
    *rest = input->data + length + (input->data[length] != '\0');
    return xmemdup(input->data, length);
}

const struct config *sample_config(void)
{
    static struct config config;
    if (config.objects.count == 0)
        config = config_create(SAMPLE_HOST, SAMPLE_SLOTS);
    return &config;
}

int LLVMFuzzerInitialize(int *count, char ***words)
{
    static const struct fuzz_target *const lists[] = { wire_targets,   job_targets,
                                                       config_targets, report_targets,
                                                       sensor_targets, lsf_targets };
    (void)count;
    (void)words;
    for (size_t i = 0; i < LENGTH_OF(lists); i++)
        for (const struct fuzz_target *target = lists[i]; target->name; target++)
            if (text_equal(target->name, getenv("FUZZ_TARGET")))
                chosen = target;
    if (!chosen) {
        fputs("set FUZZ_TARGET to the name of a file in tests/fuzz/seeds\n", stderr);
        exit(EXIT_FAILURE);
    }
    return atexit(report_acceptances);
}

/* The copy has no room to spare, so that ASan sees a read past its NUL. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    present = (struct buffer){ .data = xmemdup(data, size), .size = size, .capacity = size + 1 };
    chosen->run(&present);
    buffer_clear(&present);
    return 0;
}
