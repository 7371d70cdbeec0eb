/* Each rank prints its host, the number of ranks, and the sum of their numbers. */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    int size;
    int sum = 0;
    char host[HOST_NAME_MAX + 1] = "";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    gethostname(host, HOST_NAME_MAX);
    printf("%s of %d: %d\n", host, size, sum);
    return MPI_Finalize();
}
