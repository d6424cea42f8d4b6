#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv) {
    assert(argc == 1);
    puts("before");
    assert(argc > 1); // want: error runtime "assertion argc > 1 fails"
    puts("after");
}
