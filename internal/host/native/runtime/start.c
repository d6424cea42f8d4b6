/* Moves the host's data, stack and arguments into the window before any of its code runs. */
#include "bridge.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

struct mailbox *swsim_mailbox;
int swsim_memory_file;
char *swsim_data_start;

void swsim_fail(const char *what) {
    dprintf(STDERR_FILENO, "swsim: the native host cannot %s: %s\n", what, strerror(errno));
    _exit(3);
}

/* swsim_next returns the function of the system's libraries that one of ours replaces. */
void *swsim_next(const char *name) {
    void *function = dlsym(RTLD_NEXT, name);
    if (!function)
        swsim_fail(name);
    return function;
}

static char *page_start(const void *p) { return (char *)((uintptr_t)p & -(uintptr_t)PAGE); }
static char *page_end(const void *p) { return page_start((const char *)p + PAGE - 1); }

static void share(int file, char *start, char *end) {
    if (mmap(start, end - start, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, place_of(start)) == MAP_FAILED)
        swsim_fail("map the program's memory");
}

static void copy_out(int file, char *start, char *end) {
    while (start < end) {
        ssize_t written = pwrite(file, start, end - start, place_of(start));
        if (written <= 0)
            swsim_fail("copy its data");
        start += written;
    }
}

/* The loader has written to a few of the pages that start as zeros. The rest may be gigabytes. */
static void copy_touched(int file, char *start, char *end) {
    unsigned char touched[4096];
    while (start < end) {
        size_t pages = (size_t)(end - start) / PAGE;
        if (pages > sizeof touched)
            pages = sizeof touched;
        if (mincore(start, pages * PAGE, touched) != 0)
            memset(touched, 1, pages);
        for (size_t i = 0; i < pages; i++, start += PAGE)
            if (touched[i] & 1)
                copy_out(file, start, start + PAGE);
    }
}

/* Nothing may be stored in a static variable from the copy of its page until that is shared. */
static void share_image(int file) {
    const Elf64_Ehdr *header = (const void *)__executable_start;
    const Elf64_Phdr *segments = (const void *)(__executable_start + header->e_phoff);
    char *image_end = NULL;
    for (const Elf64_Phdr *s = segments; s < segments + header->e_phnum; s++) {
        if (s->p_type != PT_LOAD)
            continue;
        char *start = (char *)s->p_vaddr;
        image_end = page_end(start + s->p_memsz);
        if (s->p_flags & PF_X)
            continue;
        copy_out(file, page_start(start), page_end(start + s->p_filesz));
        copy_touched(file, page_end(start + s->p_filesz), image_end);
        if (!(s->p_flags & PF_W))
            continue;
        share(file, page_start(start), image_end);
        if (!swsim_data_start)
            swsim_data_start = page_start(start);
    }
    share(file, at(WINDOW_START), __executable_start);
    share(file, image_end, at(WINDOW_END));
}

static const char *find_variable(char **environment, const char *prefix) {
    for (; *environment; environment++)
        if (strncmp(*environment, prefix, strlen(prefix)) == 0)
            return *environment + strlen(prefix);
    return "";
}

/* Simulated functions have addresses of their own. Each gets code there that calls it. */
static void map_entry_points(const uint64_t *addresses, size_t count) {
    extern char swsim_enter[];
    for (size_t i = 0; i < count; i++) {
        char *page = mmap(page_start((void *)addresses[i]), PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
        if (page == MAP_FAILED)
            swsim_fail("map a function of the program");
        struct __attribute__((packed)) {
            uint16_t load_r11;
            uint64_t target;
            uint16_t jump;
            uint32_t offset;
            void *to;
        } code = {0xbb49, addresses[i], 0x25ff, 0, swsim_enter};
        memcpy((void *)addresses[i], &code, sizeof code);
        if (mprotect(page, PAGE, PROT_READ | PROT_EXEC) != 0)
            swsim_fail("map a function of the program");
    }
}

/* This runs before the constructors of the shared libraries. */
static void attach(int argc, char **argv, char **environment) {
    (void)argc, (void)argv;
    int file = open(find_variable(environment, "SWSIM_BRIDGE="), O_RDWR | O_CLOEXEC);
    if (file < 0)
        swsim_fail("reach swsim");
    swsim_keep();
    struct mailbox *mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mailbox == MAP_FAILED)
        swsim_fail("map its mailbox");
    share_image(file);
    swsim_memory_file = file;
    swsim_mailbox = mailbox;
    mailbox->version = VERSION;
    mailbox->pid = getpid();
    map_entry_points(mailbox->stack, swsim_ask(HELLO, 0, NULL));
    swsim_catch_crashes();
    swsim_prepare_forks();
    swsim_watch_vectors();
}

__attribute__((section(".preinit_array"), used)) static void (*const preinit)(int, char **, char **) = attach;

static char **copy_strings(char **strings) {
    size_t count = 0;
    while (strings[count])
        count++;
    char **copy = calloc(count + 1, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = strdup(strings[i]);
    return copy;
}

typedef int main_function(int, char **, char **);
int __real___libc_start_main(main_function *, int, char **, void *, void *, void *, void *);

static struct {
    main_function *main;
    int argc;
    char **argv;
    void *rest[4];
} launch;

static int swsim_main(int argc, char **argv, char **environment) {
    (void)environment;
    swsim_numbers_threads = true;
    return launch.main(argc, copy_strings(argv), environ);
}

static void start_main(void) {
    environ = copy_strings(environ);
    __real___libc_start_main(swsim_main, launch.argc, launch.argv, launch.rest[0], launch.rest[1], launch.rest[2], launch.rest[3]);
}

/* The linker sends the start of the program here. Constructors and main then run on a stack in the window. */
int __wrap___libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end) {
    launch = (__typeof__(launch)){main, argc, argv, {init, fini, loader_fini, stack_end}};
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_size = swsim_mailbox->stack_size;
    context.uc_stack.ss_sp = swsim_stack_bottom = swsim_new_stack(context.uc_stack.ss_size);
    if (!swsim_stack_bottom)
        swsim_fail("make its stack");
    context.uc_link = NULL;
    swsim_stack_top = (uintptr_t)swsim_stack_bottom + context.uc_stack.ss_size;
    makecontext(&context, start_main, 0);
    return setcontext(&context);
}

/* std::ios_base::sync_with_stdio does nothing, so that a crossing has only stdout to flush. */
REPLACEABLE bool _ZNSt8ios_base15sync_with_stdioEb(bool wanted) {
    (void)wanted;
    return true;
}
