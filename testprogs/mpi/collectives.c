// flags: -n 4
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD
static int rank;

// show prints n values of every rank.
static void show(const char *name, int *values, int n) {
    int all[64];
    MPI_Gather(values, n, MPI_INT, all, n, MPI_INT, 0, WORLD);
    if (rank != 0) return;
    printf("%s:", name);
    for (int i = 0; i < 4 * n; i++) printf(i % n ? ",%d" : " %d", all[i]);
    puts("");
}

int main(void) {
    int in[10], out[16] = {0}, counts[] = {1, 2, 3, 4}, starts[] = {9, 7, 4, 0};
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    for (int i = 0; i < 10; i++) in[i] = 10 * rank + i;
    MPI_Scatter(in, 2, MPI_INT, out, 2, MPI_INT, 1, WORLD), show("scatter", out, 2);
    MPI_Scatterv(in, counts, starts, MPI_INT, out, rank + 1, MPI_INT, 2, WORLD), show("scatterv", out, 4);
    MPI_Bcast(out, 2, MPI_INT, 3, WORLD), show("bcast", out, 2);
    MPI_Allgatherv(in, rank + 1, MPI_INT, out, counts, starts, MPI_INT, WORLD), show("allgatherv", out, 10);
    out[rank] = -rank;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, 1, MPI_INT, WORLD), show("allgather", out, 4);
    MPI_Alltoall(in, 2, MPI_INT, out, 2, MPI_INT, WORLD), show("alltoall", out, 8);
    int mine[] = {rank + 1, rank + 1, rank + 1, rank + 1}, places[] = {0, 4, 8, 12};
    MPI_Alltoallv(in, counts, starts, MPI_INT, out, mine, places, MPI_INT, WORLD), show("alltoallv", out, 16);
    MPI_Scan(in + 1, out, 1, MPI_INT, MPI_SUM, WORLD), show("scan", out, 1);
    MPI_Exscan(in + 1, out, 1, MPI_INT, MPI_PROD, WORLD), out[0] *= rank > 0, show("exscan", out, 1);
    MPI_Reduce_scatter(in, out, counts, MPI_INT, MPI_SUM, WORLD), show("reduce_scatter", out, 1);
    MPI_Op ops[] = {MPI_MAX, MPI_MIN, MPI_SUM, MPI_PROD, MPI_LAND, MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
    for (int i = 0; i < 10; i++) {
        out[i] = 6 * rank - 5;
        MPI_Allreduce(MPI_IN_PLACE, out + i, 1, MPI_INT, ops[i], WORLD);
    }
    show("operators", out, 10);
    struct { double value; int index; } pairs[2] = {{rank % 2, rank}, {-rank, rank}}, best[2];
    float part = 0.25f * rank, total;
    MPI_Reduce(pairs, best, 2, MPI_DOUBLE_INT, MPI_MAXLOC, 0, WORLD);
    MPI_Reduce(&part, rank ? NULL : &total, 1, MPI_FLOAT, MPI_SUM, 0, WORLD);
    if (rank == 0) printf("%g at %d, %g at %d, %g\n", best[0].value, best[0].index, best[1].value, best[1].index, total);
    return MPI_Finalize();
}
