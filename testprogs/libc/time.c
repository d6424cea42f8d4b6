// Clocks advance, and dates convert.
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    struct timeval a, b, slept;
    gettimeofday(&a, NULL);
    usleep(20000);
    gettimeofday(&b, NULL);
    timersub(&b, &a, &slept);
    clock_t start = clock();
    while (clock() - start < 100) {}
    printf("%d\n", slept.tv_sec > 0 || slept.tv_usec >= 20000);
    time_t leap = 951827696;
    char text[64];
    strftime(text, sizeof text, "%F %T %a %b %j %y%%", gmtime(&leap));
    printf("%s\n%s", text, asctime(gmtime(&leap)));
    return 0;
}
