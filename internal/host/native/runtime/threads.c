/* Gives each thread a stack in the window, so that simulated code can reach its variables. */
#include "bridge.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

bool swsim_threaded;

/* A thread's number chooses its core group. It is the lowest that is free, and 0 for main and
 * for the threads that libraries start for themselves, before main or in MPI_Init. */
__thread uint16_t swsim_thread_number;
bool swsim_numbers_threads;

struct thread {
    struct thread *next;
    pthread_t handle;
    pid_t id; /* 0 until it has started */
    bool needs_join;
    uint16_t number; /* 0 once it has been joined */
    char *stack;
    size_t stack_size;
    void *(*function)(void *);
    void *argument;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *threads;

static bool is_gone(const struct thread *t) {
    pid_t id = __atomic_load_n(&t->id, __ATOMIC_SEQ_CST);
    return !t->needs_join && id != 0 && syscall(SYS_tgkill, getpid(), id, 0) != 0;
}

static void free_old_stacks(void) {
    for (struct thread **link = &threads; *link;) {
        struct thread *t = *link;
        if (is_gone(t)) {
            *link = t->next;
            swsim_free_stack(t->stack);
            free(t);
        } else {
            link = &t->next;
        }
    }
}

static uint16_t free_number(void) {
    uint16_t number = 1;
    for (const struct thread *t = threads; t;) {
        if (t->number == number) {
            number++;
            t = threads;
        } else {
            t = t->next;
        }
    }
    return number;
}

static void end(void *signal_stack) {
    swsim_free_signal_stack(signal_stack);
    __atomic_sub_fetch(&swsim_mailbox->threads, 1, __ATOMIC_SEQ_CST);
}

static void *swsim_thread(void *argument) {
    struct thread *t = argument;
    swsim_thread_number = t->number;
    swsim_stack_bottom = t->stack;
    swsim_stack_top = (uintptr_t)t->stack + t->stack_size;
    __atomic_store_n(&t->id, syscall(SYS_gettid), __ATOMIC_SEQ_CST);
    void *result;
    pthread_cleanup_push(end, swsim_new_signal_stack());
    result = t->function(t->argument);
    pthread_cleanup_pop(true);
    return result;
}

PUBLIC int pthread_create(pthread_t *handle, const pthread_attr_t *wanted, void *(*function)(void *), void *argument) {
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) = swsim_next(__func__);
    swsim_threaded = true;
    pthread_attr_t attributes;
    if (wanted)
        attributes = *wanted;
    else
        pthread_attr_init(&attributes);
    int detach_state;
    pthread_attr_getdetachstate(&attributes, &detach_state);
    struct thread *t = malloc(sizeof *t);
    *t = (struct thread){.needs_join = detach_state == PTHREAD_CREATE_JOINABLE, .function = function, .argument = argument};
    pthread_attr_getstacksize(&attributes, &t->stack_size);
    t->stack = swsim_new_stack(t->stack_size);
    if (!t->stack) {
        free(t);
        return EAGAIN;
    }
    pthread_attr_setstack(&attributes, t->stack, t->stack_size);

    pthread_mutex_lock(&lock);
    free_old_stacks();
    t->number = swsim_numbers_threads ? free_number() : 0;
    __atomic_add_fetch(&swsim_mailbox->threads, 1, __ATOMIC_SEQ_CST);
    int error = create(handle, &attributes, swsim_thread, t);
    if (error) {
        __atomic_sub_fetch(&swsim_mailbox->threads, 1, __ATOMIC_SEQ_CST);
        swsim_free_stack(t->stack);
        free(t);
    } else {
        t->handle = *handle;
        t->next = threads;
        threads = t;
    }
    pthread_mutex_unlock(&lock);
    return error;
}

static int let_go(pthread_t handle, bool has_ended, int error) {
    pthread_mutex_lock(&lock);
    for (struct thread *t = threads; t && !error; t = t->next) {
        if (pthread_equal(t->handle, handle)) {
            t->needs_join = false;
            if (has_ended)
                t->number = 0;
        }
    }
    pthread_mutex_unlock(&lock);
    return error;
}

PUBLIC int pthread_join(pthread_t handle, void **result) {
    int (*join)(pthread_t, void **) = swsim_next(__func__);
    return let_go(handle, true, join(handle, result));
}

PUBLIC int pthread_detach(pthread_t handle) {
    int (*detach)(pthread_t) = swsim_next(__func__);
    return let_go(handle, false, detach(handle));
}
