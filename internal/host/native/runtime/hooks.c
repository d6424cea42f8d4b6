/* Takes the calls of hooks out of hot code while no CPE runs, and puts them back at a spawn.
 * One byte turns "call hook" into "test $offset, %eax", so other threads may be running that code. */
#include "bridge.h"

#include <pthread.h>
#include <sys/mman.h>

enum { CALL_OPCODE = 0xe8, TEST_OPCODE = 0xa9, CALL_SIZE = 5 };

bool swsim_watching;
__thread int swsim_idle_calls;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t *removed[1 << 16];
static size_t removed_count;

/* If the system forbids this, the hooks stay, which costs only time. */
static bool make_writable(uint8_t *code) {
    static uintptr_t latest;
    uintptr_t page = (uintptr_t)code & -(uintptr_t)PAGE;
    if (page != latest && mprotect((void *)page, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    latest = page;
    return true;
}

void swsim_remove_call(void *hook, uint8_t *return_address) {
    uint8_t *call = return_address - CALL_SIZE;
    int32_t offset;
    __builtin_memcpy(&offset, call + 1, sizeof offset);
    swsim_idle_calls = 0;
    if (return_address + offset != hook || pthread_mutex_trylock(&lock) != 0)
        return;
    bool has_room = removed_count < sizeof removed / sizeof *removed;
    if (*call == CALL_OPCODE && !swsim_watching && has_room && make_writable(call)) {
        *call = TEST_OPCODE;
        removed[removed_count++] = call;
    }
    pthread_mutex_unlock(&lock);
}

void swsim_set_watching(bool wanted) {
    if (wanted == swsim_watching)
        return;
    pthread_mutex_lock(&lock);
    swsim_watching = wanted;
    while (removed_count > 0)
        *removed[--removed_count] = CALL_OPCODE;
    pthread_mutex_unlock(&lock);
}
