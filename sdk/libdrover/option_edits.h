/* -adds, -mods, -clears and -clearp, which change what earlier options, or a job class, have set.
 */
#ifndef DROVER_LIBDROVER_OPTION_EDITS_H
#define DROVER_LIBDROVER_OPTION_EDITS_H

#include "libdrover/option_values.h"

/* With LIST KEY VALUE it sets an entry, and with LIST KEY removes one. */
option_apply option_edit_list;
/* Forgets one parameter. */
option_apply option_clear_parameter;

#endif
