// flags: -n 2
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int one = 1, sum = 0;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Iallreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    printf("%d\n", sum); // want: error race "sum is read while a receive into it is pending"
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, MPI_WIN_NULL); // want: error unsupported "MPI_Win_fence is not supported"
}
