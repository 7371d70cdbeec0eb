#include "master/dossier.h"

#include <string.h>

#include "wire/codec.h"
#include "wire/precheck.h"

enum {
    MAX_CATEGORY = 4096
};

enum hand {
    TERMS,
    REQUEST,
    PLACES,
    OWN,
    CHECKED /* all that is in no piece */
};

enum {
    TO_TERMS = 1 << TERMS,
    TO_REQUEST = 1 << REQUEST,
    TO_PLACES = 1 << PLACES,
    TO_OWN = 1 << OWN | 1 << CHECKED,
    KEPT_APART = 1 << CHECKED,
};

struct piece {
    size_t users;
    struct job_terms *terms; /* if it has the owner */
    char *category;          /* once it has been asked for */
    size_t size;
    char data[];
};

/* The numbers are those of model/job.c. A new field is among the terms, which is always right. */
/* clang-format off */
static const struct deal spec_deal = {
    .usual = TO_TERMS,
    .hands = {
        [1] = KEPT_APART,                            /* name */
        [2] = TO_PLACES,                             /* command */
        [3] = TO_OWN,                                /* arguments */
        [9] = TO_PLACES, [10] = TO_PLACES,           /* directories */
        [12] = TO_OWN, [13] = TO_OWN, [14] = TO_OWN, /* streams */
        [22] = TO_OWN, [23] = TO_OWN,                /* -a, -t */
        [25] = TO_REQUEST,
        [26] = TO_OWN, [27] = TO_OWN, [31] = TO_OWN, /* dependencies */
        [28] = TO_OWN, [90] = TO_OWN,                /* context, dialect */
        [32] = TO_OWN, [33] = TO_OWN,                /* -pre, -post */
        [38] = TO_OWN, [39] = TO_OWN,                /* staging */
    },
};

static const struct deal record_deal = {
    .usual = TO_TERMS,
    .hands = {
        [1] = KEPT_APART, [4] = KEPT_APART,       /* id, time of submission */
        [2] = TO_OWN,                             /* version */
        [6] = TO_OWN, [7] = TO_OWN, [9] = TO_OWN, /* predecessors */
    },
    .nested = 5,
    .inner = &spec_deal,
};
/* clang-format on */

static bool decode(const void *data, size_t size, struct job_record *record)
{
    struct drover_error unwanted;
    return codec_decode(&job_record_schema, data, size, record, &unwanted) == 0;
}

static struct job_terms *terms_create(const struct job_record *record)
{
    const struct job_spec *spec = &record->spec;
    struct job_terms *terms = xalloc(sizeof *terms);
    *terms = (struct job_terms){
        .project = xstrdup(spec->project),
        .department = xstrdup(record->department),
        .account = xstrdup(spec->account),
        .mail_when = xstrdup(spec->mail_when),
        .mail_to =
            spec->mail_to.count ? texts_join(&spec->mail_to, ",") : xstrdup(record->owner.name),
        .uid = record->owner.uid,
        .reservation = spec->reservation,
        .drmaa_session = record->drmaa_session,
        .max_running = spec->max_running,
        .rerun = spec->rerun,
        .interactive = spec->interactive,
        .immediate = spec->immediate,
    };
    return terms;
}

static void terms_destroy(struct job_terms *terms)
{
    if (!terms)
        return;
    free(terms->project);
    free(terms->department);
    free(terms->account);
    free(terms->mail_when);
    free(terms->mail_to);
    free(terms);
}

/* NULL if the bytes are malformed. */
static struct piece *add_piece(struct shelf *shelf, const struct buffer *bytes)
{
    struct job_record record;
    if (!decode(bytes->data, bytes->size, &record))
        return NULL;
    struct piece *piece = xalloc(sizeof *piece + bytes->size);
    piece->terms = record.owner.name ? terms_create(&record) : NULL;
    piece->size = bytes->size;
    memcpy(piece->data, bytes->data, bytes->size);
    map_put(&shelf->pieces, piece->data, piece->size, piece);
    record_clear(&job_record_schema, &record);
    return piece;
}

static struct piece *hold_piece(struct shelf *shelf, enum hand hand)
{
    const struct buffer *bytes = &shelf->hands[hand];
    struct piece *piece = map_get(&shelf->pieces, bytes->data, bytes->size);
    if (!piece)
        piece = add_piece(shelf, bytes);
    if (piece)
        piece->users++;
    return piece;
}

static void release_piece(struct shelf *shelf, struct piece *piece)
{
    if (!piece || --piece->users > 0)
        return;
    map_remove(&shelf->pieces, piece->data, piece->size);
    terms_destroy(piece->terms);
    free(piece->category);
    free(piece);
}

static void release_pieces(struct shelf *shelf, const struct dossier *dossier)
{
    release_piece(shelf, dossier->terms);
    release_piece(shelf, dossier->request);
    release_piece(shelf, dossier->places);
}

static const struct buffer *assemble(struct shelf *shelf, const char *name,
                                     struct job_heading *heading)
{
    struct dossier pieces = { .terms = hold_piece(shelf, TERMS),
                              .request = hold_piece(shelf, REQUEST),
                              .places = hold_piece(shelf, PLACES) };
    if (!pieces.terms || !pieces.terms->terms || !pieces.request || !pieces.places) {
        release_pieces(shelf, &pieces);
        return NULL;
    }
    heading->immediate = pieces.terms->terms->immediate;
    shelf->draft.size = 0;
    buffer_add(&shelf->draft, &pieces, sizeof pieces);
    buffer_add(&shelf->draft, name, strlen(name) + 1);
    buffer_add(&shelf->draft, shelf->hands[OWN].data, shelf->hands[OWN].size);
    return &shelf->draft;
}

const struct buffer *dossier_draft(struct shelf *shelf, const struct bytes *encoded,
                                   struct job_heading *heading)
{
    struct buffer *hands = shelf->hands;
    for (size_t hand = 0; hand < DEAL_HANDS; hand++)
        hands[hand].size = 0;
    struct job_record own;
    if (!codec_deal(&record_deal, encoded->data, encoded->size, hands) ||
        !decode(hands[CHECKED].data, hands[CHECKED].size, &own))
        return NULL;
    *heading = (struct job_heading){
        .id = own.id,
        .submit_time = own.submit_time,
        .not_before = own.spec.not_before,
        .array = job_is_array(&own.spec),
        .has_dialect = own.spec.dialect.kind != DIALECT_GRID_ENGINE,
        .has_dependencies =
            own.predecessors.count || own.array_predecessors.count || own.spec.depend,
    };
    const struct buffer *draft = own.spec.name ? assemble(shelf, own.spec.name, heading) : NULL;
    record_clear(&job_record_schema, &own);
    return draft;
}

struct dossier *dossier_from_draft(const void *draft, size_t size)
{
    return memcpy(xrealloc(NULL, size), draft, size);
}

struct dossier *dossier_create(struct shelf *shelf, const struct bytes *encoded,
                               struct job_heading *heading)
{
    const struct buffer *draft = dossier_draft(shelf, encoded, heading);
    return draft ? dossier_from_draft(draft->data, draft->size) : NULL;
}

void dossier_destroy(struct shelf *shelf, struct dossier *dossier)
{
    release_pieces(shelf, dossier);
    free(dossier);
}

void dossier_read(const struct dossier *dossier, struct job_record *record)
{
    *record = (struct job_record){ .spec.name = xstrdup(dossier->name) };
    const struct piece *pieces[] = { dossier->terms, dossier->request, dossier->places };
    for (size_t i = 0; i < LENGTH_OF(pieces); i++)
        codec_decode_more(&job_record_schema, pieces[i]->data, pieces[i]->size, record);
    const char *own = dossier->name + strlen(dossier->name) + 1;
    codec_decode_more(&job_record_schema, own, precheck_value_size(own, INT32_MAX), record);
}

const struct job_terms *dossier_terms(const struct dossier *dossier)
{
    return dossier->terms->terms;
}

const char *dossier_category(const struct dossier *dossier)
{
    struct piece *piece = dossier->request;
    if (piece->category)
        return piece->category;
    struct job_record record = { 0 };
    codec_decode_more(&job_record_schema, piece->data, piece->size, &record);
    piece->category = request_format(&record.spec.request);
    if (piece->category && strlen(piece->category) > MAX_CATEGORY)
        piece->category[MAX_CATEGORY] = '\0';
    record_clear(&job_record_schema, &record);
    return piece->category;
}

void shelf_clear(struct shelf *shelf)
{
    map_clear(&shelf->pieces);
    buffer_clear(&shelf->draft);
    for (size_t hand = 0; hand < DEAL_HANDS; hand++)
        buffer_clear(&shelf->hands[hand]);
}
