/* The part of simd.h that only the SW26010-Pro has. */
#define simd_vfcmpeqd(a, b) ((__SW_D)(a) == (__SW_D)(b))
#define simd_vfseleqd(a, b, c) simd_vseleq((__SW_D)(a), (__SW_D)(b), c)
#define simd_vfcmpled(a, b) ((__SW_D)(a) <= (__SW_D)(b))
#define simd_vfselled(a, b, c) simd_vselle((__SW_D)(a), (__SW_D)(b), c)
#define simd_vfcmpltd(a, b) ((__SW_D)(a) < (__SW_D)(b))
#define simd_vfselltd(a, b, c) simd_vsellt((__SW_D)(a), (__SW_D)(b), c)
#define simd_vfcmpund(a, b) simd_vfcmpun((__SW_D)(a), b)
#define simd_vcpysd(a, b) simd_vcpys(a, (__SW_D)(b))
#define simd_vcpysnd(a, b) simd_vcpysn(a, (__SW_D)(b))
#define simd_vcpysed(a, b) simd_vcpyse(a, (__SW_D)(b))
#define simd_vcpyfd(x) simd_vcpyf((__SW_D)(x))
#define simd_vfcmpeqs(a, b) ((__SW_S)(a) == (__SW_S)(b))
#define simd_vfseleqs(a, b, c) simd_vseleq((__SW_S)(a), (__SW_S)(b), c)
#define simd_vfcmples(a, b) ((__SW_S)(a) <= (__SW_S)(b))
#define simd_vfselles(a, b, c) simd_vselle((__SW_S)(a), (__SW_S)(b), c)
#define simd_vfcmplts(a, b) ((__SW_S)(a) < (__SW_S)(b))
#define simd_vfsellts(a, b, c) simd_vsellt((__SW_S)(a), (__SW_S)(b), c)
#define simd_vfcmpuns(a, b) simd_vfcmpun((__SW_S)(a), b)
#define simd_vcpyss(a, b) simd_vcpys(a, (__SW_S)(b))
#define simd_vcpysns(a, b) simd_vcpysn(a, (__SW_S)(b))
#define simd_vcpyses(a, b) simd_vcpyse(a, (__SW_S)(b))
#define simd_vcpyfs(x) simd_vcpyf((__SW_S)(x))
#define simd_vinsfd(x, v, n) __SW_INSERT(__SW_D, x, v, n)
#define simd_vextfd(v, n) (((__SW_D)(v))[n])
#define simd_reduc_plusd(v) __SW_REDUCE(__SW_D, v, __sw_r + __SW_X)
#define simd_smaxd(a, b) __SW_MAP2(__SW_D, a, b, __SW_A > __SW_B ? __SW_A : __SW_B)
#define simd_reduc_smaxd(v) __SW_REDUCE(__SW_D, v, __sw_r > __SW_X ? __sw_r : __SW_X)
#define simd_smind(a, b) __SW_MAP2(__SW_D, a, b, __SW_A < __SW_B ? __SW_A : __SW_B)
#define simd_reduc_smind(v) __SW_REDUCE(__SW_D, v, __sw_r < __SW_X ? __sw_r : __SW_X)
#define simd_vinsfs(x, v, n) __SW_INSERT(__SW_S, x, v, n)
#define simd_vextfs(v, n) (((__SW_S)(v))[n])
#define simd_reduc_pluss(v) __SW_REDUCE(__SW_S, v, __sw_r + __SW_X)
#define simd_smaxs(a, b) __SW_MAP2(__SW_S, a, b, __SW_A > __SW_B ? __SW_A : __SW_B)
#define simd_reduc_smaxs(v) __SW_REDUCE(__SW_S, v, __sw_r > __SW_X ? __sw_r : __SW_X)
#define simd_smins(a, b) __SW_MAP2(__SW_S, a, b, __SW_A < __SW_B ? __SW_A : __SW_B)
#define simd_reduc_smins(v) __SW_REDUCE(__SW_S, v, __sw_r < __SW_X ? __sw_r : __SW_X)
#define simd_vinsw(x, v, n) __SW_INSERT(__SW_W, x, v, n)
#define simd_vextw(v, n) (((__SW_W)(v))[n])
#define simd_reduc_plusw(v) __SW_REDUCE(__SW_W, v, __sw_r + __SW_X)
#define simd_smaxw(a, b) __SW_MAP2(__SW_W, a, b, __SW_A > __SW_B ? __SW_A : __SW_B)
#define simd_reduc_smaxw(v) __SW_REDUCE(__SW_W, v, __sw_r > __SW_X ? __sw_r : __SW_X)
#define simd_sminw(a, b) __SW_MAP2(__SW_W, a, b, __SW_A < __SW_B ? __SW_A : __SW_B)
#define simd_reduc_sminw(v) __SW_REDUCE(__SW_W, v, __sw_r < __SW_X ? __sw_r : __SW_X)
#define simd_vextfd0(v) simd_vextfd(v, 0)
#define simd_vinsfd0(x, v) simd_vinsfd(x, v, 0)
#define simd_vextfd1(v) simd_vextfd(v, 1)
#define simd_vinsfd1(x, v) simd_vinsfd(x, v, 1)
#define simd_vextfd2(v) simd_vextfd(v, 2)
#define simd_vinsfd2(x, v) simd_vinsfd(x, v, 2)
#define simd_vextfd3(v) simd_vextfd(v, 3)
#define simd_vinsfd3(x, v) simd_vinsfd(x, v, 3)
#define simd_vextfd4(v) simd_vextfd(v, 4)
#define simd_vinsfd4(x, v) simd_vinsfd(x, v, 4)
#define simd_vextfd5(v) simd_vextfd(v, 5)
#define simd_vinsfd5(x, v) simd_vinsfd(x, v, 5)
#define simd_vextfd6(v) simd_vextfd(v, 6)
#define simd_vinsfd6(x, v) simd_vinsfd(x, v, 6)
#define simd_vextfd7(v) simd_vextfd(v, 7)
#define simd_vinsfd7(x, v) simd_vinsfd(x, v, 7)
#define simd_vextfs0(v) simd_vextfs(v, 0)
#define simd_vinsfs0(x, v) simd_vinsfs(x, v, 0)
#define simd_vextfs1(v) simd_vextfs(v, 1)
#define simd_vinsfs1(x, v) simd_vinsfs(x, v, 1)
#define simd_vextfs2(v) simd_vextfs(v, 2)
#define simd_vinsfs2(x, v) simd_vinsfs(x, v, 2)
#define simd_vextfs3(v) simd_vextfs(v, 3)
#define simd_vinsfs3(x, v) simd_vinsfs(x, v, 3)
#define simd_vextfs4(v) simd_vextfs(v, 4)
#define simd_vinsfs4(x, v) simd_vinsfs(x, v, 4)
#define simd_vextfs5(v) simd_vextfs(v, 5)
#define simd_vinsfs5(x, v) simd_vinsfs(x, v, 5)
#define simd_vextfs6(v) simd_vextfs(v, 6)
#define simd_vinsfs6(x, v) simd_vinsfs(x, v, 6)
#define simd_vextfs7(v) simd_vextfs(v, 7)
#define simd_vinsfs7(x, v) simd_vinsfs(x, v, 7)
#define simd_vinsl(x, v, n) __SW_INSERT(__SW_L, x, v, n)
#define simd_vextl(v, n) (((__SW_L)(v))[n])
#define simd_vsllwi simd_vsllw
#define simd_vsrlwi simd_vsrlw
#define simd_vsrawi simd_vsraw
#define simd_vrolwi simd_vrolw
#define simd_vcastdl __SW_BITS
#define simd_vcastld(a) __SW_FROM_BITS((__SW_L)(a))
#define simd_vfcvtsd(a) ((__SW_D)(__SW_S)(a))
#define simd_vfcvtds(a) ((__SW_S)(__SW_D)(a))
#define simd_vinsw8(x, v) simd_vinsw(x, v, 8)
#define simd_vextw8(v) simd_vextw(v, 8)
#define simd_vinsw9(x, v) simd_vinsw(x, v, 9)
#define simd_vextw9(v) simd_vextw(v, 9)
#define simd_vinsw10(x, v) simd_vinsw(x, v, 10)
#define simd_vextw10(v) simd_vextw(v, 10)
#define simd_vinsw11(x, v) simd_vinsw(x, v, 11)
#define simd_vextw11(v) simd_vextw(v, 11)
#define simd_vinsw12(x, v) simd_vinsw(x, v, 12)
#define simd_vextw12(v) simd_vextw(v, 12)
#define simd_vinsw13(x, v) simd_vinsw(x, v, 13)
#define simd_vextw13(v) simd_vextw(v, 13)
#define simd_vinsw14(x, v) simd_vinsw(x, v, 14)
#define simd_vextw14(v) simd_vextw(v, 14)
#define simd_vinsw15(x, v) simd_vinsw(x, v, 15)
#define simd_vextw15(v) simd_vextw(v, 15)
#define simd_vinsl0(x, v) simd_vinsl(x, v, 0)
#define simd_vinsl1(x, v) simd_vinsl(x, v, 1)
#define simd_vinsl2(x, v) simd_vinsl(x, v, 2)
#define simd_vinsl3(x, v) simd_vinsl(x, v, 3)
#define simd_vinsl4(x, v) simd_vinsl(x, v, 4)
#define simd_vinsl5(x, v) simd_vinsl(x, v, 5)
#define simd_vinsl6(x, v) simd_vinsl(x, v, 6)
#define simd_vinsl7(x, v) simd_vinsl(x, v, 7)
#define simd_vcpyl(x) ({ long __sw_x = (x); __SW_LANES(__SW_L, __sw_x); })
#define simd_load_u(v, p) simd_load(v, (__typeof__(&*(p)))__SW_ALIGNED_DOWN(v, p))
#define simd_store_u(v, p) simd_store(v, (__typeof__(&*(p)))__SW_ALIGNED_DOWN(v, p))
#define __SW_ALIGNED_DOWN(v, p) ({ char *__sw_p = (char *)(p); __sw_p - (unsigned long)__sw_p % sizeof(v); })

/* The forms for a number in place of the second vector. */
#define simd_vaddwi simd_vaddw
#define simd_vsubwi simd_vsubw
#define simd_vaddli simd_vaddl
#define simd_vsubli simd_vsubl
#define simd_vandwi simd_vandw
#define simd_vbicwi simd_vbicw
#define simd_vbiswi simd_vbisw
#define simd_vornotwi simd_vornotw
#define simd_vxorwi simd_vxorw
#define simd_veqvwi simd_veqvw
#define simd_vcmpeqwi simd_vcmpeqw
#define simd_vcmplewi simd_vcmplew
#define simd_vcmpltwi simd_vcmpltw
#define simd_vcmpulewi simd_vcmpulew
#define simd_vcmpultwi simd_vcmpultw
#define simd_vcmpgewi simd_vcmpgew
#define simd_vucaddwi simd_vucaddw
#define simd_vucsubwi simd_vucsubw
#define simd_vucaddhi simd_vucaddh
#define simd_vucsubhi simd_vucsubh
#define simd_vucaddbi simd_vucaddb
#define simd_vucsubbi simd_vucsubb
#define simd_vseleqwi simd_vseleqw
#define simd_vsellewi simd_vsellew
#define simd_vselltwi simd_vselltw
#define simd_vsellbcwi simd_vsellbcw

/* Integers. */
#define simd_vmulw(a, b) ((__SW_W)(a) * (__SW_W)(b))
#define simd_vdivw(a, b) ((__SW_W)(a) / (__SW_W)(b))
#define simd_vnotw(a) (~(__SW_W)(a))
#define simd_vandl(a, b) ((__SW_L)(a) & (__SW_L)(b))
#define simd_vbicl(a, b) ((__SW_L)(a) & ~(__SW_L)(b))
#define simd_vbisl(a, b) ((__SW_L)(a) | (__SW_L)(b))
#define simd_vornotl(a, b) ((__SW_L)(a) | ~(__SW_L)(b))
#define simd_vxorl(a, b) ((__SW_L)(a) ^ (__SW_L)(b))
#define simd_vnotl(a) (~(__SW_L)(a))
#define simd_sllx(a, n) ((__SW_L)(a) << (int)(n))
#define simd_srlx(a, n) ((__SW_L)(a) >> (int)(n))
#define simd_vlog2xi(a, b, table) __SW_LOGIC2(table, a, b)
#define simd_vlog2xi_i simd_vlog2xi
#define simd_vlog2xx(a, b, table) ((__SW_L)__SW_LOGIC2(table, a, b))
#define simd_vlog2xx_i simd_vlog2xx
#define simd_vlog3ri(a, b, c, table) simd_vlog(table, a, b, c)
#define simd_vlog3rx(a, b, c, table) ((__SW_L)simd_vlog(table, a, b, c))
#define simd_umaxw(a, b) __SW_MAP2(__SW_UW, a, b, __SW_A > __SW_B ? __SW_A : __SW_B)
#define simd_uminw(a, b) __SW_MAP2(__SW_UW, a, b, __SW_A < __SW_B ? __SW_A : __SW_B)
#define simd_reduc_umaxw(v) __SW_REDUCE(__SW_UW, v, __sw_r > __SW_X ? __sw_r : __SW_X)
#define simd_reduc_uminw(v) __SW_REDUCE(__SW_UW, v, __sw_r < __SW_X ? __sw_r : __SW_X)
#define simd_ctpopoww(a) simd_ctpopow((int256)(a))
/* The vendor's header gives these the type of a vector, so they stand in each lane of one. */
#define simd_vallzerol(a) ((__SW_D)!__SW_REDUCE(__SW_L, a, __sw_r | __SW_X))
#define simd_vallzerod(a) simd_vallzerol(__SW_BITS(a))

/* Reciprocals. The hardware's may be less exact. */
#define simd_vfrecs(a) (1 / (__SW_S)(a))
#define simd_vfrecd(a) (1 / (__SW_D)(a))
#define simd_vfrecps simd_vfrecs
#define simd_vfrecpd simd_vfrecd
#define simd_vrsqrts(a) (1 / simd_vsqrts(a))
#define simd_vrsqrtd(a) (1 / simd_vsqrtd(a))
#define simd_vfsqrtrecd simd_vrsqrtd
#define simd_vnprsqrtd simd_vrsqrtd

/* The lanes of a and then of b, from the one that an address has in its aligned vector. */
#define __SW_CONCATENATE(T, M, a, b, p) ({ T __sw_a = (a), __sw_b = (b); int __sw_n = (unsigned long)(p) % sizeof(T) / sizeof(__sw_a[0]); \
    __builtin_shuffle(__sw_a, __sw_b, __SW_LANES(M, __sw_n + __lane)); })
#define simd_vconw(a, b, p) __SW_CONCATENATE(__SW_W, __SW_W, a, b, p)
#define simd_vcons(a, b, p) __SW_CONCATENATE(__SW_S, __SW_L, a, b, p)
#define simd_vcond(a, b, p) __SW_CONCATENATE(__SW_D, __SW_L, a, b, p)
#define simd_vshufflew simd_vshfw
#define simd_vshuffles simd_vshfs
#define simd_vshuffled simd_vshfd

/* Vectors of float16. Each operation rounds. */
#define __SW_H float16v32
#define __SW_HALF_BITS __typeof__(unsigned short __attribute__((vector_size(64))))
#define __SW_HALF_MERGE(a, mask, b) ((__SW_H)((__SW_HALF_BITS)(__SW_H)(a) & mask | (__SW_HALF_BITS)(__SW_H)(b) & ~mask))
#define simd_set_float16v32(...) ((__SW_H){__VA_ARGS__})
#define simd_vcpyh(x) ((__SW_H)(_Float16)(x))
#define simd_vaddh(a, b) ((__SW_H)(a) + (__SW_H)(b))
#define simd_vsubh(a, b) ((__SW_H)(a) - (__SW_H)(b))
#define simd_vmulh(a, b) ((__SW_H)(a) * (__SW_H)(b))
#define simd_vdivh(a, b) ((__SW_H)(a) / (__SW_H)(b))
#define simd_vmah(a, b, c) (simd_vmulh(a, b) + (__SW_H)(c))
#define simd_vmsh(a, b, c) (simd_vmulh(a, b) - (__SW_H)(c))
#define simd_vnmah(a, b, c) (-simd_vmulh(a, b) + (__SW_H)(c))
#define simd_vnmsh(a, b, c) (-simd_vmulh(a, b) - (__SW_H)(c))
#define simd_vsqrth(a) __SW_MAP1(__SW_H, a, __builtin_sqrtf(__SW_A))
#define simd_vinsh(x, v, n) __SW_INSERT(__SW_H, (_Float16)(x), v, n)
#define simd_vexth(v, n) (((__SW_H)(v))[n])
#define simd_vcpysh(a, b) __SW_HALF_MERGE(a, 0x8000, b)
#define simd_vcpysnh(a, b) (-simd_vcpysh(a, b))
#define simd_vcpyseh(a, b) __SW_HALF_MERGE(a, 0xfc00, b)
#define simd_vfcmpeqh(a, b) ((__SW_H)(a) == (__SW_H)(b))
#define simd_vfcmpleh(a, b) ((__SW_H)(a) <= (__SW_H)(b))
#define simd_vfcmplth(a, b) ((__SW_H)(a) < (__SW_H)(b))
#define simd_vfcmpunh(a, b) __SW_MAP2(__SW_H, a, b, __SW_A != __SW_A || __SW_B != __SW_B ? 2.0 : 0.0)
#define simd_vseleqh(a, b, c) __SW_MAP3(__SW_H, a, b, c, __SW_A == 0 ? __SW_B : __SW_C)
#define simd_vselleh(a, b, c) __SW_MAP3(__SW_H, a, b, c, __SW_A <= 0 ? __SW_B : __SW_C)
#define simd_vsellth(a, b, c) __SW_MAP3(__SW_H, a, b, c, __SW_A < 0 ? __SW_B : __SW_C)
#define simd_smaxh(a, b) __SW_MAP2(__SW_H, a, b, __SW_A > __SW_B ? __SW_A : __SW_B)
#define simd_sminh(a, b) __SW_MAP2(__SW_H, a, b, __SW_A < __SW_B ? __SW_A : __SW_B)
#define __SW_REDUCE_HALVES(v, e) ({ __SW_H __sw_v = (v); _Float16 __sw_r = __sw_v[0]; \
    for (int __lane = 1; __lane < 32; __lane++) __sw_r = (e); __sw_r; })
#define simd_reduc_plush(v) __SW_REDUCE_HALVES(v, __sw_r + __SW_X)
#define simd_reduc_smaxh(v) __SW_REDUCE_HALVES(v, __sw_r > __SW_X ? __sw_r : __SW_X)
#define simd_reduc_sminh(v) __SW_REDUCE_HALVES(v, __sw_r < __SW_X ? __sw_r : __SW_X)
/* Lane i of the floats goes with lane 4i + n of the halves. */
#define simd_vfcvtsh(a, n) ({ floatv8 __sw_a = (a); __SW_LANES(__SW_H, __lane % 4 == (n) ? __sw_a[__lane / 4] : 0); })
#define simd_vfcvths(a, n) ({ __SW_H __sw_a = (a); __SW_LANES(floatv8, __sw_a[4 * __lane + (n)]); })
/* Each 6 bits of m pick one of the 32 lanes of a or the 32 of b. */
#define simd_vshfh(a, b, m) ({ union { __SW_H v[2]; unsigned short e[64]; } __sw_u = {{a, b}}; uint512 __sw_m = (m); \
    (__SW_H)__SW_LANES(__SW_HALF_BITS, __sw_u.e[(__sw_m[6 * __lane / 64] >> 6 * __lane % 64 | \
        __sw_m[6 * __lane / 64 + 1] << 1 << 63 - 6 * __lane % 64) & 63]); })
#define simd_fprint_float16v32(file, v) __SW_PRINT(file, __SW_H, v, "%e")
#define simd_print_float16v32(v) simd_fprint_float16v32(stdout, v)

/* The bits of each lane, in hexadecimal. */
#define __SW_PRINT_BITS(file, T, E, v, format) __SW_PRINT(file, __typeof__(E __attribute__((vector_size(sizeof(T))))), \
    (__typeof__(E __attribute__((vector_size(sizeof(T))))))(T)(v), format)
#define simd_fprint_floatv4_X(file, v) __SW_PRINT_BITS(file, floatv4, unsigned, v, "0x%x")
#define simd_print_floatv4_X(v) simd_fprint_floatv4_X(stdout, v)
#define simd_fprint_doublev4_X(file, v) __SW_PRINT_BITS(file, doublev4, unsigned long, v, "0x%lx")
#define simd_print_doublev4_X(v) simd_fprint_doublev4_X(stdout, v)
#define simd_fprint_intv8_X(file, v) __SW_PRINT_BITS(file, intv8, unsigned, v, "0x%x")
#define simd_print_intv8_X(v) simd_fprint_intv8_X(stdout, v)
#define simd_fprint_uintv8_X(file, v) __SW_PRINT_BITS(file, uintv8, unsigned, v, "0x%x")
#define simd_print_uintv8_X(v) simd_fprint_uintv8_X(stdout, v)
#define simd_fprint_int256_X(file, v) __SW_PRINT_BITS(file, int256, unsigned long, v, "0x%lx")
#define simd_print_int256_X(v) simd_fprint_int256_X(stdout, v)
#define simd_fprint_uint256_X(file, v) __SW_PRINT_BITS(file, uint256, unsigned long, v, "0x%lx")
#define simd_print_uint256_X(v) simd_fprint_uint256_X(stdout, v)
#define simd_fprint_floatv8_X(file, v) __SW_PRINT_BITS(file, floatv8, unsigned, v, "0x%x")
#define simd_print_floatv8_X(v) simd_fprint_floatv8_X(stdout, v)
#define simd_fprint_doublev8_X(file, v) __SW_PRINT_BITS(file, doublev8, unsigned long, v, "0x%lx")
#define simd_print_doublev8_X(v) simd_fprint_doublev8_X(stdout, v)
#define simd_fprint_intv16_X(file, v) __SW_PRINT_BITS(file, intv16, unsigned, v, "0x%x")
#define simd_print_intv16_X(v) simd_fprint_intv16_X(stdout, v)
#define simd_fprint_uintv16_X(file, v) __SW_PRINT_BITS(file, uintv16, unsigned, v, "0x%x")
#define simd_print_uintv16_X(v) simd_fprint_uintv16_X(stdout, v)
#define simd_fprint_int512_X(file, v) __SW_PRINT_BITS(file, int512, unsigned long, v, "0x%lx")
#define simd_print_int512_X(v) simd_fprint_int512_X(stdout, v)
#define simd_fprint_uint512_X(file, v) __SW_PRINT_BITS(file, uint512, unsigned long, v, "0x%lx")
#define simd_print_uint512_X(v) simd_fprint_uint512_X(stdout, v)
#define simd_fprint_float16v32_X(file, v) __SW_PRINT_BITS(file, float16v32, unsigned short, v, "0x%x")
#define simd_print_float16v32_X(v) simd_fprint_float16v32_X(stdout, v)
