#include <slave.h>

void kernel(void) {
    if (CRTS_cgn == 1) CRTS_ssync_node(); // want: error deadlock "CPEs 0-63 of group 1 wait at a barrier of all core groups"
}
