// string.h and ctype.h, on buffers with no byte to spare.
#include <ctype.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int sign(int n) { return (n > 0) - (n < 0); }

int main(void) {
    char exact[6], padded[5], unterminated[3] = {'a', 'b', 'c'}, list[] = ",one,,two three,", fields[] = "a::b";
    strcat(strcpy(exact, "ab"), "cde");
    printf("%s %zu %zu\n", exact, strlen(exact), strnlen(unterminated, 3));
    strncpy(padded, "xy", 5);
    printf("%s %d\n", strncat(padded, unterminated, 2), padded[4]);
    printf("%d %d %d %d %d\n", sign(strcmp("abc", exact)), sign(strcmp("\xe9", "e")), strncmp(unterminated, exact, 3),
           strcasecmp("ABCDE", exact), sign(memcmp(exact, "abd", 3)));
    printf("%s %s %s %s %d %d\n", strchr(exact, 'c'), strrchr("a/b/c", '/'), strstr(exact, "de"), strpbrk(exact, "db"),
           strchr(exact, 'z') == NULL, strchr(exact, 0) == exact + 5);
    printf("%zu %zu %ld\n", strspn(exact, "ba"), strcspn(exact, "e"), (char *)memchr(unterminated, 'b', 3) - unterminated);
    for (char *t = strtok(list, ", "); t; t = strtok(NULL, ", ")) printf("<%s>", t);
    for (char *rest = fields, *t; (t = strsep(&rest, ":"));) printf("[%s]", t);
    char *copy = strdup("k=v;w"), *saved;
    for (char *t = strtok_r(copy, "=;", &saved); t; t = strtok_r(NULL, "=;", &saved)) printf("(%s)", t);
    free(copy);
    memmove(exact + 1, exact, 4);
    printf(" %s\n", (char *)memset(exact, '-', 1));
    int (*tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower, isprint, ispunct, isspace, isupper, isxdigit};
    for (int i = 0; i < 12; i++) {
        int sum = 0;
        for (int c = EOF; c < 256; c++) sum += tests[i](c) ? c + 1 : 0;
        printf("%d ", sum);
    }
    printf("%c%c%c\n", toupper('a'), tolower('B'), toupper('1'));
    char paths[][8] = {"./a/b/", "/a", "a", "/"};
    for (int i = 0; i < 4; i++) printf("%s ", basename(strcpy(list, paths[i]))), printf("%s\n", dirname(paths[i]));
    return 0;
}
