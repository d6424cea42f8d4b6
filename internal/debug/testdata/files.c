/* Reads, prints and writes in turn, so that a replay would show in each. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    FILE *log = fopen("log.txt", "a");
    int n, *sum = calloc(1, sizeof *sum);
    while (scanf("%d", &n) == 1) {
        *sum += n;
        printf("%d\n", *sum);
        fprintf(log, "%d\n", *sum);
        fflush(log);
    }
    fclose(log);
    free(sum);
    return 0;
}
