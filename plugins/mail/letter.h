/* The text of letters. Nothing that a user chose can add a line to one, or a header. */
#ifndef DROVER_MAIL_LETTER_H
#define DROVER_MAIL_LETTER_H

#include <sys/queue.h>

#include <drover/observer.h>

struct letter {
    char *mailer;
    char *recipients; /* with commas between them */
    char *subject;
    char *body;
    STAILQ_ENTRY(letter) in_queue;
};

/* Copies the strings. NULL if memory runs out. */
struct letter *letter_create(const char *mailer, const char *recipients, const char *subject,
                             const char *body);
/* The letter about an event that has a `mail_to`. NULL if memory runs out. */
struct letter *letter_about(const struct drover_observer_services *services,
                            const struct drover_record *event);
/* Accepts NULL. */
void letter_destroy(struct letter *letter);

#endif
