// flags: --share-size 6000
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  char *first = malloc(2000L << 20);
  printf("%d %d\n", first != NULL, malloc(5000L << 20) != NULL);
  first = realloc(first, 2500L << 20); // want: error limit "at most 3071 MB"
  puts("not reached");
}
