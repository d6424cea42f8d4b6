// flags: -n 2
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int rank, ignored, sent[4], got[8];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    sent[0] = sent[1] = sent[2] = 1;
    if (rank == 0)
        ignored = 4; // only the root's count matters
    MPI_Gather(sent, 4, MPI_INT, got, ignored, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0 && got[6] > 0 && got[7] > 0) // want: error uninitialized "from sent"
        puts("both");
    MPI_Finalize();
    return 0;
}
