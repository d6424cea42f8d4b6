// flags: -n 2
// The last rank has no next one.
#include <mpi.h>

int main(void) {
    int rank, data[4] = {0};
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Send(data, 4, MPI_INT, rank + 1, 0, MPI_COMM_WORLD); // want: error runtime "names rank 2"
    return MPI_Finalize();
}
