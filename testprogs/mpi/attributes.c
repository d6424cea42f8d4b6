// flags: -n 2
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int rank;

int twice(MPI_Comm comm, int key, void *extra, void *in, void *out, int *flag) {
    int *copy = malloc(sizeof *copy);
    *copy = *(int *)in * *(int *)extra;
    *(int **)out = copy;
    *flag = 1;
    return MPI_SUCCESS;
}

int drop(MPI_Comm comm, int key, void *value, void *extra) {
    int size;
    MPI_Comm_size(comm, &size);
    if (rank == 0) printf("drop %d of %d ranks\n", *(int *)value, size);
    free(value);
    return MPI_SUCCESS;
}

int *number(int n) {
    int *p = malloc(sizeof n);
    *p = n;
    return p;
}

int main(int argc, char **argv) {
    int two = 2, key, shared, kept, flags[3], *values[3], *limit;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_keyval(twice, drop, &key, &two);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &shared, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &kept, NULL);
    MPI_Comm first, second;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &first);
    MPI_Comm_set_attr(first, key, number(1));
    MPI_Comm_set_attr(first, key, number(5));
    MPI_Comm_set_attr(first, shared, &two);
    MPI_Comm_set_attr(first, kept, &two);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, number(7));
    MPI_Comm_dup(first, &second);
    MPI_Comm_get_attr(second, key, &values[0], &flags[0]);
    MPI_Comm_get_attr(second, shared, &values[1], &flags[1]);
    MPI_Comm_get_attr(second, kept, &values[2], &flags[2]);
    if (rank == 0) printf("%d %d %d: %d %d\n", flags[0], flags[1], flags[2], *values[0], *values[1]);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &limit, &flags[0]);
    if (rank == 0) printf("%d\n", flags[0] && *limit >= 32767);
    MPI_Comm_free(&second);
    MPI_Comm_delete_attr(first, key);
    MPI_Finalize();
}
