// flags: -n 2
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD
static int rank;

// show sends items of a type from a counting array, and prints which elements travel.
static void show(MPI_Datatype type, int count) {
    int data[64], n;
    MPI_Aint lower, extent;
    MPI_Status status;
    MPI_Type_commit(&type);
    for (int i = 0; i < 64; i++) data[i] = i;
    if (rank == 1) MPI_Send(data, count, type, 0, 0, WORLD);
    if (rank == 0) {
        MPI_Recv(data, 64, MPI_INT, 1, 0, WORLD, &status);
        MPI_Get_count(&status, MPI_INT, &n);
        MPI_Type_get_extent(type, &lower, &extent);
        for (int i = 0; i < n; i++) printf("%d ", data[i]);
        printf("from %ld over %ld\n", (long)lower, (long)extent);
    }
}

int main(void) {
    MPI_Datatype column, type;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Type_vector(3, 1, 4, MPI_INT, &column), show(column, 2);
    MPI_Type_create_resized(column, 0, sizeof(int), &type), show(type, 2);
    MPI_Type_contiguous(2, column, &type), show(type, 1);
    MPI_Type_indexed(2, (int[]){2, 1}, (int[]){5, 1}, MPI_INT, &type), show(type, 2);
    MPI_Type_create_subarray(2, (int[]){4, 5}, (int[]){2, 3}, (int[]){1, 2}, MPI_ORDER_C, MPI_INT, &type), show(type, 2);
    MPI_Type_free(&type);

    struct particle { double x; char tag; } particles[2] = {{rank, 'a' + rank}, {2.5 * rank, 'c' + rank}};
    MPI_Datatype fields[] = {MPI_DOUBLE, MPI_CHAR};
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct particle, tag)}, fields, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(particles, 2, type, 1, WORLD);

    // The displacements of a structure may lead to separate variables.
    double step = 0.5 * rank;
    char mode = 'p' + rank, packed[32];
    MPI_Aint at[2];
    MPI_Get_address(&step, &at[0]);
    MPI_Get_address(&mode, &at[1]);
    at[1] -= at[0], at[0] = 0;
    MPI_Type_create_struct(2, (int[]){1, 1}, at, fields, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(&step, 1, type, 1, WORLD);

    int position = 0, number = 7 * rank;
    MPI_Pack(&number, 1, MPI_INT, packed, sizeof packed, &position, WORLD);
    MPI_Bcast(packed, position, MPI_PACKED, 1, WORLD);
    position = 0;
    MPI_Unpack(packed, sizeof packed, &position, &number, 1, MPI_INT, WORLD);
    if (rank == 0) printf("%g %c %g %c %d\n", particles[1].x, particles[1].tag, step, mode, number);
    return MPI_Finalize();
}
