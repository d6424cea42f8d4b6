/* The host's allocator. Its blocks lie in the window, and swsim finds the one at an address from
 * the table of pages. It grows down from the end of the window, towards swsim's own heap. */
#include "bridge.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define FRAME __builtin_frame_address(0)

enum { ALIGN = sizeof(struct block), MAX_TINY = 128, MAX_SMALL = 16 << 10, SMALL_RUN = 64 << 10, GUARD = 64 << 10 };

/* A freed block waits before it is used again, so that a stale pointer is seen to be one. */
struct quarantine {
    uint32_t oldest, newest, count;
    uint64_t bytes;
};

/* Tiny blocks that swsim has not seen are mostly strings and nodes. Their short wait keeps them in the cache. */
enum class { TINY, SMALL, LARGE };

struct run {
    uint32_t start, size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t spare_blocks[MAX_SMALL / ALIGN + 1]; /* lists, by stride */
static struct quarantine quarantines[3];             /* by class */
static struct run spare_runs[1 << 18];               /* in order of address */
static size_t spare_run_count;

void swsim_lock_heap(void) {
    if (swsim_threaded)
        pthread_mutex_lock(&lock);
}

void swsim_unlock_heap(void) {
    if (swsim_threaded)
        pthread_mutex_unlock(&lock);
}

static size_t round_up(size_t n, size_t step) { return (n + step - 1) & -step; }

/* Small strides have eight steps in each doubling. */
static size_t stride_for(size_t bytes) {
    if (bytes > MAX_SMALL)
        return round_up(bytes, PAGE);
    size_t step = (1ul << (64 - __builtin_clzl(bytes))) / 16;
    return round_up(bytes, step > ALIGN ? step : ALIGN);
}

static struct page *page_at(uint32_t place) { return &swsim_mailbox->pages[place / PAGE]; }

static void set_pages(uint32_t start, uint32_t size, struct page page) {
    for (uint32_t offset = 0; offset < size; offset += PAGE)
        *page_at(start + offset) = page;
}

static void drop_run(size_t i) {
    spare_run_count--;
    memmove(&spare_runs[i], &spare_runs[i + 1], (spare_run_count - i) * sizeof *spare_runs);
}

static void join_with_next(size_t i) {
    if (i + 1 < spare_run_count && spare_runs[i].start + spare_runs[i].size == spare_runs[i + 1].start) {
        spare_runs[i].size += spare_runs[i + 1].size;
        drop_run(i + 1);
    }
}

static void give_run(struct run run) {
    size_t i = 0;
    while (i < spare_run_count && spare_runs[i].start < run.start)
        i++;
    memmove(&spare_runs[i + 1], &spare_runs[i], (spare_run_count - i) * sizeof *spare_runs);
    spare_run_count++;
    spare_runs[i] = run;
    join_with_next(i);
    if (i > 0)
        join_with_next(i - 1);
}

/* take_run returns 0 if there is no room. Bytes that are fresh have never been used, and are zeros. */
static uint32_t take_run(uint32_t size, bool *fresh) {
    for (size_t i = spare_run_count; i-- > 0;) {
        struct run *run = &spare_runs[i];
        if (run->size >= size) {
            run->size -= size;
            uint32_t start = run->start + run->size;
            if (run->size == 0)
                drop_run(i);
            return start;
        }
    }
    for (;;) {
        uint64_t frontier = __atomic_load_n(&swsim_mailbox->frontier, __ATOMIC_SEQ_CST);
        uint32_t bottom = frontier, limit = frontier >> 32;
        uint32_t spare = spare_run_count > 0 && spare_runs[0].start == bottom ? spare_runs[0].size : 0;
        if (size - spare > bottom - limit)
            return 0;
        if (__sync_bool_compare_and_swap(&swsim_mailbox->frontier, frontier, frontier - (size - spare))) {
            if (spare)
                drop_run(0);
            *fresh = spare == 0;
            return bottom - (size - spare);
        }
    }
}

static void give_block(struct block *block, uint32_t stride) {
    if (stride > MAX_SMALL) {
        set_pages(place_of(block), stride, (struct page){0, 0});
        give_run((struct run){place_of(block), stride});
    } else {
        block->next = spare_blocks[stride / ALIGN];
        spare_blocks[stride / ALIGN] = place_of(block);
    }
}

static struct block *take_block(uint32_t stride, bool *fresh) {
    if (stride > MAX_SMALL) {
        uint32_t start = take_run(stride, fresh);
        if (!start)
            return NULL;
        set_pages(start, stride, (struct page){start, stride});
        return at(start);
    }
    uint32_t *spare = &spare_blocks[stride / ALIGN];
    if (!*spare) {
        bool ignored;
        uint32_t start = take_run(SMALL_RUN, &ignored);
        if (!start)
            return NULL;
        set_pages(start, SMALL_RUN, (struct page){start, stride});
        for (uint32_t i = (SMALL_RUN - ALIGN) / stride; i-- > 0;) {
            struct block *block = at(start + i * stride);
            block->state = 0;
            give_block(block, stride);
        }
    }
    struct block *block = at(*spare);
    *spare = block->next;
    __builtin_prefetch(at(*spare));
    return block;
}

static void release_oldest(struct quarantine *q) {
    struct block *block = at(q->oldest);
    uint32_t stride = page_at(q->oldest)->stride;
    q->oldest = block->next;
    __builtin_prefetch(at(q->oldest));
    q->count--;
    q->bytes -= stride;
    give_block(block, stride);
}

static void quarantine(struct block *block) {
    enum { LEAST_COUNT = 4 };
    static const uint64_t limits[] = {[TINY] = 16 << 10, [SMALL] = 256 << 10, [LARGE] = 8 << 20};
    uint32_t stride = page_at(place_of(block))->stride;
    enum class class = stride > MAX_SMALL ? LARGE : stride > MAX_TINY || block->object ? SMALL : TINY;
    struct quarantine *q = &quarantines[class];
    if (q->count++ == 0)
        q->oldest = place_of(block);
    else
        ((struct block *)at(q->newest))->next = place_of(block);
    q->newest = place_of(block);
    q->bytes += stride;
    while (q->count > LEAST_COUNT && q->bytes > limits[class])
        release_oldest(q);
}

/* The loader may allocate before the window is there. Such blocks are never freed. */
static _Alignas(ALIGN) char early[256 << 10];

static void *allocate_early(size_t size) {
    static size_t used;
    size_t start = used + ALIGN;
    if (size > sizeof early || start + size > sizeof early)
        return NULL;
    used = round_up(start + size, ALIGN);
    ((struct block *)(early + start))[-1].size = size;
    return early + start;
}

static bool is_early(const void *p) { return (size_t)((const char *)p - early) < sizeof early; }

static struct block *new_block(size_t bytes, bool *fresh) {
    swsim_lock_heap();
    struct block *block = take_block(stride_for(bytes), fresh);
    while (!block && quarantines[LARGE].count > 0) {
        release_oldest(&quarantines[LARGE]);
        block = take_block(stride_for(bytes), fresh);
    }
    swsim_unlock_heap();
    return block;
}

static void *allocate(size_t size, size_t align, bool zeroed, void *frame) {
    if (!swsim_mailbox)
        return allocate_early(size);
    if (align < ALIGN)
        align = ALIGN;
    bool fresh = false;
    struct block *block = NULL;
    if (size < WINDOW_END / 4 * 3 && align < WINDOW_END / 8)
        block = new_block(size + align + 1, &fresh); /* a pointer to its end is still inside it */
    if (!block) { /* swsim's heap may have a gap; else it knows whether the real machine would have room */
        errno = ENOMEM;
        return align > PAGE || swsim_forked ? NULL : (void *)swsim_ask(NO_ROOM, size, frame);
    }
    char *bytes = (char *)round_up((uintptr_t)(block + 1), align);
    *block = (struct block){.state = LIVE, .offset = bytes - (char *)block, .size = size, .allocated = swsim_trace(frame)};
    if (zeroed && !fresh)
        memset(bytes, 0, size);
    return bytes;
}

void *swsim_allocate(size_t size, size_t align, void *frame) { return allocate(size, align, false, frame); }

static struct block *block_around(const void *p) {
    struct page page = *page_at(place_of(p));
    if (!in_window(p) || page.stride == 0)
        return NULL;
    return at(place_of(p) - (place_of(p) - page.first) % page.stride);
}

/* Simulated code has a heap of its own, which only swsim knows. */
static bool is_simulated(const void *p) { return in_window(p) && place_of(p) < swsim_mailbox->frontier >> 32; }

static struct block *live_block(void *p, void *frame) {
    struct block *block = block_around(p);
    if (block && block->state == LIVE && (char *)block + block->offset == p)
        return block;
    swsim_ask(BAD_FREE, (uintptr_t)p, frame);
    return NULL;
}

static void tell_swsim(struct block *block) {
    struct mailbox *m = swsim_mailbox;
    m->freed[block->object % OBJECTS].trace = block->freed;
    uint32_t last;
    do {
        last = __atomic_load_n(&m->last_freed, __ATOMIC_SEQ_CST);
        m->freed[block->object % OBJECTS].next = last;
    } while (!__sync_bool_compare_and_swap(&m->last_freed, last, block->object));
}

static void release(void *p, void *frame) {
    if (!p || is_early(p))
        return;
    if (is_simulated(p)) {
        if (!swsim_forked)
            swsim_ask(FREE, (uintptr_t)p, frame);
        return;
    }
    struct block *block = live_block(p, frame);
    if (!block)
        return;
    block->state = FREED;
    block->freed = swsim_trace(frame);
    if (block->object)
        tell_swsim(block);
    swsim_lock_heap();
    quarantine(block);
    swsim_unlock_heap();
}

void swsim_collect_garbage(void) {
    swsim_lock_heap();
    while (swsim_mailbox->garbage) {
        struct block *block = at(swsim_mailbox->garbage);
        swsim_mailbox->garbage = block->next;
        quarantine(block);
    }
    swsim_unlock_heap();
}

static size_t size_of(void *p, void *frame) {
    if (!p)
        return 0;
    if (is_early(p))
        return ((struct block *)p)[-1].size;
    if (is_simulated(p))
        return swsim_ask(MEASURE, (uintptr_t)p, frame);
    struct block *block = live_block(p, frame);
    return block ? block->size : 0;
}

/* A block that swsim has seen always moves, since its object cannot change. */
static bool resize_in_place(void *p, size_t size) {
    struct block *block = swsim_mailbox ? block_around(p) : NULL;
    if (!block || block->state != LIVE || block->object || size < block->size || size >= page_at(place_of(block))->stride - block->offset)
        return false;
    block->size = size;
    return true;
}

PUBLIC void *malloc(size_t size) { return allocate(size, 0, false, FRAME); }
PUBLIC void free(void *p) { release(p, FRAME); }
PUBLIC void *valloc(size_t size) { return allocate(size, PAGE, false, FRAME); }
PUBLIC void *pvalloc(size_t size) { return allocate(round_up(size, PAGE), PAGE, false, FRAME); }
PUBLIC size_t malloc_usable_size(void *p) { return size_of(p, FRAME); }

static size_t power_of_two(size_t n) { return n <= 1 || n >> 63 ? n : 1ul << (64 - __builtin_clzl(n - 1)); }

PUBLIC void *memalign(size_t align, size_t size) { return allocate(size, power_of_two(align), false, FRAME); }
PUBLIC void *aligned_alloc(size_t align, size_t size) { return allocate(size, power_of_two(align), false, FRAME); }

PUBLIC int posix_memalign(void **result, size_t align, size_t size) {
    if (align < sizeof(void *) || align != power_of_two(align))
        return EINVAL;
    void *p = allocate(size, align, false, FRAME);
    if (!p)
        return ENOMEM;
    *result = p;
    return 0;
}

PUBLIC void *calloc(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    return allocate(bytes, 0, true, FRAME);
}

PUBLIC void *realloc(void *old, size_t size) {
    if (old && size == 0) {
        release(old, FRAME);
        return NULL;
    }
    if (old && resize_in_place(old, size))
        return old;
    size_t old_size = size_of(old, FRAME);
    void *moved = allocate(size, 0, false, FRAME);
    if (moved && old) {
        memcpy(moved, old, old_size < size ? old_size : size);
        release(old, FRAME);
    }
    return moved;
}

/* swsim_new_stack returns the lowest address of a stack, below which no access is allowed. */
char *swsim_new_stack(size_t size) {
    char *guard = allocate(GUARD + size, PAGE, false, NULL);
    if (!guard || is_simulated(guard))
        return NULL;
    block_around(guard)->state = STACK;
    mprotect(guard, GUARD, PROT_NONE);
    return guard + GUARD;
}

void swsim_free_stack(char *stack) {
    char *guard = stack - GUARD;
    mprotect(guard, GUARD, PROT_READ | PROT_WRITE);
    struct block *block = block_around(guard);
    if (block->object)
        tell_swsim(block);
    block->state = 0;
    swsim_lock_heap();
    give_block(block, page_at(place_of(block))->stride);
    swsim_unlock_heap();
}
