/* What a native host shares with swsim. mailbox.go declares the same records.
 *
 * The window is the program's main memory, which both processes map. A place is the low
 * 32 bits of an address in it. A linked program holds this runtime, so a change to any
 * record needs a new VERSION. */
#ifndef SWSIM_BRIDGE_H
#define SWSIM_BRIDGE_H
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)
#define PUBLIC __attribute__((visibility("default")))
#define REPLACEABLE __attribute__((weak, visibility("default")))

enum { VERSION = 1 };

#define SEGMENT 0x5000000000ul
#define WINDOW_START 0x30000000ul
#define WINDOW_END 0xffff0000ul

enum { PAGE = 4096, TRACES = 1 << 18, TRACE_DEPTH = 14, LOG_SIZE = 4096, STACK_WORDS = 4096, OBJECTS = 1 << 22, FRAMES = 64 };

enum turn { HOST, SWSIM };

/* What a message says. Each but RETURN and EXIT is answered by a RETURN. */
enum kind { RETURN, CALL, HELLO, EXIT, FLUSH, POLL, FREE, MEASURE, NO_ROOM, BAD_FREE, JOIN, MEET, LEAVE, ABORT, UNWIND };

/* The registers of a call. Results come back in the first two of each kind. */
struct registers {
    uint64_t integers[6], floats[8];
};

struct message {
    uint32_t kind;
    uint32_t trace;    /* where the host is */
    uint32_t count;    /* from the host, of accesses; to the host, of stack words */
    uint16_t watching; /* to the host: CPEs are running */
    uint16_t thread;   /* from the host: see swsim_thread_number */
    uint64_t target;
    uint64_t frame; /* the host's frame pointer; stack arguments follow its return address */
    struct registers registers;
};

enum access_kind { READ, WRITE, POLLING_READ, SIGNALLING_WRITE, UPDATE };

struct access {
    uint32_t place, size, trace, kind;
};

/* A trace is the places of some return addresses, innermost first. */
struct trace {
    uint64_t hash;
    uint32_t places[TRACE_DEPTH];
};

/* A page of the heap belongs to a run of equal blocks, which may be just one. */
struct page {
    uint32_t first, stride; /* both 0 where there is no block */
};

enum block_state { LIVE = 0x4c495645, FREED = 0x46524545, STACK = 0x5354414b };

/* A block's header also keeps it apart from the one before. */
struct block {
    uint32_t state;
    uint32_t offset, size; /* of the program's bytes */
    uint32_t allocated, freed; /* traces */
    uint32_t object; /* its identity, once swsim has seen it */
    uint32_t next;   /* the place of the next block in some list */
    uint32_t length; /* the bytes of a std::vector's elements, or 0. prelude.h stores it */
};

/* A backtrace is taken at a crash, or when swsim asks where the host is. */
struct backtrace {
    uint32_t signal, count;
    uint64_t address;
    uint32_t overflow, unused;
    struct {
        uint64_t pc;
        char library[120]; /* "function in file", outside the executable */
    } frames[FRAMES];
};

struct mailbox {
    uint32_t version, pid;
    uint32_t spins; /* each side has a processor to spin on */
    uint32_t threads;
    uint64_t stack_size;
    /* swsim's heap ends at the place in the upper half, and the host's starts at that in the lower. */
    uint64_t frontier;
    uint32_t last_freed; /* the identity of a block that the host has freed, in a list */
    uint32_t garbage;    /* the place of a block that simulated code has freed, in a list */
    uint32_t logged;     /* counts the host's accesses */
    uint32_t resized;    /* a vector that swsim has seen has a new length */
    uint32_t unused[4];

    uint32_t turn, sleeps[2], unused_too;
    struct message message;
    uint64_t stack[STACK_WORDS];
    struct access log[LOG_SIZE];
    struct backtrace backtrace;
    char text[1024];
    struct {
        uint32_t next, trace;
    } freed[OBJECTS];
    struct page pages[1 << 20];
    struct trace traces[TRACES];
};

extern struct mailbox *swsim_mailbox;
extern int swsim_memory_file;
extern char *swsim_data_start; /* of the pages of the executable that are shared */
extern bool swsim_threaded, swsim_forked, swsim_watching;
extern __thread uintptr_t swsim_stack_top;
extern char __executable_start[], etext[], _end[];

static inline void *at(uint32_t place) { return (void *)(SEGMENT + place); }
static inline uint32_t place_of(const volatile void *p) { return (uint32_t)(uintptr_t)p; }
static inline bool in_window(const volatile void *p) { return (uintptr_t)p - SEGMENT - WINDOW_START < WINDOW_END - WINDOW_START; }

/* start.c */
_Noreturn void swsim_fail(const char *what);
void *swsim_next(const char *name);

/* keeper.c */
void swsim_keep(void);

/* cross.c */
void swsim_cross(struct message *);
uint64_t swsim_ask(enum kind, uint64_t argument, void *frame);
uint32_t swsim_trace(void *frame);

/* heap.c */
void *swsim_allocate(size_t size, size_t align, void *frame);
void swsim_collect_garbage(void);
char *swsim_new_stack(size_t size);
void swsim_free_stack(char *stack);
void swsim_lock_heap(void), swsim_unlock_heap(void);

/* new.c */
extern bool swsim_vector_resized;
void swsim_watch_vectors(void);

/* crash.c */
void swsim_catch_crashes(void);
void swsim_handle_crashes(bool wanted);
void *swsim_new_signal_stack(void);
void swsim_free_signal_stack(void *);
extern __thread char *swsim_stack_bottom;

/* accesses.c */
uint32_t swsim_take_log(struct access *);

/* hooks.c */
extern __thread int swsim_idle_calls;
void swsim_remove_call(void *hook, uint8_t *return_address);
void swsim_set_watching(bool wanted);

/* threads.c */
extern __thread uint16_t swsim_thread_number;
extern bool swsim_numbers_threads;

/* fork.c */
void swsim_prepare_forks(void);

#pragma GCC visibility pop
#endif
