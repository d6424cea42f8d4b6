// Each misuse is reported, and the run goes on.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char small[4], letters[2] = {'a', 'b'}, *block = malloc(16), *old = malloc(8);
    strcpy(small, "four");           // want: error out-of-bounds
    sprintf(small, "%d", 12345);     // want: error out-of-bounds
    size_t length = strlen(letters); // want: error out-of-bounds
    memcpy(block + 1, block, 8);     // want: warning runtime "overlap"
    free(small);                     // want: error runtime "did not come from malloc"
    free(block + 4);                 // want: error runtime "4 bytes from the start"
    free(block);
    free(block);                     // want: error use-after-free "freed already"
    memset(block, 0, 4);             // want: error use-after-free
    free(realloc(old, 16));
    old[0] = 1;                      // want: error use-after-free
    printf("%d\n", 2.0);             // want: warning runtime "floating-point"
    FILE *f = tmpfile();
    fclose(f);
    fputs("late", f);                // want: error use-after-free "closed"
    f = fopen("no/such/file", "r");
    fgetc(f);                        // want: error runtime "null FILE"
    return length;
}
