// memcpy, memmove and memset seldom need the host, and are checked all the same.
#include <slave.h>
#include <string.h>
extern int sums[64];

void kernel(void) {
    int a[16], b[16], spare[16], id = athread_get_id(-1);
    for (int n = 1; n <= 16; n++) {
        memset(a, 0, sizeof a);
        for (int i = 0; i < n; i++)
            a[i] = i + id;
        int *same = memcpy(b, a, n * sizeof *a);
        memmove(b + 1, b, (n - 1) * sizeof *b);
        sums[id] += same[n - 1];
    }
    for (int n = 7; n <= 9; n++) {
        memcpy(a + 8, a, n * sizeof *a);      // want: error out-of-bounds "a"
        memcpy(b + 7, b, n * sizeof *b);      // want: warning runtime "overlap"
        memset(spare, 0, n * sizeof *spare);
        memcpy(b, spare, 9 * sizeof *b);
        if (b[8] != 0)                        // want: error uninitialized
            a[0]++;
    }
}
