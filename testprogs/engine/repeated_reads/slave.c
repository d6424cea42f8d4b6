// Reads that were harmless in earlier steps and phases race in the last one.
#include <slave.h>
extern struct { double scale, *table; } shared;
extern double out[64];

void kernel(int *step) {
    int id = athread_get_id(-1), last = *step == 5, at[64];
    double sum = 0;
    for (int i = 0; i < 64; i++)
        at[i] = i * i;
    for (int phase = 0; phase < 2; phase++) {
        if (last && phase == 1 && id == 0) {
            shared.scale = 2;     // want: error race "shared.scale"
            shared.table[49] = 1; // want: error race "shared.table"
        }
        for (int row = 0; row < 8; row++)
            for (int i = 0; i < 56 + row; i++) {
                sum += shared.table[at[i]];
                sum += shared.scale;
            }
        athread_syn(ARRAY_SCOPE, 0xffff);
    }
    out[id] = sum;
}
