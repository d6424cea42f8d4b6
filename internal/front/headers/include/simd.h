/* Sunway vectors: 256 bits, or 512 on the CPEs of the SW26010-Pro.
 *
 * The compiler supplies the operators and conversions. Everything else is a macro, so
 * that findings point at the user's line. __SW_LANES(T, e) is the vector of type T whose
 * lanes are e, with __lane counting from 0. Variables named __sw_* stay out of sight. */
#ifndef _SIMD_H_INCLUDED
#define _SIMD_H_INCLUDED

#include <stdio.h>

typedef float floatv4 __attribute__((vector_size(16), __swsim_simd));
typedef double doublev4 __attribute__((vector_size(32), __swsim_simd));
typedef int intv8 __attribute__((vector_size(32), __swsim_simd));
typedef unsigned uintv8 __attribute__((vector_size(32), __swsim_simd));
typedef long int256 __attribute__((vector_size(32), __swsim_wide));
typedef unsigned long uint256 __attribute__((vector_size(32), __swsim_wide));

#ifdef __SWSIM_PRO__
typedef float floatv8 __attribute__((vector_size(32), __swsim_simd));
typedef double doublev8 __attribute__((vector_size(64), __swsim_simd));
typedef int intv16 __attribute__((vector_size(64), __swsim_simd));
typedef unsigned uintv16 __attribute__((vector_size(64), __swsim_simd));
typedef long int512 __attribute__((vector_size(64), __swsim_wide));
typedef unsigned long uint512 __attribute__((vector_size(64), __swsim_wide));
typedef _Float16 float16;
typedef _Float16 float16v32 __attribute__((vector_size(64), __swsim_simd));
#endif

/* The types that the functions work on, by the letter that ends their names. */
#ifdef __sw_slave__
#define __SW_S floatv8
#define __SW_D doublev8
#define __SW_W intv16
#define __SW_UW uintv16
#define __SW_L int512
#else
#define __SW_S floatv4
#define __SW_D doublev4
#define __SW_W intv8
#define __SW_UW uintv8
#define __SW_L int256
#endif
#define __SW_TYPE(a) __typeof__(((void)0, (a)))
/* That of a vector, or else D. */
#define __SW_REAL(a) __typeof__(__builtin_choose_expr(sizeof(a) > 8, ((void)0, (a)), (__SW_D)0))
/* The SW26010's functions on words keep an operand unsigned. The Pro's have one prototype. */
#ifdef __SWSIM_PRO__
#define __SW_WORDS(a) __SW_W
#else
#define __SW_WORDS(a) __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(__SW_TYPE(a), uintv8), (uintv8)0, (intv8)0))
#endif

#define __SW_LANES(T, e) __swsim_lanes(sizeof(T), e)
#define __SW_COUNT(v) (int)(sizeof(v) / sizeof((v)[0]))
#define __SW_A __sw_a[__lane]
#define __SW_B __sw_b[__lane]
#define __SW_C __sw_c[__lane]
#define __SW_MAP1(T, a, e) ({ T __sw_a = (a); __SW_LANES(__typeof__(__sw_a), e); })
#define __SW_MAP2(T, a, b, e) ({ T __sw_a = (a), __sw_b = (b); __SW_LANES(__typeof__(__sw_a), e); })
#define __SW_MAP3(T, a, b, c, e) ({ T __sw_a = (a), __sw_b = (b), __sw_c = (c); __SW_LANES(__typeof__(__sw_a), e); })

/* Loads and stores. */
#define __SW_LOADED(v, p) __typeof__(__swsim_loaded(v, p))
#define __SW_STORED(v, p) __typeof__(__swsim_stored(v, p))
#define __SW_UNALIGNED(T, p) (*(__typeof__(T __attribute__((aligned(1)))) *)(p))
#define __SW_REPEAT(T, p) ({ __SW_TYPE(((T)0)[0]) __sw_e = *(__SW_TYPE(((T)0)[0]) *)(p); __SW_LANES(T, __sw_e); })
#define simd_load(v, p) ((v) = *(__SW_LOADED(v, p) *)(p))
#define simd_store(v, p) (*(__SW_STORED(v, p) *)(p) = (v))
#define simd_loadu(v, p) ((v) = __SW_UNALIGNED(__SW_LOADED(v, p), p))
#define simd_storeu(v, p) (__SW_UNALIGNED(__SW_STORED(v, p), p) = (v))
#define simd_loade(v, p) ((v) = __SW_REPEAT(__SW_LOADED(v, p), p))

#define simd_set_floatv4(...) ((floatv4){__VA_ARGS__})
#define simd_set_doublev4(...) ((doublev4){__VA_ARGS__})
#define simd_set_intv8(...) ((intv8){__VA_ARGS__})
#define simd_set_uintv8(...) ((uintv8){__VA_ARGS__})
#define simd_set_int256(...) ((int256){__VA_ARGS__})
#define simd_set_uint256(...) ((uint256){__VA_ARGS__})
#define simd_set_floatv8(...) ((floatv8){__VA_ARGS__})
#define simd_set_doublev8(...) ((doublev8){__VA_ARGS__})
#define simd_set_intv16(...) ((intv16){__VA_ARGS__})
#define simd_set_uintv16(...) ((uintv16){__VA_ARGS__})
#define simd_set_int512(...) ((int512){__VA_ARGS__})
#define simd_set_uint512(...) ((uint512){__VA_ARGS__})

/* Arithmetic. A product is rounded before it is added to. */
#define simd_vaddd(a, b) ((__SW_D)(a) + (__SW_D)(b))
#define simd_vsubd(a, b) ((__SW_D)(a) - (__SW_D)(b))
#define simd_vmuld(a, b) ((__SW_D)(a) * (__SW_D)(b))
#define simd_vdivd(a, b) ((__SW_D)(a) / (__SW_D)(b))
#define simd_vmad(a, b, c) (simd_vmuld(a, b) + (__SW_D)(c))
#define simd_vmsd(a, b, c) (simd_vmuld(a, b) - (__SW_D)(c))
#define simd_vnmad(a, b, c) (-simd_vmuld(a, b) + (__SW_D)(c))
#define simd_vnmsd(a, b, c) (-simd_vmuld(a, b) - (__SW_D)(c))
#define simd_vsqrtd(a) __SW_MAP1(__SW_D, a, __builtin_sqrt(__SW_A))
#define simd_vadds(a, b) ((__SW_S)(a) + (__SW_S)(b))
#define simd_vsubs(a, b) ((__SW_S)(a) - (__SW_S)(b))
#define simd_vmuls(a, b) ((__SW_S)(a) * (__SW_S)(b))
#define simd_vdivs(a, b) ((__SW_S)(a) / (__SW_S)(b))
#define simd_vmas(a, b, c) (simd_vmuls(a, b) + (__SW_S)(c))
#define simd_vmss(a, b, c) (simd_vmuls(a, b) - (__SW_S)(c))
#define simd_vnmas(a, b, c) (-simd_vmuls(a, b) + (__SW_S)(c))
#define simd_vnmss(a, b, c) (-simd_vmuls(a, b) - (__SW_S)(c))
#define simd_vsqrts(a) __SW_MAP1(__SW_S, a, __builtin_sqrtf(__SW_A))
#define simd_vaddl(a, b) ((__SW_L)(a) + __SW_LONGS(b))
#define simd_vsubl(a, b) ((__SW_L)(a) - __SW_LONGS(b))
/* A number stays one, so that it is added to every lane. */
#define __SW_LONGS(b) __builtin_choose_expr(sizeof(b) > 8, (__SW_L)(b), (b))
#define simd_vaddw(a, b) ((__SW_W)(a) + (__SW_W)(b))
#define simd_vsubw(a, b) ((__SW_W)(a) - (__SW_W)(b))
#define simd_vandw(a, b) ((__SW_W)(a) & (__SW_W)(b))
#define simd_vbicw(a, b) ((__SW_W)(a) & ~(__SW_W)(b))
#define simd_vbisw(a, b) ((__SW_W)(a) | (__SW_W)(b))
#define simd_vornotw(a, b) ((__SW_W)(a) | ~(__SW_W)(b))
#define simd_vxorw(a, b) ((__SW_W)(a) ^ (__SW_W)(b))
#define simd_veqvw(a, b) ((__SW_W)(a) ^ ~(__SW_W)(b))
#define __SW_SATURATE(x, most) ((x) > most ? most : (x) < ~most ? ~most : (x))
#define __SW_PARTS(E) __typeof__(E __attribute__((vector_size(sizeof(__SW_W)))))
/* A number stands for each part. */
#define __SW_SATURATING(E, most, a, op, b) ((__SW_W)__SW_MAP2(__SW_PARTS(E), (__SW_PARTS(E))(__SW_W)(a), (__SW_PARTS(E))(b), \
    __SW_SATURATE((long)__SW_A op __SW_B, most)))
#define simd_vucaddw(a, b) __SW_SATURATING(int, 0x7fffffffL, a, +, b)
#define simd_vucsubw(a, b) __SW_SATURATING(int, 0x7fffffffL, a, -, b)
#define simd_vucaddh(a, b) __SW_SATURATING(short, 0x7fff, a, +, b)
#define simd_vucsubh(a, b) __SW_SATURATING(short, 0x7fff, a, -, b)
#define simd_vucaddb(a, b) __SW_SATURATING(signed char, 0x7f, a, +, b)
#define simd_vucsubb(a, b) __SW_SATURATING(signed char, 0x7f, a, -, b)
#define __SW_TERM(table, n, a, b, c) (-((table) >> n & 1) & a __SW_A & b __SW_B & c __SW_C)
#define simd_vlog(table, a, b, c) __SW_MAP3(__SW_W, a, b, c, \
    __SW_TERM(table, 0, ~, ~, ~) | __SW_TERM(table, 1, ~, ~, ) | __SW_TERM(table, 2, ~, , ~) | __SW_TERM(table, 3, ~, , ) | \
    __SW_TERM(table, 4, , ~, ~) | __SW_TERM(table, 5, , ~, ) | __SW_TERM(table, 6, , , ~) | __SW_TERM(table, 7, , , ))
/* The table for two operands, as one for three that ignores the first. */
#define __SW_LOGIC2(table, a, b) simd_vlog(((table) & 15) * 0x11, 0, a, b)

/* Shifts. On the CPEs of the Pro each lane has its own count. */
#ifdef __sw_slave__
#define __SW_SHIFT(n) ((__SW_W)(n) & 31)
#define __SW_SHIFTED(a) __SW_UW
#else
#define __SW_SHIFT(n) ((int)(n) & 31)
#define __SW_SHIFTED(a) __SW_WORDS(a)
#endif
#define simd_vsllw(a, n) ((__SW_SHIFTED(a))(a) << __SW_SHIFT(n))
#define simd_vsraw(a, n) ((__SW_WORDS(a))(a) >> __SW_SHIFT(n))
#define simd_vsrlw(a, n) ((__SW_SHIFTED(a))((__SW_UW)(a) >> __SW_SHIFT(n)))
#define simd_vrolw(a, n) ({ __SW_UW __sw_a = (a); __SW_W __sw_n = (n); \
    (__SW_W)(__sw_a << __SW_SHIFT(__sw_n) | __sw_a >> __SW_SHIFT(-__sw_n)); })
#define simd_sllow(a, n) ((int256)(a) << ((n) & 255))
#define simd_srlow(a, n) ((int256)(a) >> ((n) & 255))
#define simd_ctpopow(a) ({ int256 __sw_a = (a); (int)__SW_REDUCE(int256, __SW_LANES(int256, __builtin_popcountl(__SW_A)), __sw_r + __SW_X); })
#define simd_ctlzow(a) ({ int256 __sw_a = (a); __sw_a[3] ? __builtin_clzl(__sw_a[3]) : __sw_a[2] ? 64 + __builtin_clzl(__sw_a[2]) : \
    __sw_a[1] ? 128 + __builtin_clzl(__sw_a[1]) : __sw_a[0] ? 192 + __builtin_clzl(__sw_a[0]) : 256; })

/* Comparisons give 1 for integers, and 2.0 for reals. Selections compare a with 0,
 * and have the type of b, or of c if b is a number. */
#define __SW_SELECT(a, compares, b, c) ({ __SW_REAL(a) __sw_a = (a); \
    __typeof__(__builtin_choose_expr(sizeof(b) > 8, (__SW_REAL(b))0, (__SW_REAL(c))0)) __sw_b = (b), __sw_c = (c); \
    __SW_LANES(__typeof__(__sw_b), __SW_A compares 0 ? __SW_B : __SW_C); })
#define simd_vcmpeqw(a, b) __SW_MAP2(__SW_W, a, b, __SW_A == __SW_B)
#define simd_vseleqw(a, b, c) __SW_MAP3(__SW_W, a, b, c, __SW_A == 0 ? __SW_B : __SW_C)
#define simd_vfcmpeq(a, b) ((__SW_REAL(a))(a) == (b))
#define simd_vseleq(a, b, c) __SW_SELECT(a, ==, b, c)
#define simd_vcmplew(a, b) __SW_MAP2(__SW_W, a, b, __SW_A <= __SW_B)
#define simd_vcmpulew(a, b) __SW_MAP2(__SW_UW, a, b, __SW_A <= __SW_B)
#define simd_vsellew(a, b, c) __SW_MAP3(__SW_W, a, b, c, __SW_A <= 0 ? __SW_B : __SW_C)
#define simd_vfcmple(a, b) ((__SW_REAL(a))(a) <= (b))
#define simd_vselle(a, b, c) __SW_SELECT(a, <=, b, c)
#define simd_vcmpltw(a, b) __SW_MAP2(__SW_W, a, b, __SW_A < __SW_B)
#define simd_vcmpultw(a, b) __SW_MAP2(__SW_UW, a, b, __SW_A < __SW_B)
#define simd_vselltw(a, b, c) __SW_MAP3(__SW_W, a, b, c, __SW_A < 0 ? __SW_B : __SW_C)
#define simd_vfcmplt(a, b) ((__SW_REAL(a))(a) < (b))
#define simd_vsellt(a, b, c) __SW_SELECT(a, <, b, c)
#define simd_vselne(a, b, c) __SW_SELECT(a, !=, b, c)
#define simd_vselgt(a, b, c) __SW_SELECT(a, >, b, c)
#define simd_vselge(a, b, c) __SW_SELECT(a, >=, b, c)
/* One number, which says whether any lane compares so. */
#define simd_vcmpgew(a, b) __SW_REDUCE(__SW_W, simd_vcmplew(b, a), __sw_r | __SW_X)
#define simd_vsellbcw(a, b, c) __SW_MAP3(__SW_W, a, b, c, __SW_A & 1 ? __SW_C : __SW_B)
#define simd_vfcmpun(a, b) __SW_MAP2(__SW_REAL(a), a, b, __SW_A != __SW_A || __SW_B != __SW_B ? 2.0 : 0.0)
#define __SW_COPY_SIGN(a, sign, b) ({ __SW_REAL(a) __sw_a = (a); __SW_REAL(b) __sw_b = (b); \
    __SW_LANES(__typeof__(__sw_b), __builtin_copysign(__SW_B, sign __SW_A)); })
#define simd_vcpys(a, b) __SW_COPY_SIGN(a, +, b)
#define simd_vcpysn(a, b) __SW_COPY_SIGN(a, -, b)
#define simd_vabss(a) simd_vcpys(0, (__SW_S)(a))
#define simd_vabsd(a) simd_vcpys(0, (__SW_D)(a))
/* A cast through words keeps the bits on both chips. */
#define __SW_BITS(a) ((__SW_L)(__SW_W)(__SW_D)(a))
#define __SW_FROM_BITS(a) ((__SW_D)(__SW_W)(a))
#define simd_vcpyse(a, b) ({ __SW_L __sw_a = __SW_BITS(a), __sw_b = __SW_BITS(b); \
    (__SW_REAL(b))__SW_FROM_BITS(__SW_LANES(__SW_L, __SW_A & -1L << 52 | __SW_B & ~(-1L << 52))); })

/* Single lanes. */
#define __SW_INSERT(T, x, v, n) ({ T __sw_x = (T)(x), __sw_a = (T)(v); __SW_LANES(T, __lane == (n) ? __sw_x[0] : __SW_A); })
#define __SW_X __sw_v[__lane]
#define __SW_REDUCE(T, v, e) ({ T __sw_v = (v); __SW_TYPE(__sw_v[0]) __sw_r = __sw_v[0]; \
    __SW_LANES(T, __lane ? __sw_r = (e) : 0); __sw_r; })
#define simd_vcpyw(a) ((__SW_W)((__SW_W)(a))[0])
#define simd_vcpyf(a) ((__SW_REAL(a))((__SW_REAL(a))(a))[0])
#define simd_vinsf0(x, v) __SW_INSERT(__SW_REAL(v), x, v, 0)
#define simd_vextf0(v) (((__SW_REAL(v))(v))[0])
#define simd_vinsf1(x, v) __SW_INSERT(__SW_REAL(v), x, v, 1)
#define simd_vextf1(v) (((__SW_REAL(v))(v))[1])
#define simd_vinsf2(x, v) __SW_INSERT(__SW_REAL(v), x, v, 2)
#define simd_vextf2(v) (((__SW_REAL(v))(v))[2])
#define simd_vinsf3(x, v) __SW_INSERT(__SW_REAL(v), x, v, 3)
#define simd_vextf3(v) (((__SW_REAL(v))(v))[3])
#define simd_vinsw0(x, v) __SW_INSERT(__SW_W, x, v, 0)
#define simd_vextw0(v) (((__SW_W)(v))[0])
#define simd_vinsw1(x, v) __SW_INSERT(__SW_W, x, v, 1)
#define simd_vextw1(v) (((__SW_W)(v))[1])
#define simd_vinsw2(x, v) __SW_INSERT(__SW_W, x, v, 2)
#define simd_vextw2(v) (((__SW_W)(v))[2])
#define simd_vinsw3(x, v) __SW_INSERT(__SW_W, x, v, 3)
#define simd_vextw3(v) (((__SW_W)(v))[3])
#define simd_vinsw4(x, v) __SW_INSERT(__SW_W, x, v, 4)
#define simd_vextw4(v) (((__SW_W)(v))[4])
#define simd_vinsw5(x, v) __SW_INSERT(__SW_W, x, v, 5)
#define simd_vextw5(v) (((__SW_W)(v))[5])
#define simd_vinsw6(x, v) __SW_INSERT(__SW_W, x, v, 6)
#define simd_vextw6(v) (((__SW_W)(v))[6])
#define simd_vinsw7(x, v) __SW_INSERT(__SW_W, x, v, 7)
#define simd_vextw7(v) (((__SW_W)(v))[7])

#ifndef __sw_slave__
/* The low half of the result comes from b and the high half from a, by fields of m. */
#define __SW_SHUFFLE(T, M, a, b, m, bits) ({ T __sw_a = (T)(a), __sw_b = (T)(b); long __sw_m = (m); \
    __builtin_shuffle(__sw_b, __sw_a, __SW_LANES(M, \
        __sw_m >> bits * __lane & __SW_COUNT(__sw_a) - 1 | (2 * __lane >= __SW_COUNT(__sw_a)) * __SW_COUNT(__sw_a))); })
#define simd_vshff(a, b, m) __builtin_choose_expr(__SW_COUNT(a) == 8, simd_vshfw(a, b, m), __SW_SHUFFLE(__SW_TYPE(a), int256, a, b, m, 2))
#define simd_vshfw(a, b, m) __SW_SHUFFLE(intv8, intv8, a, b, m, 4)
#else
/* Each 5 bits of m pick one of the 16 words of a or the 16 of b. */
#define simd_vshfw(a, b, m) ({ intv16 __sw_a = (a), __sw_b = (b); uint512 __sw_m = (m); \
    __builtin_shuffle(__sw_a, __sw_b, __SW_LANES(intv16, \
        __lane < 12 ? __sw_m[0] >> 5 * __lane : (__sw_m[0] >> 60 | __sw_m[1] << 4) >> 5 * (__lane - 12))); })
#define simd_vshfd(a, b, m) ((doublev8)simd_vshfw(a, b, m))
#define simd_vshfs(a, b, m) ((floatv8)simd_vshfw(a, b, m))
#endif

#ifdef __SWSIM_PRO__
#include <sunway/simd_pro.h>
#else
#include <sunway/simd_sw26010.h>
#endif

/* Printing starts with the highest lane. */
#ifdef __SWSIM_PRO__
#define __SW_LONG_FORMAT(decimal) decimal
#else
#define __SW_LONG_FORMAT(decimal) "0x%lx"
#endif
#define __SW_PRINT(file, T, v, format) ({ T __sw_v = (v); FILE *__sw_f = (file); \
    (void)__SW_LANES(T, fprintf(__sw_f, __lane == 0 ? "[ " format : __lane < __SW_COUNT(__sw_v) - 1 ? ", " format : ", " format " ]\n", \
        __sw_v[__SW_COUNT(__sw_v) - 1 - __lane])); })
#define simd_fprint_floatv4(file, v) __SW_PRINT(file, floatv4, v, "%e")
#define simd_print_floatv4(v) simd_fprint_floatv4(stdout, v)
#define simd_fprint_doublev4(file, v) __SW_PRINT(file, doublev4, v, "%e")
#define simd_print_doublev4(v) simd_fprint_doublev4(stdout, v)
#define simd_fprint_intv8(file, v) __SW_PRINT(file, intv8, v, "%d")
#define simd_print_intv8(v) simd_fprint_intv8(stdout, v)
#define simd_fprint_uintv8(file, v) __SW_PRINT(file, uintv8, v, "%u")
#define simd_print_uintv8(v) simd_fprint_uintv8(stdout, v)
#define simd_fprint_int256(file, v) __SW_PRINT(file, int256, v, __SW_LONG_FORMAT("%ld"))
#define simd_print_int256(v) simd_fprint_int256(stdout, v)
#define simd_fprint_uint256(file, v) __SW_PRINT(file, uint256, v, __SW_LONG_FORMAT("%lu"))
#define simd_print_uint256(v) simd_fprint_uint256(stdout, v)
#define simd_fprint_floatv8(file, v) __SW_PRINT(file, floatv8, v, "%e")
#define simd_print_floatv8(v) simd_fprint_floatv8(stdout, v)
#define simd_fprint_doublev8(file, v) __SW_PRINT(file, doublev8, v, "%e")
#define simd_print_doublev8(v) simd_fprint_doublev8(stdout, v)
#define simd_fprint_intv16(file, v) __SW_PRINT(file, intv16, v, "%d")
#define simd_print_intv16(v) simd_fprint_intv16(stdout, v)
#define simd_fprint_uintv16(file, v) __SW_PRINT(file, uintv16, v, "%u")
#define simd_print_uintv16(v) simd_fprint_uintv16(stdout, v)
#define simd_fprint_int512(file, v) __SW_PRINT(file, int512, v, "%ld")
#define simd_print_int512(v) simd_fprint_int512(stdout, v)
#define simd_fprint_uint512(file, v) __SW_PRINT(file, uint512, v, "%lu")
#define simd_print_uint512(v) simd_fprint_uint512(stdout, v)

#endif
