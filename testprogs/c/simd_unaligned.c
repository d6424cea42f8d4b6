#include <simd.h>

double cells[12];

int main(void)
{
    doublev4 v;
    simd_loadu(v, cells + 1);
    simd_store(v, cells + 4);
    simd_load(v, cells + 1); // want: note unaligned
    return 0;
}
