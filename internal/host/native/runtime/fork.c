/* After a fork, both processes would share the window, which holds their stack and heap.
 * So the child takes a private copy, on a stack outside it, while the parent waits. */
#include "bridge.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

pid_t __fork(void);

bool swsim_forked;

/* A fork in progress. It lies outside the window, at the bottom of the stack that it runs on. */
struct forking {
    ucontext_t caller, own;
    pid_t child;
    int error;
    int copied[2];        /* a pipe, which the child closes when it has its copy */
    char descriptor[1024]; /* the start of the thread's, where the system stores the child's id */
};

static __thread struct forking *forking;

/* privatize replaces a shared range with a copy. Pages that were never touched stay so. */
static void privatize(char *start, char *end, off_t offset) {
    char *copy = mmap(NULL, end - start, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (copy == MAP_FAILED)
        swsim_fail("fork");
    off_t limit = offset + (end - start);
    for (off_t from = lseek(swsim_memory_file, offset, SEEK_DATA); from >= 0 && from < limit; from = lseek(swsim_memory_file, from, SEEK_DATA)) {
        off_t to = lseek(swsim_memory_file, from, SEEK_HOLE);
        ssize_t length = pread(swsim_memory_file, copy + (from - offset), (to < limit ? to : limit) - from, from);
        if (length <= 0)
            swsim_fail("fork");
        from += length;
    }
    if (mremap(copy, end - start, end - start, MREMAP_MAYMOVE | MREMAP_FIXED, start) == MAP_FAILED)
        swsim_fail("fork");
}

static void before(void) {
    if (!forking)
        return;
    memcpy(forking->descriptor, (void *)pthread_self(), sizeof forking->descriptor);
    swsim_lock_heap();
}

static void in_child(void) {
    if (!forking)
        return;
    char *data = swsim_data_start;
    privatize(at(WINDOW_START), __executable_start, WINDOW_START);
    privatize(data, at(WINDOW_END), place_of(data));
    privatize((char *)swsim_mailbox, (char *)swsim_mailbox + (sizeof *swsim_mailbox + PAGE - 1) / PAGE * PAGE, 0);
    swsim_forked = true;
    swsim_watching = false;
    swsim_handle_crashes(false);
    swsim_unlock_heap();
    close(forking->copied[0]);
    close(forking->copied[1]);
}

static void in_parent(void) {
    if (!forking)
        return;
    char nothing;
    close(forking->copied[1]);
    while (read(forking->copied[0], &nothing, 1) < 0 && errno == EINTR)
        continue;
    close(forking->copied[0]);
    if (in_window((void *)pthread_self()))
        memcpy((void *)pthread_self(), forking->descriptor, sizeof forking->descriptor);
    swsim_unlock_heap();
}

/* These are the first handlers, so they run nearest to the fork itself. */
void swsim_prepare_forks(void) { pthread_atfork(before, in_parent, in_child); }

static void fork_outside_window(void) {
    struct forking *f = forking;
    f->child = __fork();
    f->error = errno;
}

PUBLIC pid_t fork(void) {
    enum { STACK_SIZE = 1 << 20 };
    if (swsim_forked)
        return __fork();
    struct forking *f = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (f == MAP_FAILED)
        return -1;
    f->child = -1;
    f->error = EMFILE;
    if (pipe2(f->copied, O_CLOEXEC) == 0) {
        getcontext(&f->own);
        f->own.uc_stack = (stack_t){.ss_sp = f + 1, .ss_size = STACK_SIZE - sizeof *f};
        f->own.uc_link = &f->caller;
        makecontext(&f->own, fork_outside_window, 0);
        forking = f;
        swapcontext(&f->caller, &f->own);
        forking = NULL;
    }
    pid_t child = f->child;
    errno = f->error;
    munmap(f, STACK_SIZE);
    return child;
}
