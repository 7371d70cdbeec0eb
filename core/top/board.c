#include "top/board.h"

#include "top/places.h"

struct board *board_create(void)
{
    static const struct host_rows no_hosts;
    static const struct queue_rows no_instances;
    static const struct users no_users;
    struct board *board = xalloc(sizeof *board);
    pthread_mutex_init(&board->lock, NULL);
    board->tables[TABLE_HOSTS] = places_tabulate_hosts(&no_hosts, &no_instances);
    board->tables[TABLE_QUEUES] = places_tabulate_queues(&no_instances);
    board->tables[TABLE_USERS] = users_tabulate(&no_users, 0);
    return board;
}

void board_destroy(struct board *board)
{
    for (size_t i = 0; i < TABLE_COUNT; i++)
        table_clear(&board->tables[i]);
    record_clear(&status_schema, &board->status);
    pthread_mutex_destroy(&board->lock);
    free(board);
}
