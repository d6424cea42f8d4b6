// Atomic updates order what came before them, through any chain of words and CPEs, and nothing after.
#include <slave.h>
extern int owners[100], data[100], done, total, late;

void kernel(void *unused) {
    int id = athread_get_id(-1);
    for (int i = 0; i < 100; i++)
        if (__sync_bool_compare_and_swap(&owners[(i + id) % 100], 0, id + 1))
            data[(i + id) % 100] = (i + id) % 100;
    if (__sync_fetch_and_add(&done, 1) == 63)
        for (int i = 0; i < 100; i++)
            total += data[i];
    late = id; // want: error race "late"
}
