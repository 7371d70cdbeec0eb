#include "experience.h"

#include <endian.h>
#include <math.h>
#include <string.h>

/* How far each new value moves an average. */
#define LEARNING_RATE 0.3
/* It changes whenever labels or averages get another meaning. */
#define FORMAT UINT64_C(1)

#define WORD_SIZE sizeof(uint64_t)
#define LESSON_SIZE (2 * WORD_SIZE)

/* An odd multiplier carries each bit upwards, and the shift carries it down again. */
uint64_t label_with_number(uint64_t label, int64_t number)
{
    static const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = (label + 1) * golden_ratio;
    mixed = (mixed ^ (mixed >> 32) ^ (uint64_t)number) * golden_ratio;
    mixed ^= mixed >> 32;
    return mixed ? mixed : 1;
}

uint64_t label_with_text(uint64_t label, const char *text)
{
    for (; *text; text++)
        label = label_with_number(label, (unsigned char)*text);
    return label_with_number(label, 0);
}

/* The place of a label in its set, or else the last. */
static size_t find_way(const struct lesson *set, uint64_t label)
{
    size_t way = 0;
    while (way < EXPERIENCE_WAYS - 1 && set[way].label != label)
        way++;
    return way;
}

void experience_add(struct experience *experience, uint64_t label, double value)
{
    struct lesson *set = experience->sets[label % EXPERIENCE_SETS];
    size_t way = find_way(set, label);
    double before = set[way].label == label ? set[way].average : value;
    memmove(set + 1, set, way * sizeof *set);
    set[0] = (struct lesson){ label, before + LEARNING_RATE * (value - before) };
}

double experience_recall(const struct experience *experience, uint64_t label)
{
    const struct lesson *set = experience->sets[label % EXPERIENCE_SETS];
    const struct lesson *lesson = &set[find_way(set, label)];
    return lesson->label == label ? lesson->average : 0;
}

static void put_word(unsigned char *data, const void *value)
{
    uint64_t word;
    memcpy(&word, value, WORD_SIZE);
    word = htole64(word);
    memcpy(data, &word, WORD_SIZE);
}

static void get_word(const unsigned char *data, void *value)
{
    uint64_t word;
    memcpy(&word, data, WORD_SIZE);
    word = le64toh(word);
    memcpy(value, &word, WORD_SIZE);
}

/* The stalest go first, so that adding them in this order gives the same table. */
size_t experience_save(const struct experience *experience, unsigned char *data, size_t capacity)
{
    if (capacity < WORD_SIZE)
        return 0;
    put_word(data, &(uint64_t){ FORMAT });
    size_t size = WORD_SIZE;
    for (size_t set = 0; set < EXPERIENCE_SETS; set++) {
        for (size_t way = EXPERIENCE_WAYS; way-- > 0;) {
            const struct lesson *lesson = &experience->sets[set][way];
            if (!lesson->label || size + LESSON_SIZE > capacity)
                continue;
            put_word(data + size, &lesson->label);
            put_word(data + size + WORD_SIZE, &lesson->average);
            size += LESSON_SIZE;
        }
    }
    return size;
}

static struct lesson read_lesson(const unsigned char *data)
{
    struct lesson lesson;
    get_word(data, &lesson.label);
    get_word(data + WORD_SIZE, &lesson.average);
    return lesson;
}

static bool is_well_formed(const unsigned char *data, size_t size)
{
    if (size % LESSON_SIZE != WORD_SIZE)
        return false;
    uint64_t format;
    get_word(data, &format);
    for (size_t offset = WORD_SIZE; offset < size; offset += LESSON_SIZE) {
        struct lesson lesson = read_lesson(data + offset);
        if (!lesson.label || !isfinite(lesson.average) || lesson.average <= 0)
            return false;
    }
    return format == FORMAT;
}

bool experience_restore(struct experience *experience, const unsigned char *data, size_t size)
{
    if (!is_well_formed(data, size))
        return false;
    for (size_t offset = WORD_SIZE; offset < size; offset += LESSON_SIZE) {
        struct lesson lesson = read_lesson(data + offset);
        experience_add(experience, lesson.label, lesson.average);
    }
    return true;
}
