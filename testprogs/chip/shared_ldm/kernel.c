/* In mode 0, each cluster of four CPEs has its own copy. */
#include <slave.h>

long source[4] = {1, 2, 3, 4}, sums[64];
__thread_local_share long table[4], clash, base = 100;

void kernel(void) {
    CRTS_memcpy_sldm(table, source, sizeof table, MEM_TO_LDM);
    table[CRTS_spc_tid % 4] *= CRTS_smng_get_sldm_id();
    CRTS_ssync_sldm();
    sums[CRTS_tid] = base + table[0] + table[1] + table[2] + table[3];
    CRTS_ssync_array();
    if (CRTS_tid == 0) printf("%ld %ld %ld, %ld KB\n", sums[9], sums[2], sums[63], _ldm_share_size);
    if (CRTS_tid == 0 || CRTS_tid == 2) clash = 1; /* two clusters */
    if (CRTS_tid == 4 || CRTS_tid == 13) clash = CRTS_tid; // want: error race "clash"
}
