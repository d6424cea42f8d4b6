// Options may follow operands, which end up last.
#include <getopt.h>
#include <stdio.h>

int main(void) {
    char *argv[] = {"prog", "first", "-ab", "-n", "5", "second", "-n6", "--size=7", "--verb", "--size", "8", "-z", "--", "-a", NULL};
    static int verbose;
    struct option options[] = {{"size", required_argument, NULL, 's'}, {"verbose", no_argument, &verbose, 1}, {0}};
    printf("%d %d\n", optind, opterr);
    opterr = 0;
    for (int c; (c = getopt_long(14, argv, "abn:", options, NULL)) != -1;) printf("%d %s %d\n", c, optarg ? optarg : "-", optind);
    while (optind < 14) printf("%s ", argv[optind++]);
    printf("%d %c\n", verbose, optopt);
    optind = 1;
    printf("%c\n", getopt(2, (char *[]){"prog", "-n", NULL}, ":n:"));
    return 0;
}
