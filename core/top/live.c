#include "top/live.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cli.h"
#include "top/paint.h"
#include "top/screen.h"

enum {
    REDRAW_MS = 1000, /* a silent master sends no news of its silence */
    EXIT_BY_SIGNAL = 128,
    CONTROL_L = '\f',
};

struct surveyor {
    struct survey *survey;
    int interval;
    int stop_fd;
    int news_fd; /* readable once a survey has ended */
    pthread_t thread;
};

static void *keep_surveying(void *context)
{
    const struct surveyor *surveyor = context;
    struct pollfd stop = { .fd = surveyor->stop_fd, .events = POLLIN };
    do {
        struct drover_error on_the_board;
        survey_take(surveyor->survey, &on_the_board);
        eventfd_write(surveyor->news_fd, 1);
    } while (poll(&stop, 1, surveyor->interval) <= 0);
    return NULL;
}

/* The thread takes no signals, since the handlers of curses have to run where it draws. */
static int start_surveyor(struct surveyor *surveyor, struct drover_error *err)
{
    surveyor->stop_fd = eventfd(0, EFD_CLOEXEC);
    surveyor->news_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (surveyor->stop_fd < 0 || surveyor->news_fd < 0)
        return FAIL(err, "cannot make a descriptor: %m");
    surveyor->survey->client->cancel_fd = surveyor->stop_fd;
    surveyor->survey->client->patience = 0;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&surveyor->thread, NULL, keep_surveying, surveyor);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return cause ? FAIL(err, "cannot start a thread: %m") : 0;
}

static void stop_surveyor(const struct surveyor *surveyor)
{
    eventfd_write(surveyor->stop_fd, 1);
    pthread_join(surveyor->thread, NULL);
    close(surveyor->stop_fd);
    close(surveyor->news_fd);
}

static void press_in_pane(struct pane *pane, int key)
{
    size_t count = pane->table->column_count;
    int last = MAX((int)pane->table->rows.count - pane->page, 0);
    bool is_left = key == KEY_LEFT || key == '<';
    if (is_left || key == KEY_RIGHT || key == '>') {
        pane->order = (pane->order + (is_left ? count - 1 : 1)) % count;
        pane->reversed = false;
        pane->first = 0;
    } else if (key == 'r') {
        pane->reversed = !pane->reversed;
        pane->first = 0;
    } else if (key == KEY_UP || key == 'k' || key == KEY_PPAGE) {
        pane->first -= key == KEY_PPAGE ? pane->page : 1;
    } else if (key == KEY_DOWN || key == 'j') {
        pane->first++;
    } else if (key == KEY_NPAGE || key == ' ') {
        pane->first += pane->page;
    } else if (key == KEY_HOME || key == KEY_END) {
        pane->first = key == KEY_HOME ? 0 : last;
    }
    pane->first = MAX(MIN(pane->first, last), 0);
}

/* Returns false to quit. */
static bool press(struct screen *screen, int key)
{
    if (key == KEY_RESIZE || key == CONTROL_L)
        clearok(curscr, true);
    else if (screen->shows_help)
        screen->shows_help = false;
    else if (key == 'q' || key == 'Q')
        return false;
    else if (key == '?' || key == 'h' || key == KEY_F(1))
        screen->shows_help = true;
    else if (key == '\t' || key == KEY_BTAB)
        screen->focus = (screen->focus + (key == '\t' ? 1 : TABLE_COUNT - 1)) % TABLE_COUNT;
    else if (key >= '1' && key < '1' + TABLE_COUNT)
        screen->focus = (size_t)(key - '1');
    else if (key == 'z')
        screen->is_zoomed = !screen->is_zoomed;
    else
        press_in_pane(&screen->panes[screen->focus], key);
    return true;
}

/* Takes the keys that were typed, and shows the result. Returns false to quit. */
static bool take_turn(struct screen *screen, struct board *board)
{
    bool goes_on = true;
    pthread_mutex_lock(&board->lock);
    for (int key; goes_on && (key = getch()) != ERR;)
        goes_on = press(screen, key);
    screen_draw(screen, board);
    pthread_mutex_unlock(&board->lock);
    refresh();
    return goes_on;
}

static int converse(struct screen *screen, const struct surveyor *surveyor, int signal_fd)
{
    while (take_turn(screen, surveyor->survey->board)) {
        struct pollfd sources[] = { { .fd = STDIN_FILENO, .events = POLLIN },
                                    { .fd = surveyor->news_fd, .events = POLLIN },
                                    { .fd = signal_fd, .events = POLLIN } };
        poll(sources, LENGTH_OF(sources), REDRAW_MS);
        eventfd_read(surveyor->news_fd, &(eventfd_t){ 0 });
        int number = take_signal(signal_fd);
        if (number)
            return EXIT_BY_SIGNAL + number;
        /* Under nohup, nothing else tells that the terminal is gone. */
        if (sources->revents & (POLLHUP | POLLERR | POLLNVAL))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int live_run(struct survey *survey, int interval)
{
    struct screen screen = { 0 };
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        struct table *table = &survey->board->tables[i];
        screen.panes[i] = (struct pane){ .table = table, .order = table->usual_order };
    }
    struct surveyor surveyor = { .survey = survey, .interval = interval };
    struct drover_error err;
    int signal_fd = catch_interruptions();
    if (start_surveyor(&surveyor, &err) < 0)
        return complain(&err, EXIT_FAILURE);
    paint_begin();
    int status = converse(&screen, &surveyor, signal_fd);
    paint_end();
    stop_surveyor(&surveyor);
    close(signal_fd);
    return status;
}
