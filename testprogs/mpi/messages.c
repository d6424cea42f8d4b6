// flags: -n 4
// Every way to send and receive. Rank 0 prints what it gets.
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD
static double large[20000], arrived[20000];

int main(int argc, char **argv) {
    int rank, size, got[4] = {0}, count, flag, index;
    MPI_Status status, statuses[2];
    MPI_Request requests[3];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    int next = (rank + 1) % size, previous = (rank + size - 1) % size, mine[3] = {rank, 10 * rank, 100 * rank};

    MPI_Send(mine, 1, MPI_INT, next, 1, WORLD);
    MPI_Send(mine, 3, MPI_INT, next, 2, WORLD);
    MPI_Probe(MPI_ANY_SOURCE, 2, WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    MPI_Recv(got, 4, MPI_INT, status.MPI_SOURCE, 2, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(got + 3, 1, MPI_INT, previous, MPI_ANY_TAG, WORLD, &status);
    if (rank == 0) printf("%d of %d %d %d, then tag %d\n", count, got[0], got[1], got[2], status.MPI_TAG);

    large[19999] = rank + 0.5;
    MPI_Irecv(arrived, 20000, MPI_DOUBLE, previous, 3, WORLD, &requests[0]);
    MPI_Issend(large, 20000, MPI_DOUBLE, next, 3, WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPI_Sendrecv_replace(arrived, 20000, MPI_DOUBLE, next, 4, previous, 4, WORLD, &status);
    if (rank == 0) printf("%g from %d, %d\n", arrived[19999], statuses[0].MPI_SOURCE, requests[1] == MPI_REQUEST_NULL);

    MPI_Sendrecv(mine, 1, MPI_INT, rank < 3 ? next : MPI_PROC_NULL, 5, got, 1, MPI_INT, rank ? previous : MPI_PROC_NULL, 5, WORLD, &status);
    if (rank == 0) printf("%d %d\n", got[0], status.MPI_SOURCE == MPI_PROC_NULL);

    if (rank == 0) {
        int sum = 0;
        for (int i = 0; i < 3; i++) MPI_Irecv(got + i, 1, MPI_INT, i + 1, 6, WORLD, requests + i);
        do MPI_Test(requests, &flag, &status); while (!flag);
        while (MPI_Waitany(3, requests, &index, &status), index != MPI_UNDEFINED) sum += got[index] * status.MPI_SOURCE;
        printf("%d %d\n", got[0], sum);
    } else {
        MPI_Ssend(mine + 1, 1, MPI_INT, 0, 6, WORLD);
    }

    MPI_Send_init(mine, 1, MPI_INT, next, 7, WORLD, &requests[0]);
    MPI_Recv_init(got, 1, MPI_INT, previous, 7, WORLD, &requests[1]);
    for (int step = 0; step < 3; step++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        mine[0] = got[0];
        if (rank == 0) printf("step %d: %d\n", step, got[0]);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    int *block;
    MPI_Alloc_mem(sizeof *block, MPI_INFO_NULL, &block);
    *block = 1;
    MPI_Free_mem(block);
    return MPI_Finalize();
}
