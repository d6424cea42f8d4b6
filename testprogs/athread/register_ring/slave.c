// Each CPE passes its number along its row. All of them cannot receive first.
#include <simd.h>
#include <slave.h>
extern double out[64][32];

void kernel(void) {
    doublev4 mine = _MYID, theirs;
    asm volatile("getr %0" : "=r"(theirs)); // want: error deadlock "row"
    asm volatile("putr %0,%1" : : "r"(mine), "r"((_COL + 1) % 8));
    out[_MYID][0] = theirs;
}
