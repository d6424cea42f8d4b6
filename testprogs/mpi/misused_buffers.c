// flags: -n 2
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, x = 5, all[2] = {0, 0};
    double out[4] = {1, 2, 3, 4}, in[4];
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Isend(out, 3, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
    out[0] = 1; // the same value
    out[3] = 9; // not part of the message
    out[2] = 9; // want: error race "out\[2\] is written while a send of it is pending"
    MPI_Recv(in, 4, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&x, &x, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // want: error runtime "the same memory"
    MPI_Allgather(&all[rank], 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD); // want: warning runtime "the same memory"
    MPI_Sendrecv(out, 2, MPI_DOUBLE, 1 - rank, 0, out + 2, 2, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(out, 2, MPI_DOUBLE, 1 - rank, 0, out + 1, 2, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // want: error runtime
    MPI_Bcast(out, rank ? 4 : 2, MPI_DOUBLE, 0, MPI_COMM_WORLD); // want: error runtime "expects 32 bytes"
    MPI_Finalize();
    return 0;
}
