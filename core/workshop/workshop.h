/* The commands of `drover plugins`. Each returns its exit status. */
#ifndef DROVER_WORKSHOP_WORKSHOP_H
#define DROVER_WORKSHOP_WORKSHOP_H

#include "cli/cli.h"

command_main plugins_list_main, plugins_check_main, plugins_new_main;

#endif
