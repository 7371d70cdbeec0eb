/*
 * Staging, on the job's host. A child of the shepherd becomes the owner, gets a pass from the
 * master, and trades files with a courier (courier.h) on the host that the job came from.
 */
#ifndef DROVER_SHEPHERD_STAGING_H
#define DROVER_SHEPHERD_STAGING_H

#include "shepherd/shepherd.h"

/* In $TMPDIR, until they are staged out. */
#define STAGED_STDOUT ".drover.stdout"
#define STAGED_STDERR ".drover.stderr"

/* Has a job that stages files work in its $TMPDIR, which exists by now, and write there. */
void staging_redirect(struct shepherd *shepherd);
/* Starts the present stage's copying, as its method. */
void staging_begin(struct shepherd *shepherd);
/* Judges that. After a failure to stage out, $TMPDIR is kept, and the job's reason says where. */
void staging_end(struct shepherd *shepherd);

#endif
