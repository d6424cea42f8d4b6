// While loops, walking pointers and tests with && run as counted loops, and do the same as before.
#include <stdio.h>

int a[100];

int main(void) {
    int i = 0, limit = 1, n = 37;
    long sum = 0, down = 99;
    for (;;) { // not a polling loop, though it touches no memory
        for (; i < limit; i++)
            ;
        while (i < limit + 1)
            i++;
        if (i > 3000000)
            break;
        limit = i + 1;
    }
    printf("%d\n", i);
    for (unsigned count = 0; count < 3; count++) {
        unsigned left = 5 * count;
        int *p = a, turns = 0;
        while (left--)
            turns += 1 + *p++;
        printf("%d %u %d\n", turns, left, (int)(p - a));
    }
    for (int tile = 0; tile < 64; tile += 16) {
        for (i = tile; i < tile + 16 && i < n; i++) {
            if (i % 5 == 0)
                continue;
            a[i] += i;
        }
        sum = sum * 7 + i;
    }
    while (down >= 3 && down > n) {
        a[down] = a[down - 3] + 1;
        down -= 4;
    }
    for (i = 0; i <= n && i < 90; i += 2)
        n += a[i] % 2 + (i < 20);
    printf("%ld %ld %d %d\n", sum, down, i, n);
    for (int count = 0; count < 40; count += 13) {
        int *p = a + count, *q = a + 50, *end = a + 2 * count, left = count;
        unsigned u = -3u, m = count;
        while (left--)
            *q++ += *p++;
        sum = sum % 1000 + left + (q - p);
        for (p = a + 1; p < end; p += 3)
            *p += 2;
        sum += p - a;
        for (q = end; q != a; q -= 2)
            if ((*q += 1) == 30)
                break;
        sum += q - a;
        for (; u != (unsigned)count; u++)
            a[u % 100] ^= 1;
        while (m-- > 5)
            a[m] += m;
        for (left = count; --left > 0;)
            sum += a[left];
        printf("%ld %u %u %d\n", sum, u, m, left);
    }
#pragma acc parallel loop
    for (int k = 0; k < 64; k++) {
        int unset, count = k / 64, j = 0;
        while (j < count && j < unset)
            j++;
        a[k] += j;
    }
    for (i = 0, sum = 0; i < 100; i++)
        sum += a[i] * i;
    printf("%ld\n", sum);
    return 0;
}
