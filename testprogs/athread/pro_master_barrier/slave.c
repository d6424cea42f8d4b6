// The MPE and the running CPEs take turns.
#include <crts.h>
extern int input, results[64];

void kernel(void) {
    for (int round = 1; round <= 2; round++) {
        CRTS_ssync_master_array();
        results[CRTS_tid] = input + CRTS_tid;
        CRTS_ssync_master_array();
    }
}
