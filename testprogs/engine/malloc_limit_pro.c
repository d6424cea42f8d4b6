// flags: --chip sw26010-pro
#include <stdlib.h>
int main(void) {
  return calloc(12, 1L << 30) == NULL; // want: error limit
}
