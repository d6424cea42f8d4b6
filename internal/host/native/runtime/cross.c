/* Calls between the host and swsim. The two take turns at one mailbox. */
#include "bridge.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <x86intrin.h>

__thread uintptr_t swsim_stack_top;

static uint32_t intern(const struct trace *trace) {
    enum { PROBES = 32 };
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        uint32_t slot = ((trace->hash >> 40) + probe) % TRACES;
        struct trace *known = &swsim_mailbox->traces[slot];
        uint64_t hash = __atomic_load_n(&known->hash, __ATOMIC_RELAXED);
        if (hash == trace->hash)
            return slot + 1;
        if (hash == 0 && __sync_bool_compare_and_swap(&known->hash, 0, trace->hash)) {
            *known = *trace;
            return slot + 1;
        }
    }
    return 0;
}

/* swsim_trace returns the number of the calls that lead to a frame, or 0. Code without
 * frame pointers may leave anything in the chain, so each link must lead up the stack. */
uint32_t swsim_trace(void *frame) {
    struct trace trace = {1, {0}};
    uintptr_t top = swsim_stack_top;
    uintptr_t *link = frame;
    for (int depth = 0; depth < TRACE_DEPTH && in_window(link) && (uintptr_t)(link + 2) <= top; depth++) {
        trace.places[depth] = link[1] >> 32 == SEGMENT >> 32 ? link[1] : 1;
        trace.hash = (trace.hash << 9 | trace.hash >> 55) + trace.places[depth];
        if (link[0] <= (uintptr_t)link)
            break;
        link = (uintptr_t *)link[0];
    }
    trace.hash = trace.hash * 0x9e3779b97f4a7c15ul | 1;
    return intern(&trace);
}

static bool is_my_turn(void) { return __atomic_load_n(&swsim_mailbox->turn, __ATOMIC_SEQ_CST) == HOST; }

/* A short call is over before a sleep could begin. Yielding serves where the two share a processor. */
static void await_turn(void) {
    enum { SPIN_CYCLES = 6000, YIELD_CYCLES = 300000 };
    struct mailbox *m = swsim_mailbox;
    uint64_t start = __rdtsc();
    while (!is_my_turn()) {
        uint64_t waited = __rdtsc() - start;
        if (m->spins && waited < SPIN_CYCLES) {
            _mm_pause();
        } else if (waited < YIELD_CYCLES) {
            sched_yield();
        } else {
            __atomic_store_n(&m->sleeps[HOST], 1, __ATOMIC_SEQ_CST);
            syscall(SYS_futex, &m->turn, FUTEX_WAIT, SWSIM, NULL, NULL, 0);
            __atomic_store_n(&m->sleeps[HOST], 0, __ATOMIC_SEQ_CST);
        }
    }
}

/* exchange sends a message, and replaces it with swsim's next. */
static void exchange(struct message *message) {
    struct mailbox *m = swsim_mailbox;
    int error = errno;
    message->count = swsim_take_log(m->log);
    if (swsim_vector_resized)
        m->resized = __atomic_exchange_n(&swsim_vector_resized, false, __ATOMIC_SEQ_CST);
    message->thread = swsim_thread_number;
    m->message = *message;
    __atomic_store_n(&m->turn, SWSIM, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&m->sleeps[SWSIM], __ATOMIC_SEQ_CST))
        syscall(SYS_futex, &m->turn, FUTEX_WAKE, 1, NULL, NULL, 0);
    await_turn();
    *message = m->message;
    swsim_set_watching(message->watching);
    if (m->garbage)
        swsim_collect_garbage();
    errno = error;
}

/* There is one MPE, so one thread at a time is in simulated code. While that calls back, others may
 * enter. Their frames then lie above its own, and it must wait until they have returned. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool busy;
    int depth;
} mpe = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false, 0};

enum { NEW_CALL = 0 };

static int take_mpe(int depth) {
    pthread_mutex_lock(&mpe.lock);
    while (mpe.busy || (depth != NEW_CALL && mpe.depth != depth))
        pthread_cond_wait(&mpe.changed, &mpe.lock);
    mpe.busy = true;
    if (depth == NEW_CALL)
        depth = ++mpe.depth;
    pthread_mutex_unlock(&mpe.lock);
    return depth;
}

static void leave_mpe(int depth) {
    pthread_mutex_lock(&mpe.lock);
    mpe.busy = false;
    mpe.depth = depth;
    pthread_cond_broadcast(&mpe.changed);
    pthread_mutex_unlock(&mpe.lock);
}

static void flush_output(void) {
    if (__fpending(stdout) > 0)
        fflush(stdout);
}

void swsim_invoke(uint64_t target, struct registers *, const uint64_t *stack, size_t words);

/* An exception that leaves a call from simulated code takes the simulated frames with it. */
static void unwind(int *depth) {
    if (*depth == NEW_CALL)
        return;
    flush_output();
    take_mpe(*depth);
    exchange(&(struct message){.kind = UNWIND});
    leave_mpe(*depth - 1);
}

static void invoke(struct message *message, const uint64_t *stack, int depth) {
    __attribute__((cleanup(unwind))) int unfinished = depth;
    swsim_invoke(message->target, &message->registers, stack, message->count);
    unfinished = NEW_CALL;
}

/* swsim_cross sends a message, and serves calls until it has the answer. */
void swsim_cross(struct message *message) {
    if (swsim_forked) {
        fputs("swsim: a forked process cannot call simulated code\n", stderr);
        _exit(2);
    }
    if (message->kind == CALL)
        flush_output();
    int depth = take_mpe(NEW_CALL);
    for (exchange(message); message->kind != RETURN; exchange(message)) {
        uint64_t stack[message->count + 1];
        for (uint32_t i = 0; i < message->count; i++)
            stack[i] = swsim_mailbox->stack[i];
        leave_mpe(depth);
        if (message->kind == EXIT)
            exit(message->target);
        invoke(message, stack, depth);
        flush_output();
        take_mpe(depth);
        message->kind = RETURN;
    }
    leave_mpe(depth - 1);
}

uint64_t swsim_ask(enum kind kind, uint64_t argument, void *frame) {
    struct message message = {.kind = kind, .target = argument, .frame = (uintptr_t)frame, .trace = swsim_trace(frame)};
    swsim_cross(&message);
    return message.registers.integers[0];
}

void swsim_call(uint64_t target, struct registers *registers, void *frame) {
    struct message message = {.kind = CALL, .target = target, .frame = (uintptr_t)frame, .trace = swsim_trace(frame), .registers = *registers};
    swsim_cross(&message);
    *registers = message.registers;
}
