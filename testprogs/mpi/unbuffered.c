// flags: -n 2
// Both ranks send first, which works only while messages are small.
#include <mpi.h>

int main(void) {
    int rank, data[4] = {0};
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    static char large[1 << 20];
    MPI_Send(data, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Send(large, sizeof large, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD); // want: warning deadlock "unless the MPI library buffers it"
    MPI_Recv(data, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(large, sizeof large, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
