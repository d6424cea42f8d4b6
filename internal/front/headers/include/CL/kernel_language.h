/* What OpenCL C 1.2 adds to C. swsim reads this before each kernel. */
#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define __ENDIAN_LITTLE__ 1
#define cl_khr_fp64 1
#define cl_khr_int64_base_atomics 1

#define __kernel __attribute__((__swsim_kernel))
#define __global __attribute__((__swsim_global))
#define __local __attribute__((__swsim_local))
#define __constant __attribute__((__swsim_constant))
#define __private
#define __read_only
#define __write_only
#define kernel __kernel
#define global __global
#define local __local
#define constant __constant
#define private __private
#define read_only
#define write_only

#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#define MAXFLOAT FLT_MAX
#define INFINITY __builtin_inff()
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define NAN __builtin_nanf("")
#define M_E 2.718281828459045
#define M_E_F ((float)M_E)
#define M_LOG2E 1.4426950408889634
#define M_LOG2E_F ((float)M_LOG2E)
#define M_LOG10E 0.4342944819032518
#define M_LOG10E_F ((float)M_LOG10E)
#define M_LN2 0.6931471805599453
#define M_LN2_F ((float)M_LN2)
#define M_LN10 2.302585092994046
#define M_LN10_F ((float)M_LN10)
#define M_PI 3.141592653589793
#define M_PI_F ((float)M_PI)
#define M_PI_2 1.5707963267948966
#define M_PI_2_F ((float)M_PI_2)
#define M_PI_4 0.7853981633974483
#define M_PI_4_F ((float)M_PI_4)
#define M_1_PI 0.3183098861837907
#define M_1_PI_F ((float)M_1_PI)
#define M_2_PI 0.6366197723675814
#define M_2_PI_F ((float)M_2_PI)
#define M_2_SQRTPI 1.1283791670955126
#define M_2_SQRTPI_F ((float)M_2_SQRTPI)
#define M_SQRT2 1.4142135623730951
#define M_SQRT2_F ((float)M_SQRT2)
#define M_SQRT1_2 0.7071067811865476
#define M_SQRT1_2_F ((float)M_SQRT1_2)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong, uintptr_t;
typedef long intptr_t;
typedef int event_t, cl_mem_fence_flags;
/* swsim refuses to compute with a decimal, and names the type by its typedef. */
typedef _Decimal64 half, sampler_t, image1d_t, image1d_array_t, image1d_buffer_t, image2d_t, image2d_array_t, image3d_t;

#define __cl_vector(T, n) __attribute__((vector_size(n * sizeof(T))))
#define __cl_vectors(T) typedef T T##2 __cl_vector(T, 2), T##3 __cl_vector(T, 4) __attribute__((__swsim_triple)), \
    T##4 __cl_vector(T, 4), T##8 __cl_vector(T, 8), T##16 __cl_vector(T, 16);
__cl_vectors(char) __cl_vectors(uchar) __cl_vectors(short) __cl_vectors(ushort) __cl_vectors(int)
__cl_vectors(uint) __cl_vectors(long) __cl_vectors(ulong) __cl_vectors(float) __cl_vectors(double)

/* Work-items and barriers */
uint get_work_dim(void);
size_t get_global_size(uint), get_global_id(uint), get_local_size(uint), get_local_id(uint);
size_t get_num_groups(uint), get_group_id(uint), get_global_offset(uint);
int printf(__constant char *, ...);

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
void __cl_barrier(cl_mem_fence_flags);
#define barrier(fences) __cl_barrier(fences)
/* A fence orders nothing between work-items. */
#define mem_fence(fences) ((void)(fences))
#define read_mem_fence(fences) ((void)(fences))
#define write_mem_fence(fences) ((void)(fences))
#define prefetch(p, count) ((void)(p), (void)(count))

/* The work-items share a copy, so nothing orders it before the barrier of its wait. */
#define __cl_copy(to, from, count, toStride, fromStride, event) ({ \
    size_t __sw_items = get_local_size(0) * get_local_size(1) * get_local_size(2); \
    size_t __sw_at = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); \
    for (; __sw_at < (count); __sw_at += __sw_items) (to)[__sw_at * (toStride)] = (from)[__sw_at * (fromStride)]; \
    (event_t)(event); })
#define async_work_group_copy(to, from, count, event) __cl_copy(to, from, count, 1, 1, event)
#define wait_group_events(count, events) ((void)(count), (void)(events), barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))

/* Atomics. A turn never ends between the load and the store. */
#define __cl_atomic(p, expected, value, result) ({ \
    __auto_type __sw_word = (p); \
    __typeof__(+*__sw_word) __sw_expected = (expected), __sw_value = (value), __sw_old = __swsim_atomic_place(__sw_word); \
    __swsim_atomic_place(__sw_word) = (result); \
    __sw_old; })
#define atomic_add(p, x) __cl_atomic(p, 0, x, __sw_old + __sw_value)
#define atomic_sub(p, x) __cl_atomic(p, 0, x, __sw_old - __sw_value)
#define atomic_and(p, x) __cl_atomic(p, 0, x, __sw_old & __sw_value)
#define atomic_or(p, x) __cl_atomic(p, 0, x, __sw_old | __sw_value)
#define atomic_xor(p, x) __cl_atomic(p, 0, x, __sw_old ^ __sw_value)
#define atomic_min(p, x) __cl_atomic(p, 0, x, __sw_value < __sw_old ? __sw_value : __sw_old)
#define atomic_max(p, x) __cl_atomic(p, 0, x, __sw_value > __sw_old ? __sw_value : __sw_old)
#define atomic_xchg(p, x) __cl_atomic(p, 0, x, __sw_value)
#define atomic_cmpxchg(p, expected, x) __cl_atomic(p, expected, x, __sw_old == __sw_expected ? __sw_value : __sw_old)
#define atomic_inc(p) atomic_add(p, 1)
#define atomic_dec(p) atomic_sub(p, 1)
#define atom_add atomic_add
#define atom_sub atomic_sub
#define atom_and atomic_and
#define atom_or atomic_or
#define atom_xor atomic_xor
#define atom_min atomic_min
#define atom_max atomic_max
#define atom_xchg atomic_xchg
#define atom_cmpxchg atomic_cmpxchg
#define atom_inc atomic_inc
#define atom_dec atomic_dec

/* Functions of numbers and vectors alike. See eachLane in the C front end for __a, __b, __c, __t and __lanes. */
#define __cl_each(e, ...) __swsim_each((__typeof__(__t))(e), __VA_ARGS__)
#define __cl_is_float __builtin_types_compatible_p(__typeof__(__t), float)
#define __cl_libm(name, ...) __builtin_choose_expr(__cl_is_float, __builtin_##name##f(__VA_ARGS__), __builtin_##name(__VA_ARGS__))
#define __cl_real1(name, x) __swsim_each(__cl_libm(name, __a), x)
#define __cl_real2(name, x, y) __swsim_each(__cl_libm(name, __a, __b), x, y)
#define acos(x) __cl_real1(acos, x)
#define acosh(x) __cl_real1(acosh, x)
#define asin(x) __cl_real1(asin, x)
#define asinh(x) __cl_real1(asinh, x)
#define atan(x) __cl_real1(atan, x)
#define atanh(x) __cl_real1(atanh, x)
#define cbrt(x) __cl_real1(cbrt, x)
#define ceil(x) __cl_real1(ceil, x)
#define cos(x) __cl_real1(cos, x)
#define cosh(x) __cl_real1(cosh, x)
#define erf(x) __cl_real1(erf, x)
#define erfc(x) __cl_real1(erfc, x)
#define exp(x) __cl_real1(exp, x)
#define exp2(x) __cl_real1(exp2, x)
#define expm1(x) __cl_real1(expm1, x)
#define fabs(x) __cl_real1(fabs, x)
#define floor(x) __cl_real1(floor, x)
#define lgamma(x) __cl_real1(lgamma, x)
#define log(x) __cl_real1(log, x)
#define log2(x) __cl_real1(log2, x)
#define log10(x) __cl_real1(log10, x)
#define log1p(x) __cl_real1(log1p, x)
#define logb(x) __cl_real1(logb, x)
#define rint(x) __cl_real1(rint, x)
#define round(x) __cl_real1(round, x)
#define sin(x) __cl_real1(sin, x)
#define sinh(x) __cl_real1(sinh, x)
#define sqrt(x) __cl_real1(sqrt, x)
#define tan(x) __cl_real1(tan, x)
#define tanh(x) __cl_real1(tanh, x)
#define tgamma(x) __cl_real1(tgamma, x)
#define trunc(x) __cl_real1(trunc, x)
#define atan2(x, y) __cl_real2(atan2, x, y)
#define copysign(x, y) __cl_real2(copysign, x, y)
#define fdim(x, y) __cl_real2(fdim, x, y)
#define fmax(x, y) __cl_real2(fmax, x, y)
#define fmin(x, y) __cl_real2(fmin, x, y)
#define fmod(x, y) __cl_real2(fmod, x, y)
#define hypot(x, y) __cl_real2(hypot, x, y)
#define ldexp(x, y) __cl_real2(ldexp, x, y)
#define nextafter(x, y) __cl_real2(nextafter, x, y)
#define pow(x, y) __cl_real2(pow, x, y)
#define remainder(x, y) __cl_real2(remainder, x, y)
#define fma(x, y, z) __swsim_each(__cl_libm(fma, __a, __b, __c), x, y, z)
#define mad(x, y, z) __cl_each(__a * __b + __c, x, y, z)
#define pown(x, n) pow(x, n)
#define powr(x, y) pow(x, y)
#define exp10(x) __cl_each(__builtin_pow(10, __a), x)
#define rsqrt(x) __swsim_each(1 / __cl_libm(sqrt, __a), x)
#define sinpi(x) __cl_each(__builtin_sin(M_PI * __a), x)
#define cospi(x) __cl_each(__builtin_cos(M_PI * __a), x)
#define tanpi(x) __cl_each(__builtin_tan(M_PI * __a), x)
#define __cl_parts(x, p, other, result) ({ __auto_type __sw_x = (x); *(p) = (other); result; })
#define sincos(x, p) __cl_parts(x, p, cos(__sw_x), sin(__sw_x))
#define modf(x, p) __cl_parts(x, p, trunc(__sw_x), __sw_x - trunc(__sw_x))
#define fract(x, p) __cl_parts(x, p, floor(__sw_x), __cl_each(__builtin_fmin(__a - floor(__a), __cl_is_float ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1), __sw_x))
#define native_divide(x, y) ((x) / (y))
#define native_recip(x) __cl_each(1 / __a, x)
#define native_cos cos
#define native_exp exp
#define native_exp2 exp2
#define native_exp10 exp10
#define native_log log
#define native_log2 log2
#define native_log10 log10
#define native_powr powr
#define native_rsqrt rsqrt
#define native_sin sin
#define native_sqrt sqrt
#define native_tan tan
#define half_cos native_cos
#define half_divide native_divide
#define half_exp native_exp
#define half_exp2 native_exp2
#define half_exp10 native_exp10
#define half_log native_log
#define half_log2 native_log2
#define half_log10 native_log10
#define half_powr native_powr
#define half_recip native_recip
#define half_rsqrt native_rsqrt
#define half_sin native_sin
#define half_sqrt native_sqrt
#define half_tan native_tan

#define min(x, y) __cl_each(__b < __a ? __b : __a, x, y)
#define max(x, y) __cl_each(__a < __b ? __b : __a, x, y)
#define clamp(x, low, high) __cl_each(__a < __b ? __b : __c < __a ? __c : __a, x, low, high)
#define mix(x, y, share) __cl_each(__a + (__b - __a) * __c, x, y, share)
#define step(edge, x) __cl_each(!(__b < __a), edge, x)
#define smoothstep(low, high, x) __cl_each(__a * __a * (3 - 2 * __a), __cl_each(clamp((__c - __a) / (__b - __a), 0, 1), low, high, x))
#define sign(x) __cl_each((__a > 0) - (__a < 0), x)
#define degrees(x) __cl_each(__a * (180 / M_PI), x)
#define radians(x) __cl_each(__a * (M_PI / 180), x)

#define __cl_bits (8 * sizeof(__t))
#define __cl_sized(T1, T2, T4, T8, e) (__typeof__(__builtin_choose_expr(__cl_bits == 8, (T1)0, __builtin_choose_expr(__cl_bits == 16, (T2)0, \
    __builtin_choose_expr(__cl_bits == 32, (T4)0, (T8)0)))))(e)
#define __cl_unsigned(e) __cl_sized(uchar, ushort, uint, ulong, e)
#define __cl_signed(e) __cl_sized(char, short, int, long, e)
/* The % takes only integers, as these functions do. */
#define abs(x) __swsim_each(__cl_unsigned((__a < 0 ? -__a : __a) | __t % 1), x)
#define abs_diff(x, y) __swsim_each(__cl_unsigned((__a < __b ? __b - __a : __a - __b) | __t % 1), x, y)
#define hadd(x, y) __cl_each((__a >> 1) + (__b >> 1) + (__a & __b & 1), x, y)
#define rhadd(x, y) __cl_each((__a >> 1) + (__b >> 1) + ((__a | __b) & 1), x, y)
#define mul24(x, y) __cl_each(__a * __b, x, y)
#define mad24(x, y, z) __cl_each(__a * __b + __c, x, y, z)
#define popcount(x) __cl_each(__builtin_popcountl(__cl_unsigned(__a)), x)
#define clz(x) __cl_each(__a ? __builtin_clzl(__cl_unsigned(__a)) - (64 - __cl_bits) : __cl_bits, x)
#define rotate(x, n) __cl_each((ulong)__cl_unsigned(__a) << __b % __cl_bits | __cl_unsigned(__a) >> -__b % __cl_bits, x, n)
#define __cl_is_signed ((__typeof__(__t))-1 < 0)
#define __cl_most (__cl_unsigned(-1) >> __cl_is_signed)
#define __cl_least ((__typeof__(__t))~__cl_most)
#define add_sat(x, y) __cl_each(__b > 0 ? (__a > (__typeof__(__t))(__cl_most - __b) ? __cl_most : __a + __b) : __a < __cl_least - __b ? __cl_least : __a + __b, x, y)
#define sub_sat(x, y) __cl_each(__b > 0 ? (__a < __cl_least + __b ? __cl_least : __a - __b) : __a > (__typeof__(__t))(__cl_most + __b) ? __cl_most : __a - __b, x, y)
static ulong __cl_high_half(ulong x, ulong y) {
    ulong middle = (x >> 32) * (uint)y + ((ulong)(uint)x * (uint)y >> 32);
    return (x >> 32) * (y >> 32) + (middle >> 32) + ((uint)x * (y >> 32) + (uint)middle >> 32);
}
#define mul_hi(x, y) __cl_each(__cl_bits < 64 ? (ulong)__a * (ulong)__b >> __cl_bits % 64 : \
    __cl_high_half(__a, __b) - (__a < 0 ? __b : 0) - (__b < 0 ? __a : 0), x, y)

/* A test gives 1 for a number, and -1 in each lane of a vector. */
#define __cl_test(e, ...) __swsim_each(__builtin_choose_expr(__lanes == 1, !!(e), __cl_signed(-!!(e))), __VA_ARGS__)
#define isnan(x) __cl_test(__builtin_isnan(__a), x)
#define isinf(x) __cl_test(__builtin_isinf(__a), x)
#define isfinite(x) __cl_test(__builtin_isfinite(__a), x)
#define signbit(x) __cl_test(__builtin_signbit(__a), x)
#define isequal(x, y) ((x) == (y))
#define isnotequal(x, y) ((x) != (y))
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define any(x) (__swsim_sum(__swsim_each(__cl_signed(__a) < 0, x)) != 0)
#define all(x) (__swsim_sum(__swsim_each(__cl_signed(__a) >= 0, x)) == 0)
#define select(x, y, mask) __swsim_each((__typeof__(__a))((__lanes == 1 ? __c != 0 : __cl_signed(__c) < 0) ? __b : __a), x, y, mask)
#define bitselect(x, y, mask) __cl_each(__a & ~__c | __b & __c, x, y, mask)

#define dot(x, y) __swsim_sum((x) * (y))
#define length(x) sqrt(__swsim_sum(__swsim_each(__a * __a, x)))
#define distance(x, y) length((x) - (y))
#define normalize(x) ({ __auto_type __sw_v = (x); __auto_type __sw_length = length(__sw_v); __sw_length == 0 ? __sw_v : __sw_v / __sw_length; })
#define cross(p, q) ({ __auto_type __sw_p = (p); __auto_type __sw_q = (q); __typeof__(__sw_p) __sw_r = 0; \
    __sw_r.xyz = __sw_p.yzx * __sw_q.zxy - __sw_p.zxy * __sw_q.yzx; __sw_r; })
#define fast_length length
#define fast_distance distance
#define fast_normalize normalize

#define __cl_vload(n, shape, at, p) ({ __auto_type __sw_from = (p) + n * (size_t)(at); \
    __swsim_each(__sw_from[__a], __swsim_lanes(sizeof(shape), __lane)); })
#define __cl_vstore(n, shape, v, at, p) ({ __auto_type __sw_to = (p) + n * (size_t)(at); \
    (void)__swsim_each(__sw_to[__a] = __b, __swsim_lanes(sizeof(shape), __lane), v); })
#define vload2(at, p) __cl_vload(2, int2, at, p)
#define vstore2(v, at, p) __cl_vstore(2, int2, v, at, p)
#define vload3(at, p) __cl_vload(3, int3, at, p)
#define vstore3(v, at, p) __cl_vstore(3, int3, v, at, p)
#define vload4(at, p) __cl_vload(4, int4, at, p)
#define vstore4(v, at, p) __cl_vstore(4, int4, v, at, p)
#define vload8(at, p) __cl_vload(8, int8, at, p)
#define vstore8(v, at, p) __cl_vstore(8, int8, v, at, p)
#define vload16(at, p) __cl_vload(16, int16, at, p)
#define vstore16(v, at, p) __cl_vstore(16, int16, v, at, p)
