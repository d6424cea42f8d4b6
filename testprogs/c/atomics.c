#include <stdio.h>

int main(void)
{
    int n = 5, expected = 0, old, swapped;
    unsigned char small = 250;

    old = __sync_fetch_and_sub(&n, 7);
    printf("%d %d %d\n", old, n, __sync_add_and_fetch(&small, 10));
    swapped = __sync_bool_compare_and_swap(&n, -2, 12);
    old = __sync_val_compare_and_swap(&n, 0, 1);
    printf("%d %d %d\n", swapped, old, n);
    swapped = __atomic_compare_exchange_n(&n, &expected, 3, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    printf("%d %d %d\n", swapped, expected, __sync_nand_and_fetch(&n, 4));
    __sync_lock_release(&n);
    __sync_synchronize();
    printf("%d\n", __atomic_load_n(&n, __ATOMIC_ACQUIRE));
    return 0;
}
