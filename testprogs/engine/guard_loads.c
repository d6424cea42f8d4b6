// A guard makes loads and divisions ahead of its loop. It must not report those that the program never makes so.
// status: 4
#include <stdio.h>
#include <stdlib.h>

int target = 7, table[100], *pointer, divisor;

long through_alias(int **alias) {
    long sum = 0;
    for (int i = 0; i < 100; i++) {
        *alias = &target;
        sum += *pointer + table[i];
    }
    return sum;
}

long divided(int *alias, int n) {
    long sum = 0;
    for (int i = 0; i < 50; i++) {
        *alias = 5;
        sum += table[i + n / divisor + n / 2];
    }
    return sum;
}

long after_exit(const int *none, int zero) {
    long sum = 0;
    for (int i = 0; i < 50; i++) {
        if (!none)
            exit(4);
        sum += *none + table[i + 10 / zero];
    }
    return sum;
}

int main(void) {
    for (int i = 0; i < 100; i++)
        table[i] = i;
    printf("%ld\n", through_alias(&pointer));
    printf("%ld\n", divided(&divisor, 10));
    return after_exit(NULL, 0);
}
