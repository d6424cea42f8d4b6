// The C library works on LDM, and reports the unset values that it is given.
#include <slave.h>
#include <stdio.h>
#include <string.h>

void kernel(void *unused) {
    char text[32], unset[8];
    double values[2];
    if (athread_get_id(-1) != 5) return;
    values[0] = 1.5;
    sprintf(text, "CPE %d has %g", athread_get_id(-1), values[0]);
    puts(text);
    sprintf(text, "%g", values[1]); // want: error uninitialized "values"
    unset[0] = 'a';
    if (strcmp(unset, "b") == 0) puts("only the first byte decides");
    if (strcmp(unset, "a") == 0) text[0] = 0; // want: error uninitialized "unset"
}
