// A call that would leave the simulation is refused only if it is made.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc > 1) system("true");
    puts("before");
    popen("true", "r"); // want: error unsupported "popen.*cannot start processes"
}
