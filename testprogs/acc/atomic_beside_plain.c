#include <stdio.h>

int count, total, seen[100];

int main(void) {
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) {
#pragma acc atomic
        count++; // want: error race
        seen[i] = count;
    }
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) {
        if (i == 0)
            *(int *)&total = 5; // want: error race
#pragma acc atomic
        total += i;
    }
}
