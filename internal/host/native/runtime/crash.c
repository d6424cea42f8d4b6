/* Leaves a backtrace in the mailbox when the host crashes, or when swsim asks where it is. */
#include "bridge.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { WHERE_SIGNAL = 62, SIGNAL_STACK_SIZE = 128 << 10, SECONDS_TO_DIE = 2 };

__thread char *swsim_stack_bottom;

static void name_library_code(void *pc, char *text, size_t size) {
    Dl_info info;
    text[0] = 0;
    if (in_window(pc) || !dladdr(pc, &info))
        return;
    const char *slash = strrchr(info.dli_fname, '/');
    snprintf(text, size, "%s %s", slash ? slash + 1 : info.dli_fname, info.dli_sname ? info.dli_sname : "");
}

static void record_frames(struct backtrace *record, char *pc) {
    enum { OWN_FRAMES = 4 };
    void *frames[FRAMES + OWN_FRAMES];
    record->frames[0].pc = (uintptr_t)pc + 1; /* as if it were a return address */
    record->frames[0].library[0] = 0;
    record->count = 1;
    name_library_code(pc, record->frames[0].library, sizeof record->frames[0].library);
    int count = backtrace(frames, FRAMES + OWN_FRAMES);
    int i = 0;
    while (i < count && frames[i] != pc)
        i++;
    for (i++; i < count && record->count < FRAMES; i++, record->count++) {
        record->frames[record->count].pc = (uintptr_t)frames[i];
        name_library_code((char *)frames[i] - 1, record->frames[record->count].library, sizeof record->frames[0].library);
    }
}

static void on_question(int number, siginfo_t *info, void *context) {
    (void)info;
    int error = errno;
    record_frames(&swsim_mailbox->backtrace, (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP]);
    __atomic_store_n(&swsim_mailbox->backtrace.signal, number, __ATOMIC_SEQ_CST);
    errno = error;
}

/* The host may be damaged in any way. If this fails too, or takes long, it dies with what it has. */
static void on_crash(int number, siginfo_t *info, void *context) {
    static bool has_crashed;
    if (__atomic_exchange_n(&has_crashed, true, __ATOMIC_SEQ_CST))
        sleep(SECONDS_TO_DIE); /* another thread came first */
    signal(SIGALRM, SIG_DFL);
    alarm(SECONDS_TO_DIE);
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    struct backtrace *record = &swsim_mailbox->backtrace;
    record->count = 0;
    record->signal = number;
    record->address = (uintptr_t)info->si_addr;
    record->overflow = number == SIGSEGV && swsim_stack_bottom && (uintptr_t)registers[REG_RSP] - PAGE < (uintptr_t)swsim_stack_bottom;
    if (number == SIGSEGV && (greg_t)record->address == registers[REG_RIP]) { /* a call of no function */
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += sizeof(greg_t);
    }
    record_frames(record, (char *)registers[REG_RIP]);
    fflush_unlocked(stdout);
    _exit(128 + number);
}

void *swsim_new_signal_stack(void) {
    void *stack = mmap(NULL, SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack != MAP_FAILED)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
    return stack;
}

void swsim_free_signal_stack(void *stack) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(stack, SIGNAL_STACK_SIZE);
}

void swsim_handle_crashes(bool wanted) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (!wanted)
        action = (struct sigaction){.sa_handler = SIG_DFL};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
}

void swsim_catch_crashes(void) {
    swsim_new_signal_stack();
    swsim_handle_crashes(true);
    sigaction(WHERE_SIGNAL, &(struct sigaction){.sa_sigaction = on_question, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART}, NULL);
}

/* The first backtrace loads the unwinder, which a damaged heap would prevent. */
__attribute__((constructor(101))) static void load_unwinder(void) {
    void *frame;
    backtrace(&frame, 1);
}
