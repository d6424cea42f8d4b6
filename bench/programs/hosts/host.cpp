#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern "C" {
#include "host.c"
}
