// flags: -n 2
// A message is longer than its receive.
#include <mpi.h>

int main(void) {
    int rank, data[4] = {0};
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) MPI_Send(data, 4, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(data, 3, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // want: error runtime "room for 12 bytes, and rank 0 sends 16"
    return MPI_Finalize();
}
