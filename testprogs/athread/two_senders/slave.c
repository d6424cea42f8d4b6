// A bus has one queue for all senders. A sum takes their messages in any order, and a difference does not.
#include <simd.h>
#include <slave.h>
extern double total;
void kernel(void) {
    doublev4 mine = _COL, a, b, sum = 0;
    if (_ROW < 2 && (_COL == 1 || _COL == 2))
        simd_putr(mine, 0);
    if (_ROW == 2 && _COL > 0)
        simd_putr(mine, 0); // want: warning runtime "CPE 16 never receives this message of CPE 23"
    if (_MYID == 0) {
        sum += simd_getr(a);
        sum += simd_getr(b);
        total = sum;
    }
    if (_MYID == 8) {
        a = simd_getr(a);
        b = simd_getr(b); // want: warning race "come in no fixed order"
        sum = a - b;
    }
    for (int i = 1; _MYID == 16 && i < 7; i++)
        sum += simd_getr(a);
}
