// flags: -n 4
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, count, class, all[20], sizes[] = {4, 4}, halves[] = {2, 2};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File file;
    MPI_Error_class(MPI_File_open(MPI_COMM_WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file), &class);
    if (rank == 0) printf("%d\n", class == MPI_ERR_NO_SUCH_FILE);

    // Each rank writes a quarter of a matrix after a header, and then a number in the order of the ranks.
    int starts[] = {rank / 2 * 2, rank % 2 * 2}, mine[4] = {10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3};
    MPI_Datatype quarter, dealt;
    MPI_Type_create_subarray(2, sizes, halves, starts, MPI_ORDER_C, MPI_INT, &quarter);
    MPI_Type_commit(&quarter);
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "unused_hint", "true");
    MPI_File_open(MPI_COMM_WORLD, "matrix", MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR, info, &file);
    MPI_Info_free(&info);
    if (rank == 2) MPI_File_write_at(file, 0, "head", 4, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 4, MPI_INT, quarter, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, mine, 3, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write(file, mine + 3, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 68, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    int ways[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK}, blocks[] = {1, MPI_DISTRIBUTE_DFLT_DARG};
    MPI_Type_create_darray(4, rank, 2, sizes, ways, blocks, halves, MPI_ORDER_C, MPI_INT, &dealt);
    MPI_Type_commit(&dealt);
    MPI_Offset size, position;
    MPI_Status status;
    MPI_Request request;
    MPI_File_open(MPI_COMM_WORLD, "matrix", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_get_size(file, &size);
    MPI_File_iread_at(file, 4, all, 20, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_seek(file, -8, MPI_SEEK_END);
    MPI_File_get_position(file, &position);
    MPI_File_read(file, mine, 4, MPI_INT, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    MPI_File_set_view(file, 4, MPI_INT, dealt, "native", MPI_INFO_NULL);
    MPI_File_read_at_all(file, 0, mine, 4, MPI_INT, &status);
    MPI_File_close(&file);
    if (rank == 3) {
        for (int i = 0; i < 20; i++) printf("%d ", all[i]);
        printf("\n%ld %ld %d: %d %d %d %d\n", (long)size, (long)position, count, mine[0], mine[1], mine[2], mine[3]);
    }
    MPI_Finalize();
}
