/* This comes before each C and C++ file that is built natively. */
#ifdef __cplusplus
#define _Bool bool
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
