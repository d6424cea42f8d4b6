/* Under the system's MPI each rank has a swsim of its own. As soon as MPI has started, this
 * tells them all where that of rank 0 collects their findings. */
#include "bridge.h"

#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool on_one_computer(void) {
    char own[256] = "", first[sizeof own];
    gethostname(own, sizeof own - 1);
    memcpy(first, own, sizeof own);
    PMPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    int same = strcmp(own, first) == 0, all_same;
    PMPI_Allreduce(&same, &all_same, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return all_same;
}

static int introduce(int error) {
    static bool is_done;
    swsim_numbers_threads = true;
    if (error != MPI_SUCCESS || is_done)
        return error;
    is_done = true;
    int rank, size;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    swsim_cross(&(struct message){.kind = JOIN, .registers.integers = {rank, size, on_one_computer()}});
    PMPI_Bcast(swsim_mailbox->text, sizeof swsim_mailbox->text, MPI_CHAR, 0, MPI_COMM_WORLD);
    swsim_ask(MEET, 0, NULL);
    return error;
}

/* The library's Fortran routines call one name or the other. */
PUBLIC int PMPI_Init(int *argc, char ***argv) {
    int (*init)(int *, char ***) = swsim_next(__func__);
    swsim_numbers_threads = false;
    return introduce(init(argc, argv));
}

PUBLIC int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int (*init)(int *, char ***, int, int *) = swsim_next(__func__);
    swsim_numbers_threads = false;
    return introduce(init(argc, argv, required, provided));
}

PUBLIC int PMPI_Finalize(void) {
    int (*finalize)(void) = swsim_next(__func__);
    int error = finalize();
    swsim_ask(LEAVE, 0, NULL);
    return error;
}

/* The launcher would kill the ranks before their findings are merged. */
PUBLIC int PMPI_Abort(MPI_Comm ranks, int code) {
    (void)ranks;
    fflush(NULL);
    return swsim_ask(ABORT, code, __builtin_frame_address(0));
}

REPLACEABLE int MPI_Abort(MPI_Comm ranks, int code) { return PMPI_Abort(ranks, code); }
REPLACEABLE int MPI_Finalize(void) { return PMPI_Finalize(); }
REPLACEABLE int MPI_Init(int *argc, char ***argv) { return PMPI_Init(argc, argv); }
REPLACEABLE int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) { return PMPI_Init_thread(argc, argv, required, provided); }
