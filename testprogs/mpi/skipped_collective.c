// flags: -n 2
// One rank leaves out a collective.
#include <mpi.h>

int main(void) {
    int rank, data[4] = {0};
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1) MPI_Barrier(MPI_COMM_WORLD); // want: error deadlock "rank 1 calls MPI_Barrier while rank 0 waits for it in MPI_Finalize"
    return MPI_Finalize();
}
