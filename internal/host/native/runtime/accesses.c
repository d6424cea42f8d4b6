/* Lists what the host reads and writes while CPEs are running. The compiler calls these
 * hooks before each access, under -fsanitize=thread. At other times they return at once. */
#include "bridge.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>

#define FRAME __builtin_frame_address(0)

/* A spot is one access in the code, with its latest entry, which a loop goes on extending. */
struct spot {
    uintptr_t pc, frame;
    uint64_t serial; /* of the entry */
    uint32_t trace;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct access entries[LOG_SIZE];
static uint32_t count;
static uint64_t first_serial = 1; /* of entries[0] */
static uint64_t open_serial = 1;  /* earlier entries precede a synchronisation, and cannot grow */
static struct spot spots[1024];

static void lock_log(void) {
    if (swsim_threaded)
        pthread_mutex_lock(&lock);
}

static void unlock_log(void) {
    if (swsim_threaded)
        pthread_mutex_unlock(&lock);
}

uint32_t swsim_take_log(struct access *into) {
    lock_log();
    uint32_t taken = count;
    for (uint32_t i = 0; i < taken; i++)
        into[i] = entries[i];
    count = 0;
    open_serial = first_serial += taken;
    unlock_log();
    return taken;
}

/* A loop that does nothing for a long time but read one word is polling it, volatile or not. */
static bool only_repeats(const struct spot *spot) {
    enum { POLLING_CYCLES = 30000000 };
    static const struct spot *last;
    static uint64_t since;
    if (spot != last) {
        last = spot;
        since = 0;
        return false;
    }
    if (since == 0)
        since = __rdtsc();
    return __rdtsc() - since > POLLING_CYCLES;
}

enum outcome { LISTED, LOG_IS_FULL, MUST_YIELD };

static enum outcome list(uint32_t place, uint32_t size, enum access_kind *kind, uintptr_t *frame) {
    struct spot *spot = &spots[(frame[1] + *kind) % (sizeof spots / sizeof *spots)];
    bool is_known = spot->pc == frame[1] && spot->frame == frame[0] && spot->serial >= first_serial;
    if (is_known) {
        struct access *entry = &entries[spot->serial - first_serial];
        bool is_same = entry->place == place && entry->size == size;
        if (is_same && *kind == READ && only_repeats(spot))
            *kind = entry->kind = POLLING_READ;
        if (is_same && (*kind == POLLING_READ || *kind == UPDATE))
            return MUST_YIELD;
        bool adjoins = place <= entry->place + entry->size && entry->place <= place + size;
        if (adjoins && *kind <= WRITE && entry->kind == *kind && spot->serial >= open_serial) {
            uint32_t end = entry->place + entry->size > place + size ? entry->place + entry->size : place + size;
            entry->place = entry->place < place ? entry->place : place;
            entry->size = end - entry->place;
            if (!is_same)
                only_repeats(NULL);
            return LISTED;
        }
    }
    if (count == LOG_SIZE)
        return LOG_IS_FULL;
    *spot = (struct spot){frame[1], frame[0], first_serial + count, is_known ? spot->trace : swsim_trace(frame)};
    entries[count++] = (struct access){place, size, spot->trace, *kind};
    if (*kind > WRITE)
        open_serial = first_serial + count;
    only_repeats(NULL);
    return LISTED;
}

/* The access follows this call, so it is listed after any turn that the CPEs get here. */
static __attribute__((noinline)) void note(const volatile void *p, size_t size, enum access_kind kind, void *frame) {
    if (!in_window(p) || size == 0)
        return;
    swsim_mailbox->logged++;
    for (;;) {
        lock_log();
        enum outcome outcome = list(place_of(p), size, &kind, frame);
        unlock_log();
        if (outcome == LISTED)
            return;
        swsim_ask(outcome == MUST_YIELD ? POLL : FLUSH, 0, frame);
    }
}

#define NOTE(p, size, kind)                       \
    do {                                          \
        if (__builtin_expect(swsim_watching, 0))  \
            note(p, size, kind, FRAME);           \
    } while (0)

/* One idle call in this many is removed, so hot ones go first, and removing costs little beside making them. */
enum { IDLE_CALLS = 8191 };

#define HOOK(name, size, kind)                                                   \
    void __tsan_##name##size(void *p) {                                          \
        if (__builtin_expect(swsim_watching, 0))                                 \
            note(p, size, kind, FRAME);                                          \
        else if (__builtin_expect(++swsim_idle_calls >= IDLE_CALLS, 0))          \
            swsim_remove_call(__tsan_##name##size, __builtin_return_address(0)); \
    }

#define HOOKS(size)                                     \
    HOOK(read, size, READ)                              \
    HOOK(write, size, WRITE)                            \
    HOOK(unaligned_read, size, READ)                    \
    HOOK(unaligned_write, size, WRITE)                  \
    HOOK(volatile_read, size, POLLING_READ)             \
    HOOK(volatile_write, size, SIGNALLING_WRITE)        \
    HOOK(unaligned_volatile_read, size, POLLING_READ)   \
    HOOK(unaligned_volatile_write, size, SIGNALLING_WRITE)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

void __tsan_init(void) {}
void __tsan_vptr_update(void *p) { NOTE(p, sizeof p, WRITE); }
void __tsan_vptr_read(void *p) { NOTE(p, sizeof p, READ); }
void __tsan_read_range(void *p, size_t size) { NOTE(p, size, READ); }
void __tsan_write_range(void *p, size_t size) { NOTE(p, size, WRITE); }
void __tsan_atomic_thread_fence(void) { __sync_synchronize(); }
void __tsan_atomic_signal_fence(void) {}

#define UPDATE_HOOK(bits, name, builtin)                                          \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *p, uint##bits##_t value) { \
        NOTE(p, sizeof *p, UPDATE);                                               \
        return builtin(p, value, __ATOMIC_SEQ_CST);                               \
    }

#define COMPARE_HOOK(bits, name)                                                                          \
    bool __tsan_atomic##bits##_##name(uint##bits##_t *p, uint##bits##_t *old, uint##bits##_t value) {     \
        NOTE(p, sizeof *p, UPDATE);                                                                       \
        return __atomic_compare_exchange_n(p, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);     \
    }

#define ATOMIC_HOOKS(bits)                                                                                         \
    uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *p) {                                                 \
        NOTE(p, sizeof *p, POLLING_READ);                                                                          \
        return __atomic_load_n(p, __ATOMIC_SEQ_CST);                                                               \
    }                                                                                                              \
    void __tsan_atomic##bits##_store(uint##bits##_t *p, uint##bits##_t value) {                                    \
        NOTE(p, sizeof *p, SIGNALLING_WRITE);                                                                      \
        __atomic_store_n(p, value, __ATOMIC_SEQ_CST);                                                              \
    }                                                                                                              \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(uint##bits##_t *p, uint##bits##_t old, uint##bits##_t value) { \
        NOTE(p, sizeof *p, UPDATE);                                                                                \
        return __sync_val_compare_and_swap(p, old, value);                                                         \
    }                                                                                                              \
    COMPARE_HOOK(bits, compare_exchange_strong)                                                                    \
    COMPARE_HOOK(bits, compare_exchange_weak)                                                                      \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                                               \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                                               \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                                               \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                                               \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                                 \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                                               \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

/* Watched code calls these in place of the C library's. */
void *__tsan_memcpy(void *to, const void *from, size_t size) {
    NOTE(from, size, READ);
    NOTE(to, size, WRITE);
    return memcpy(to, from, size);
}

void *__tsan_memmove(void *to, const void *from, size_t size) {
    NOTE(from, size, READ);
    NOTE(to, size, WRITE);
    return memmove(to, from, size);
}

void *__tsan_memset(void *to, int byte, size_t size) {
    NOTE(to, size, WRITE);
    return memset(to, byte, size);
}

int __tsan_memcmp(const void *a, const void *b, size_t size) {
    NOTE(a, size, READ);
    NOTE(b, size, READ);
    return memcmp(a, b, size);
}

size_t __tsan_fread(void *to, size_t size, size_t count, FILE *file) {
    NOTE(to, size * count, WRITE);
    return fread(to, size, count, file);
}

size_t __tsan_fwrite(const void *from, size_t size, size_t count, FILE *file) {
    NOTE(from, size * count, READ);
    return fwrite(from, size, count, file);
}
