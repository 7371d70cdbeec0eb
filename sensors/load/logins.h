/* Who is logged in, from utmp. */
#ifndef DROVER_LOAD_LOGINS_H
#define DROVER_LOAD_LOGINS_H

#include <time.h>

struct logins {
    int count;
    time_t last_input; /* on any of their terminals; 0 if there is none */
};

/* A host without utmp has no logins. */
struct logins logins_read(void);

#endif
