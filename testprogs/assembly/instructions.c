/* Each instruction against the same operation in C. It prints those that differ. */
#include <math.h>
#include <simd.h>
#include <stdio.h>
#include <string.h>

#define SAME(text, got, wanted) ({ __typeof__(got) w = (wanted); if (memcmp(&got, &w, sizeof w)) printf("%s\n", text); checked++; })
#define IS(T, text, wanted) ({ T r; asm(text : "=r"(r) : "r"(a), "r"(b), "r"(c)); SAME(text, r, wanted); })
int checked;

void integers(long a, long b, long c) {
    IS(long, "addw %1,%2,%0", (int)((unsigned)a + b));
    IS(long, "s4subw %1,%2,%0", (int)(4u * a - b));
    IS(long, "s8addl %1,%2,%0", 8ul * a + b);
    IS(long, "mulw %1,%2,%0", (int)((unsigned)a * b));
    IS(long, "umulh %1,16,%0", (unsigned long)a >> 60);
    IS(long, "not $31,%0; umulh %1,%0,%0", a - (a != 0));
    IS(long, "bic %1,%2,%0", a & ~b);
    IS(long, "ornot %1,%2,%0", a | ~b);
    IS(long, "eqv %1,%2,%0", ~(a ^ b));
    IS(long, "sra %1,3,%0", a >> 3);
    IS(long, "cmpult %1,%2,%0", (unsigned long)a < b);
    IS(long, "zapnot %1,0x0d,%0", a & 0xffff00ff);
    IS(long, "zap %1,248,%0", a & 0xffffff);
    IS(long, "sexth %1,%0", (short)a);
    IS(long, "ctpop %1,%0", __builtin_popcountl(a));
    IS(long, "selge %1,%2,%3,%0", a >= 0 ? b : c);
    IS(long, "sellbs %1,%2,%3,%0", a & 1 ? b : c);
    IS(long, "ldih %0,-2(%1)", a - 0x20000);
    IS(long, "ldi %0,0x20*2+(1<<2)(%1)", a + 68);
}

void reals(double a, double b, double c) {
    IS(double, "fnmad %1,%2,%3,%0", -(a * b) + c);
    IS(double, "fdivs %1,%2,%0", (float)a / (float)b);
    IS(double, "fcpys $31,%1,%0", fabs(a));
    IS(double, "fcpysn %1,%2,%0", -copysign(b, a));
    IS(double, "fcmplt %1,%2,%0", a < b ? 2 : 0);
    IS(double, "fsellt %1,%2,%3,%0", a < 0 ? b : c);
    IS(long, "fcvtdlr %1,4,%0", a);
    IS(long, "fcvtdlr %1,5,%0", floor(a));
    IS(double, "fcvtdlr %1,7,%0; fcvtld %0,%0", ceil(a));
}

void lanes(doublev4 a, doublev4 b, doublev4 c) {
    IS(doublev4, "vmsd %1,%2,%3,%0", a * b - c);
    IS(doublev4, "vselle %1,%2,%3,%0", ((doublev4){5, 6, 11, 12}));
    IS(doublev4, "vshff %1,%2,0x78,%0", ((doublev4){5, 7, 4, 0}));
    IS(doublev4, "vinsf %2,%1,2,%0", ((doublev4){-1, 0, 5, 4}));
    IS(doublev4, "srlow %2,64,%0", ((doublev4){6, 7, 8, 0}));
    IS(doublev4, "vfcmplt %1,$31,%0", ((doublev4){2, 0, 0, 0}));
    IS(long, "ldih $1,0x4000($31); vfcmplt %1,$31,$2; vmatch $2,$1,%0", 1);
    IS(long, "vmatch %2,%3,%0; vmatch %2,7,%0", 0);
}

void words(intv8 a, intv8 b, intv8 c) {
    IS(intv8, "vsubw %1,%2,%0", a - b);
    IS(intv8, "vaddw %1,200,%0", a + 200);
    IS(intv8, "vsraw %1,1,%0", a >> 1);
    IS(intv8, "vrotlw %1,31,%0", (intv8)((uintv8)a << 31 | (uintv8)a >> 1));
    IS(intv8, "vlog2x1 %1,%2,%0", ~(a | b));
    IS(intv8, "vlog3rca %1,%2,%3,%0", a & b | ~a & c);
    IS(intv8, "vbisw %1,8,%0", a | 8);
    IS(intv8, "ldih $1,0x1234($31); ldi $1,0x5670($1); vshfw %1,%2,$1,%0", ((intv8){10, 17, 16, 15, 4, -3, 2, -1}));
    IS(long, "vextw %1,3,%0", -3);
}

void memory(void) {
    static double d[12] __attribute__((aligned(32))) = {0, 1, 2, 3, 4, 5, 6, 7};
    static int table[4] = {10, 11, 12, 13};
    double *a = d + 1;
    int *b = table;
    intv8 c = {12, 8, 4, 0, 0, 4, 8, 12};
    IS(doublev4, "vldd_ul $1,0(%1); vldd_uh $2,32(%1); vbisw $1,$2,%0", ((doublev4){1, 2, 3, 4}));
    IS(doublev4, "vstd_ul $31,32(%1); vstd_uh $31,64(%1); vldd %0,24(%1)", ((doublev4){4, 0, 0, 0}));
    IS(doublev4, "ldde %0,8(%1)", 2);
    IS(intv8, "ldwe %0,4(%2)", 11);
    IS(intv8, ".irp n,7,6,5,4,3,2,1,0; selldw %3,%2,\\n,%0; .endr", ((intv8){13, 12, 11, 10, 10, 11, 12, 13}));
}

void fixed_registers(void) {
    register long kept asm("$9") = 5;
    long r;
    asm volatile("addl $9,1,$9");
    asm volatile("ldi $3,%0($31)" : : "i"(30));
    asm volatile("addl $3,%1,%0" : "=r"(r) : "r"(kept));
    SAME("fixed registers", r, 36);
}

int main(void) {
    integers(0x8123456789abcdefL, 0x7fffffff, 3);
    integers(6, -7, 8);
    reals(-2.5, 3, 0.125);
    reals(7.75, -3, 1);
    lanes((doublev4){-1, 0, 3, 4}, (doublev4){5, 6, 7, 8}, (doublev4){9, 10, 11, 12});
    words((intv8){0, -1, 2, -3, 4, -5, 6, -7}, (intv8){10, 11, 12, 13, 14, 15, 16, 17}, 0x55aa);
    memory();
    fixed_registers();
    printf("%d checked\n", checked);
}
