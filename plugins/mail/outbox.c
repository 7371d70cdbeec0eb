#include "outbox.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct digest {
    struct letter *letter; /* its body is the subjects so far */
    int64_t count;
};

/* What one user has caused in the present minute. */
struct ration {
    char *owner;
    int64_t since;
    int64_t letters;
    struct digest digests[OUTBOX_MAX_DIGESTS];
    size_t digest_count;
    int64_t dropped;
    LIST_ENTRY(ration) in_outbox;
};

void outbox_init(struct outbox *outbox, const struct drover_services *core)
{
    *outbox = (struct outbox){ .core = core };
    STAILQ_INIT(&outbox->queue);
}

static void enqueue(struct outbox *outbox, struct letter *letter)
{
    STAILQ_INSERT_TAIL(&outbox->queue, letter, in_queue);
    outbox->waiting++;
}

/* Leaves `*text` alone if memory runs out. */
static void append_line(char **text, const char *line)
{
    char *longer = NULL;
    if (asprintf(&longer, "%s%s\n", *text, line) < 0)
        return;
    free(*text);
    *text = longer;
}

static void post_digest(struct outbox *outbox, const struct digest *digest, const char *owner)
{
    struct letter *letter = digest->letter;
    char *subject = NULL;
    if (asprintf(&subject, "%" PRId64 " more letters about jobs of %s", digest->count, owner) >=
        0) {
        free(letter->subject);
        letter->subject = subject;
    }
    if (digest->count > OUTBOX_MAX_SUBJECTS)
        append_line(&letter->body, "...");
    append_line(&letter->body,
                "\nThese were too many to send one by one. qacct has the results, and\n"
                "qsub -m f sends one summary for a whole array.");
    enqueue(outbox, letter);
}

static void end_ration(struct outbox *outbox, struct ration *ration)
{
    for (size_t i = 0; i < ration->digest_count; i++)
        post_digest(outbox, &ration->digests[i], ration->owner);
    if (ration->dropped)
        outbox->core->log(DROVER_LOG_WARNING,
                          "%" PRId64 " letters about jobs of %s were dropped: they were over the "
                          "mail_rate, and for more than %d lists of addresses",
                          ration->dropped, ration->owner, OUTBOX_MAX_DIGESTS);
    LIST_REMOVE(ration, in_outbox);
    free(ration->owner);
    free(ration);
}

/* While the queue is full, digests go on gathering. */
static void end_old_rations(struct outbox *outbox, int64_t now)
{
    for (struct ration *ration = LIST_FIRST(&outbox->rations), *next; ration; ration = next) {
        next = LIST_NEXT(ration, in_outbox);
        bool has_room = outbox->waiting + ration->digest_count <= OUTBOX_MAX_WAITING;
        if (has_room && now - ration->since >= OUTBOX_PERIOD_SECONDS)
            end_ration(outbox, ration);
    }
}

/* NULL if memory runs out. */
static struct ration *ration_of(struct outbox *outbox, const char *owner, int64_t now)
{
    struct ration *ration;
    LIST_FOREACH(ration, &outbox->rations, in_outbox)
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that LIST_REMOVE moves the head */
        if (strcmp(ration->owner, owner) == 0)
            return ration;
    ration = calloc(1, sizeof *ration);
    char *name = strdup(owner);
    if (!ration || !name) {
        free(ration);
        free(name);
        return NULL;
    }
    ration->owner = name;
    ration->since = now;
    LIST_INSERT_HEAD(&outbox->rations, ration, in_outbox);
    return ration;
}

/* NULL if there can be no more. */
static struct digest *digest_for(struct ration *ration, const struct letter *letter)
{
    for (size_t i = 0; i < ration->digest_count; i++)
        if (strcmp(ration->digests[i].letter->recipients, letter->recipients) == 0)
            return &ration->digests[i];
    if (ration->digest_count == OUTBOX_MAX_DIGESTS)
        return NULL;
    struct digest *digest = &ration->digests[ration->digest_count];
    digest->letter = letter_create(letter->mailer, letter->recipients, letter->subject, "");
    ration->digest_count += digest->letter != NULL;
    return digest->letter ? digest : NULL;
}

static void gather(struct ration *ration, const struct letter *letter)
{
    struct digest *digest = digest_for(ration, letter);
    if (!digest)
        ration->dropped++;
    else if (++digest->count <= OUTBOX_MAX_SUBJECTS)
        append_line(&digest->letter->body, letter->subject);
}

void outbox_add(struct outbox *outbox, struct letter *letter, const char *owner, int64_t rate,
                int64_t now)
{
    end_old_rations(outbox, now);
    struct ration *ration = ration_of(outbox, owner, now);
    if (ration && (!rate || ration->letters < rate) && outbox->waiting < OUTBOX_MAX_WAITING) {
        ration->letters++;
        enqueue(outbox, letter);
        return;
    }
    if (ration)
        gather(ration, letter);
    letter_destroy(letter);
}

struct letter *outbox_take(struct outbox *outbox, int64_t now)
{
    end_old_rations(outbox, now);
    struct letter *letter = STAILQ_FIRST(&outbox->queue);
    if (letter) {
        STAILQ_REMOVE_HEAD(&outbox->queue, in_queue);
        outbox->waiting--;
    }
    return letter;
}

bool outbox_is_idle(const struct outbox *outbox)
{
    return STAILQ_EMPTY(&outbox->queue) && LIST_EMPTY(&outbox->rations);
}
