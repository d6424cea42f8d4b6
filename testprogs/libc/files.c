// Reading, writing and seeking in one file.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    FILE *f = tmpfile();
    char line[8], *whole = NULL;
    size_t room = 0;
    static double out[20000], in[20001];
    fprintf(f, "3 4.5\nsecond line is long\nlast");
    printf("%ld\n", ftell(f));
    rewind(f);
    int n;
    double x;
    if (fscanf(f, "%d %lf\n", &n, &x) == 2) printf("%d %g at %ld\n", n, x, ftell(f));
    printf("[%s]", fgets(line, sizeof line, f));
    ungetc('!', f);
    n = getline(&whole, &room, f);
    printf("%d %s", n, whole);
    free(whole);
    while ((n = fgetc(f)) != EOF) putchar(n);
    printf(" %d", feof(f));
    fseek(f, -4, SEEK_END);
    printf(" %d\n", feof(f));

    for (int i = 0; i < 20000; i++) out[i] = i / 4.0;
    printf("%zu", fwrite(out, sizeof *out, 20000, f));
    fseek(f, -(long)sizeof out, SEEK_CUR);
    printf(" %zu", fread(in, sizeof *in, 20001, f));
    printf(" %d\n", memcmp(in, out, sizeof out));
    fflush(f);
    lseek(fileno(f), 2, SEEK_SET);
    n = read(fileno(f), line, 3);
    printf("%.*s\n", n, line);
    fclose(f);

    f = fopen("no/such/file", "r");
    printf("%d %s\n", f == NULL && errno == ENOENT, strerror(errno));
    return 0;
}
