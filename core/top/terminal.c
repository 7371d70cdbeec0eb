#include "top/terminal.h"

#include <curses.h>
#include <term.h>
#include <unistd.h>

bool terminal_has_screen(void)
{
    int cause;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ||
        setupterm(NULL, STDOUT_FILENO, &cause) != OK)
        return false;
    bool can_move = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return can_move;
}
