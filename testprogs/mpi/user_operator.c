// flags: -n 3
// An operator that does not commute, on a structure with padding.
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

typedef struct { int scale; double shift; } line; // x -> scale * x + shift

void compose(void *in, void *inout, int *len, MPI_Datatype *type) {
    line *a = in, *b = inout;
    int size;
    MPI_Type_size(*type, &size);
    for (int i = 0; i < *len && size == 12; i++)
        b[i] = (line){a[i].scale * b[i].scale, a[i].scale * b[i].shift + a[i].shift};
}

int main(int argc, char **argv) {
    int rank, lengths[] = {1, 1};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Aint places[] = {offsetof(line, scale), offsetof(line, shift)};
    MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE}, type;
    MPI_Type_create_struct(2, lengths, places, types, &type);
    MPI_Type_commit(&type);
    MPI_Op op;
    MPI_Op_create(compose, 0, &op);
    line mine[3] = {{rank + 2, 1}, {2, rank}, {1, 1}}, all[3], scanned[3], late[3], part, parts[3];
    MPI_Request request;
    MPI_Iallreduce(mine, late, 3, type, op, MPI_COMM_WORLD, &request);
    MPI_Allreduce(mine, all, 3, type, op, MPI_COMM_WORLD);
    MPI_Scan(mine, scanned, 3, type, op, MPI_COMM_WORLD);
    MPI_Reduce_scatter_block(mine, &part, 1, type, op, MPI_COMM_WORLD);
    MPI_Gather(&part, 1, type, parts, 1, type, 1, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 1)
        for (int i = 0; i < 3; i++)
            printf("%d %g, %d %g, %d %g, %d %g\n", all[i].scale, all[i].shift, scanned[i].scale, scanned[i].shift,
                   late[i].scale, late[i].shift, parts[i].scale, parts[i].shift);
    MPI_Finalize();
}
