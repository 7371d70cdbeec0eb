/* Targets for what load sensors and licence servers print. */
#include <string.h>

#include "flexlm/lmstat.h"
#include "fuzz.h"
#include "osvendor/os_release.h"
#include "script/answer.h"

/* Output comes in pieces, which end anywhere. */
static void read_sensor_answer(const struct buffer *input)
{
    struct answer_reader *reader = xalloc(sizeof *reader);
    size_t half = input->size / 2;
    reader->host = SAMPLE_HOST;
    if (!answer_read(reader, input->data, half))
        answer_read(reader, input->data + half, input->size - half);
    for (size_t i = 0; i < reader->latest.count; i++)
        EXPECT(reader->latest.values[i].value < reader->latest.size);
    is_accepted(reader->completed > 0);
    free(reader);
}

static void read_lmstat(const struct buffer *input)
{
    struct lmstat report = { 0 };
    EXPECT(lmstat_read(input->data, &report) == 0);
    is_accepted(report.feature_count > 0);
    for (size_t i = 0; i < report.feature_count; i++) {
        const struct lmstat_feature *feature = &report.features[i];
        EXPECT(lmstat_find(&report, feature->name) == feature);
        EXPECT(feature->issued >= 0 && feature->in_use >= 0);
        for (size_t k = 0; k < feature->checkout_count; k++)
            EXPECT(strlen(feature->checkouts[k].who) + strlen(feature->checkouts[k].handle) <
                   input->size);
    }
    lmstat_clear(&report);
}

static void read_os_release(const struct buffer *input)
{
    FILE *file = fmemopen(input->data, input->size, "r");
    struct os_release release = os_release_read(file);
    EXPECT(strnlen(release.vendor, OS_WORD_SIZE) < OS_WORD_SIZE);
    is_accepted(*release.version);
    if (file)
        fclose(file);
}

const struct fuzz_target sensor_targets[] = {
    { "sensor-answer", read_sensor_answer },
    { "lmstat", read_lmstat },
    { "os-release", read_os_release },
    { 0 },
};
