// flags: -n 2
// Faults that a run goes on after.
#include <mpi.h>

int main(void) {
    int rank, data[4] = {0};
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Request request;
    if (rank == 0) {
        MPI_Send(data, 5, MPI_INT, 1, 0, MPI_COMM_WORLD); // want: error out-of-bounds
        MPI_Send(data, 4, MPI_INT, 1, 1, MPI_COMM_WORLD);
        MPI_Send(data, 4, MPI_INT, 1, 2, MPI_COMM_WORLD); // want: warning runtime "never receives"
        MPI_Send(data, 4, MPI_INT, 1, 3, MPI_COMM_WORLD);
    } else {
        int room[5];
        MPI_Recv(room, 5, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(room, 4, MPI_FLOAT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // want: warning runtime "takes as MPI_FLOAT what rank 0 sends as MPI_INT"
        MPI_Irecv(data, 4, MPI_INT, 0, 3, MPI_COMM_WORLD, &request); // want: warning runtime "never completed"
    }
    return MPI_Finalize();
}
