/* This comes before each C and C++ file that is built natively. */
#ifdef __cplusplus
#define _Bool bool

/* GNU's std::vector then tells this hook of each change of its size, which goes into the header of its block: see
 * struct block in bridge.h. In assembly that takes a few instructions, and gets none of the hooks for races. */
#define _GLIBCXX_SANITIZE_VECTOR 1
#define _GLIBCXX_SANITIZE_STD_ALLOCATOR 1
extern "C" inline __attribute__((always_inline)) void __sanitizer_annotate_contiguous_container(const void *start, const void *, const void *, const void *end) {
    __asm__ __volatile__("cmpb $0, swsim_watches_vectors(%%rip)\n"
                         "je 1f\n"
                         "test %0, %0\n"
                         "je 1f\n"
                         "cmpl $0x4c495645, -32(%0)\n" /* state is LIVE */
                         "jne 1f\n"
                         "movl %k1, -4(%0)\n"  /* length */
                         "cmpl $0, -12(%0)\n" /* object */
                         "je 1f\n"
                         "movb $1, swsim_vector_resized(%%rip)\n"
                         "1:"
                         :
                         : "r"(start), "r"((const char *)end - (const char *)start)
                         : "cc");
}
#endif

/* Headers that the CPEs share may declare their variables. */
#define __thread_local __attribute__((weak))
#define __thread_local_fix __thread_local
#define __thread_group
#define __cross
#define __uncached

/* The MPE's instructions that read its cycle counter and order its accesses. */
__asm__(".ifndef .Lswsim_prelude\n"
        ".set .Lswsim_prelude, 1\n"
        ".macro rtc result\n"
        "lea -128(%rsp), %rsp\n"
        "push %rax\n"
        "push %rdx\n"
        "rdtsc\n"
        "shl $32, %rdx\n"
        "or %rdx, %rax\n"
        "push %rax\n"
        "mov 8(%rsp), %rdx\n"
        "mov 16(%rsp), %rax\n"
        "mov (%rsp), \\result\n"
        "lea 152(%rsp), %rsp\n"
        ".endm\n"
        ".macro memb\n"
        "mfence\n"
        ".endm\n"
        ".endif\n");
