#define __SWSIM__ 1
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 199901L
#define __GNUC_PATCHLEVEL__ 0
#define __VERSION__ "swsim"
#define __LP64__ 1
#define _LP64 1
#define __linux__ 1
#define __linux 1
#define __gnu_linux__ 1
#define __ELF__ 1
#define __unix__ 1
#define __unix 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ 1234
#define __CHAR_BIT__ 8
#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __INT_MAX__ 2147483647
#define __LONG_MAX__ 9223372036854775807L
#define __LONG_LONG_MAX__ 9223372036854775807LL
#define __SIZE_MAX__ 18446744073709551615UL
#define __FLT_MIN__ 0x1p-126F
#define __FLT_MAX__ 0x1.fffffep127F
#define __FLT_EPSILON__ 0x1p-23F
#define __FLT_MANT_DIG__ 24
#define __DBL_MIN__ 0x1p-1022
#define __DBL_MAX__ 0x1.fffffffffffffp1023
#define __DBL_EPSILON__ 0x1p-52
#define __DBL_MANT_DIG__ 53
#define __LDBL_MIN__ __DBL_MIN__
#define __LDBL_MAX__ __DBL_MAX__
#define __LDBL_MANT_DIG__ 53
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __WCHAR_TYPE__ int
#define __INT8_TYPE__ signed char
#define __INT16_TYPE__ short
#define __INT32_TYPE__ int
#define __INT64_TYPE__ long
#define __INTMAX_TYPE__ long
#define __INTPTR_TYPE__ long
#define __UINT8_TYPE__ unsigned char
#define __UINT16_TYPE__ unsigned short
#define __UINT32_TYPE__ unsigned
#define __UINT64_TYPE__ unsigned long
#define __UINTMAX_TYPE__ unsigned long
#define __UINTPTR_TYPE__ unsigned long
#define __USER_LABEL_PREFIX__
#define __extension__
#define __const__ const
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5

#define __thread_local __attribute__((__swsim_ldm))
#define __thread_local_fix __thread_local
#define __ldm __thread_local
#define __ldm_fix __thread_local
#define __thread_kernel(name) __attribute__((__swsim_ldm(name)))
#define __thread_local_kernel(name) __thread_kernel(name)
#define __thread_local_share __attribute__((__swsim_shared_ldm))
#define __thread_group
#define __cross
#define __uncached __attribute__((__swsim_uncached))

/* A builtin takes a type as the operand of sizeof. */
typedef char *__builtin_va_list;
#define __builtin_va_arg(list, type) __swsim_va_arg(list, sizeof(type))
#define __builtin_types_compatible_p(a, b) __swsim_compatible(sizeof(a), sizeof(b))
#define __builtin_offsetof(type, member) ((unsigned long)&((type *)0)->member)
