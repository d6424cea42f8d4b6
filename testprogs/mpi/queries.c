// flags: -n 4
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, n, flag, ranges[][3] = {{3, 0, -2}}, from[] = {0, MPI_PROC_NULL}, to[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 5) MPI_Win_fence(0, MPI_WIN_NULL);
    MPI_Group world, odd;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_range_incl(world, 1, ranges, &odd);
    MPI_Group_translate_ranks(odd, 2, from, world, to);
    MPI_Group_compare(world, odd, &n);
    if (rank % 2 == 0) return MPI_Finalize();

    MPI_Comm pair;
    MPI_Comm_create_group(MPI_COMM_WORLD, odd, 5, &pair);
    int ones[] = {1, 1}, places[] = {0, 4}, sent[] = {rank, 10 * rank}, got[2];
    MPI_Datatype ints[] = {MPI_INT, MPI_INT}, column, inner;
    MPI_Alltoallw(sent, ones, places, ints, got, ones, places, ints, pair);
    if (rank == 1) return MPI_Finalize();
    printf("%d %d %d, %d %d\n", to[0], to[1] == MPI_PROC_NULL, n == MPI_UNEQUAL, got[0], got[1]);

    int counts[3], combiner, arguments[3];
    MPI_Aint lower, extent;
    MPI_Type_vector(3, 2, -5, MPI_DOUBLE, &column);
    MPI_Type_get_true_extent(column, &lower, &extent);
    MPI_Type_get_envelope(column, &counts[0], &counts[1], &counts[2], &combiner);
    MPI_Type_get_contents(column, 3, 0, 1, arguments, NULL, &inner);
    printf("%ld %ld, %d %d %d %d, %d %d %d %d\n", (long)lower, (long)extent, counts[0], counts[1], counts[2],
           combiner == MPI_COMBINER_VECTOR, arguments[0], arguments[1], arguments[2], inner == MPI_DOUBLE);

    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(got, 1, MPI_INT, 0, 9, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &flag);
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Type_get_name(MPI_DOUBLE, name, &n);
    MPI_Reduce_local(sent, got, 2, MPI_INT, MPI_SUM);
    printf("%d %s %d %d\n", flag, name, got[0], got[1]);
    MPI_Finalize();
}
