/* What the C translation of WebAssembly is written in. m is the linear memory, and e the context. */

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long s64;
typedef float f32;
typedef double f64;

#define VECTOR(name, lane) typedef lane name __attribute__((vector_size(16)))
VECTOR(v128, u64);
VECTOR(vu8, u8);
VECTOR(vu32, u32);
VECTOR(vs32, s32);
VECTOR(vs64, s64);
VECTOR(vf32, f32);
VECTOR(vf64, f64);

/* The start of context in package foreign. */
struct context {
  void *yield;
  void *volatile *table; /* the code of each function that has been compiled, or null */
};

#define SMALL static inline __attribute__((always_inline, unused))
#define LARGE static __attribute__((noinline, unused))

#define UNALIGNED(t) typedef t any_##t __attribute__((aligned(1), may_alias))
UNALIGNED(u8);
UNALIGNED(u16);
UNALIGNED(u32);
UNALIGNED(u64);
UNALIGNED(s8);
UNALIGNED(s16);
UNALIGNED(f32);
UNALIGNED(f64);
UNALIGNED(v128);

/* The memory is followed by a margin that is larger than any offset here, so no access can leave it. */
#define AT(t, place, offset) (*(any_##t *)(m + (u64)(u32)(place) + offset))

#define BITS(to, from, x) (((union { from a; to b; }){.a = x}).b)
#define LANE(vector, x, lane, value) ({ vector v_ = (vector)(x); v_[lane] = value; (v128)v_; })

/* Go takes over until it has a result. It keeps the registers that a C function would. */
SMALL u64 request(struct context *e, s64 kind, u64 a, u64 b, u64 c) {
  register struct context *context __asm__("r8") = e;
  u64 result;
  __asm__ volatile("lea 1f(%%rip), %%rax\n\tjmp *(%%r8)\n1:"
                   : "=a"(result), "+r"(context), "+D"(kind), "+S"(a), "+d"(b), "+c"(c)
                   :
                   : "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                     "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
  return result;
}

LARGE __attribute__((noreturn, cold)) void trap(struct context *e) {
  for (;;) request(e, TRAP, 0, 0, 0);
}

/* Floating-point instructions are spelled out. A compiler would swap operands and fold constants, and
   that changes which NaN comes out. The payload of a NaN names the origin of an unset value. */
#define OP1(t, name, x) ({ t r_; __asm__(name " %1, %0" : "=x"(r_) : "x"(x)); r_; })
#define OP2(t, name, x, y) ({ t r_; __asm__(name " %2, %1, %0" : "=x"(r_) : "x"(x), "x"(y)); r_; })
#define SCALAR1(t, name, x) ({ t r_; __asm__(name " %1, %1, %0" : "=x"(r_) : "x"(x)); r_; })
#define MASK(name, x) ({ u32 r_; __asm__(name " %1, %0" : "=r"(r_) : "x"(x)); r_; })

SMALL u32 any_true(v128 x) {
  _Bool any;
  __asm__("vptest %1, %1" : "=@ccnz"(any) : "x"(x));
  return any;
}

#define EXTREME(name, t, s, tie, instruction)                        \
  SMALL t name(t x, t y) {                                           \
    if (__builtin_expect(__builtin_isunordered(x, y), 0))            \
      return OP2(t, "vadd" s, x, y);                                 \
    return OP2(t, tie, OP2(t, instruction s, x, y), OP2(t, instruction s, y, x)); \
  }
EXTREME(min_f32, f32, "ss", "vorps", "vmin")
EXTREME(max_f32, f32, "ss", "vandps", "vmax")
EXTREME(min_f64, f64, "sd", "vorpd", "vmin")
EXTREME(max_f64, f64, "sd", "vandpd", "vmax")

#define TRUNCATE(name, from, to, unsigned_to, limit)                          \
  SMALL unsigned_to name(from x) {                                            \
    if (__builtin_expect(x >= -limit && x < limit, 1)) return (to)x;          \
    return x != x ? 0 : ((unsigned_to)-1 >> 1) + (x < 0);                     \
  }
TRUNCATE(s32_of_f32, f32, s32, u32, 0x1p31f)
TRUNCATE(s32_of_f64, f64, s32, u32, 0x1p31)
TRUNCATE(s64_of_f32, f32, s64, u64, 0x1p63f)
TRUNCATE(s64_of_f64, f64, s64, u64, 0x1p63)
#define TRUNCATE_UNSIGNED(name, from, to, limit) SMALL to name(from x) { return x >= limit ? (to)-1 : x > 0 ? (to)x : 0; }
TRUNCATE_UNSIGNED(u32_of_f32, f32, u32, 0x1p32f)
TRUNCATE_UNSIGNED(u32_of_f64, f64, u32, 0x1p32)
TRUNCATE_UNSIGNED(u64_of_f32, f32, u64, 0x1p64f)
TRUNCATE_UNSIGNED(u64_of_f64, f64, u64, 0x1p64)

#define DIVISIONS(u, s)                                                                         \
  SMALL u divisor_##u(struct context *e, u y) { if (y == 0) trap(e); return y; }                \
  SMALL u div_##s(struct context *e, u x, u y) {                                                \
    if (y == (u)-1 && x == ((u)-1 >> 1) + 1) trap(e);                                           \
    return (s)x / (s)divisor_##u(e, y);                                                         \
  }                                                                                             \
  SMALL u rem_##s(struct context *e, u x, u y) { return y == (u)-1 ? 0 : (s)x % (s)divisor_##u(e, y); }
DIVISIONS(u32, s32)
DIVISIONS(u64, s64)

SMALL u32 clz_u32(u32 x) { return x ? __builtin_clz(x) : 32; }
SMALL u32 ctz_u32(u32 x) { return x ? __builtin_ctz(x) : 32; }
SMALL u64 clz_u64(u64 x) { return x ? __builtin_clzl(x) : 64; }
SMALL u64 ctz_u64(u64 x) { return x ? __builtin_ctzl(x) : 64; }
SMALL v128 bit_select(v128 x, v128 y, v128 mask) { return (x & mask) | (y & ~mask); }

#ifdef __clang__
#define SHUFFLE(x, y, ...) (v128)__builtin_shufflevector((vu8)(x), (vu8)(y), __VA_ARGS__)
#else
#define SHUFFLE(x, y, ...) (v128)__builtin_shuffle((vu8)(x), (vu8)(y), (vu8){__VA_ARGS__})
#endif

/* Below this many bytes, a string instruction takes longer to start than a loop does to finish. */
enum { SHORT_BLOCK = 512 };

/* This keeps the compiler from making a call of memset or memmove of a loop. */
#define OPAQUE(x) __asm__("" : "+r"(x))

LARGE void fill(u8 *m, struct context *e, u32 place, u32 byte, u32 size) {
  if ((u64)place + size > 1ul << 32) trap(e);
  if (size >= SHORT_BLOCK) {
    u8 *to = m + place;
    u64 count = size;
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(count) : "a"(byte) : "memory");
    return;
  }
  v128 bytes = (v128)((vu8){0} + (u8)byte);
  for (; size >= 16; place += 16, size -= 16) { OPAQUE(place); AT(v128, place, 0) = bytes; }
  for (; size >= 4; place += 4, size -= 4) { OPAQUE(place); AT(u32, place, 0) = bytes[0]; }
  for (; size > 0; place++, size--) { OPAQUE(place); AT(u8, place, 0) = byte; }
}

LARGE void copy(u8 *m, struct context *e, u32 to, u32 from, u32 size) {
  if ((u64)to + size > 1ul << 32 || (u64)from + size > 1ul << 32) trap(e);
  if (to - from < size) { /* the target starts inside the source */
    for (; size >= 16; size -= 16) { OPAQUE(size); AT(v128, to + size - 16, 0) = AT(v128, from + size - 16, 0); }
    for (; size > 0; size--) { OPAQUE(size); AT(u8, to + size - 1, 0) = AT(u8, from + size - 1, 0); }
    return;
  }
  if (size >= SHORT_BLOCK && from - to >= size) {
    u8 *target = m + to, *source = m + from;
    u64 count = size;
    __asm__ volatile("rep movsb" : "+D"(target), "+S"(source), "+c"(count) : : "memory");
    return;
  }
  for (; size >= 16; to += 16, from += 16, size -= 16) { OPAQUE(to); AT(v128, to, 0) = AT(v128, from, 0); }
  for (; size >= 4; to += 4, from += 4, size -= 4) { OPAQUE(to); AT(u32, to, 0) = AT(u32, from, 0); }
  for (; size > 0; to++, from++, size--) { OPAQUE(to); AT(u8, to, 0) = AT(u8, from, 0); }
}

/* Calls through a pointer: directly, if its function has been compiled. See ThunkEntry. */
SMALL void call_slot(u8 *m, struct context *e, long kind, u32 core, u32 site, u32 slot) {
  void (*thunk)(u8 *, struct context *, u32, u32) = e->table[2 * slot + 1];
  if (thunk)
    thunk(m, e, core, site);
  else
    request(e, kind, core, site, slot);
}
