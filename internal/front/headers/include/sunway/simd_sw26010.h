/* The part of simd.h that only the SW26010 has. */
#define simd_vrotlw simd_vrolw
#define simd_vshuffle simd_vshff
#define simd_vlog2x __SW_LOGIC2
#define simd_vlog3x simd_vlog
#define simd_vinsf(x, v, n) __SW_INSERT(__SW_REAL(v), x, v, n)
#define simd_vextf(v, n) (((__SW_REAL(v))(v))[n])
#define simd_vbis(a, b) ((__SW_REAL(a))__SW_FROM_BITS(__SW_BITS(a) | __SW_BITS(b)))
#define simd_atov simd_load
#define simd_atovu simd_loadu
#define simd_vtoa simd_store
#define simd_vtoau simd_storeu
#define simd_v4adds simd_vadds
#define simd_v4addd simd_vaddd
#define simd_v4subs simd_vsubs
#define simd_v4subd simd_vsubd
#define simd_v4muls simd_vmuls
#define simd_v4muld simd_vmuld

/* Whole lanes move up or down, and zeros come in. */
#define __SW_MOVE_LANES(a, up) __SW_MAP1(__SW_REAL(a), a, (unsigned)(__lane - up) < 4 ? __sw_a[__lane - up & 3] : 0)
#define simd_vsll1(a) __SW_MOVE_LANES(a, 1)
#define simd_vsrl1(a) __SW_MOVE_LANES(a, -1)
#define simd_vsll2(a) __SW_MOVE_LANES(a, 2)
#define simd_vsrl2(a) __SW_MOVE_LANES(a, -2)
#define simd_vsll3(a) __SW_MOVE_LANES(a, 3)
#define simd_vsrl3(a) __SW_MOVE_LANES(a, -3)

/* The halves of an unaligned load: from p to the end of its aligned vector, and from the start of that up to p. */
#define __SW_LOAD_PART(v, p, first, belongs) ((v) = ({ __SW_TYPE((v)[0]) *__sw_p = (void *)(p); \
    int __sw_n = __SW_COUNT(v) - (unsigned long)__sw_p % sizeof(v) / sizeof *__sw_p; \
    __SW_LANES(__SW_TYPE(v), __lane belongs __sw_n ? __sw_p[first + __lane] : 0); }))
#define simd_loadl(v, p) __SW_LOAD_PART(v, p, 0, <)
#define simd_loadh(v, p) __SW_LOAD_PART(v, p, -__SW_COUNT(v), >=)

/* Words of a table, by their offsets in bytes. selldw gathers them in a buffer, which it delivers with word 0. */
static __thread intv8 __sw_looked_up;
#define __SW_ENTRY(table, offset) (*(int *)((char *)(table) + (offset)))
#define simd_selldw(offsets, table, n) ({ __sw_looked_up[(n) & 7] = __SW_ENTRY(table, ((intv8)(offsets))[(n) & 7]); __sw_looked_up; })
#define simd_lookup(offsets, table, v) ((v) = ({ void *__sw_t = (table); __SW_MAP1(intv8, offsets, __SW_ENTRY(__sw_t, __SW_A)); }))

/* Register communication. Destination 8 is a broadcast. */
#define simd_putr(v, column) ({ __asm__ volatile("putr %0,%1" : : "r"(v), "r"(column)); })
#define simd_putc(v, row) ({ __asm__ volatile("putc %0,%1" : : "r"(v), "r"(row)); })
#define simd_getr(v) ({ __SW_TYPE(v) __sw_v; __asm__ volatile("getr %0" : "=r"(__sw_v)); __sw_v; })
#define simd_getc(v) ({ __SW_TYPE(v) __sw_v; __asm__ volatile("getc %0" : "=r"(__sw_v)); __sw_v; })
#define simd_loadr(v, p) simd_putr((v) = __builtin_sw64_load(v, p), 8)
#define simd_loadc(v, p) simd_putc((v) = __builtin_sw64_load(v, p), 8)
/* These repeat 64 bits, which are two lanes of an intv8. */
#define __SW_LOAD_LONG(v, p) ((v) = __builtin_choose_expr(__SW_COUNT(v) == 8, __SW_REPEAT(int256, p), __SW_REPEAT(__SW_TYPE(v), p)))
#define simd_loader(v, p) simd_putr(__SW_LOAD_LONG(v, p), 8)
#define simd_loadec(v, p) simd_putc(__SW_LOAD_LONG(v, p), 8)

/* Builtins of the Sunway compiler that programs call directly. */
#define __builtin_sw64_load(v, p) (*(__SW_TYPE(v) *)(p))
#define __builtin_sw64_loadu(v, p) __SW_UNALIGNED(__SW_TYPE(v), p)
#define __builtin_sw64_vmad simd_vmad
#define __builtin_sw64_vmas simd_vmas
#define __builtin_sw64_sleq simd_vseleq
#define __builtin_sw64_sllt simd_vsellt
#define __builtin_sw64_slle simd_vselle
#define __builtin_sw64_putR simd_putr
#define __builtin_sw64_putC simd_putc
#define __builtin_sw64_getR simd_getr
#define __builtin_sw64_getC simd_getc
#define __builtin_sw64_vabss simd_vabss
#define __builtin_sw64_vabsd simd_vabsd
#define __builtin_sw64_vmsd simd_vmsd
#define __builtin_sw64_vmss simd_vmss
#define __builtin_sw64_vnmad simd_vnmad
#define __builtin_sw64_vnmas simd_vnmas
#define __builtin_sw64_vnmsd simd_vnmsd
#define __builtin_sw64_vnmss simd_vnmss
#define __builtin_sw64_getxR simd_getr
#define __builtin_sw64_getxC simd_getc
#define __builtin_sw64_slne simd_vselne
#define __builtin_sw64_elles simd_vselle
#define __builtin_sw64_selgt simd_vselgt
#define __builtin_sw64_sellge simd_vselge
#define __builtin_sw64_fcmpeq simd_vfcmpeq
#define __builtin_sw64_lefcmp simd_vfcmple
#define __builtin_sw64_tlpmcf simd_vfcmplt
#define __builtin_sw64_fcmpun simd_vfcmpun
#define __builtin_sw64_sypc simd_vcpys
#define __builtin_sw64_cpysn simd_vcpysn
#define __builtin_sw64_esypc simd_vcpyse
#define __builtin_sw64_dlsqrt simd_vsqrtd
#define __builtin_sw64_sgqrts simd_vsqrts
#define __builtin_sw64_adds simd_vadds
#define __builtin_sw64_ddda simd_vaddd
#define __builtin_sw64_ssub simd_vsubs
#define __builtin_sw64_sdbu simd_vsubd
#define __builtin_sw64_smul simd_vmuls
#define __builtin_sw64_dlum simd_vmuld
#define __builtin_sw64_sdiv simd_vdivs
#define __builtin_sw64_dldiv simd_vdivd
#define __builtin_sw64_shff simd_vshff
#define __builtin_sw64_cpy simd_vcpyf
#define __builtin_sw64_ext simd_vextf
#define __builtin_sw64_ins simd_vinsf
#define __builtin_sw64_store simd_store
#define __builtin_sw64_storeu simd_storeu
#define __builtin_sw64_vaddw simd_vaddw
#define __builtin_sw64_vsubw simd_vsubw
#define __builtin_sw64_vandw simd_vandw
#define __builtin_sw64_vorw simd_vbisw
#define __builtin_sw64_vxorw simd_vxorw
#define __builtin_sw64_vsllw simd_vsllw
#define __builtin_sw64_vsrlw simd_vsrlw
#define __builtin_sw64_vsraw simd_vsraw
#define __builtin_sw64_vrolw simd_vrolw
#define __builtin_sw64_sllow simd_sllow
#define __builtin_sw64_srlow simd_srlow
#define __builtin_sw64_vlog simd_vlog
#define __builtin_sw64_vlogx2 simd_vlog2x
#define __builtin_sw64_vlogx3 simd_vlog3x
#define __builtin_sw64_selldw simd_selldw
