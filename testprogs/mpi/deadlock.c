// flags: -n 2
// Both ranks receive first.
#include <mpi.h>

int main(void) {
    int rank, data[4] = {0};
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Recv(data, 4, MPI_INT, 1 - rank, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // want: error deadlock "rank 0 waits in MPI_Recv for a message from rank 1 with tag 7"
    MPI_Send(data, 4, MPI_INT, 1 - rank, 7, MPI_COMM_WORLD);
    return MPI_Finalize();
}
