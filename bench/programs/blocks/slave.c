#include <slave.h>
#include "field.h"

void slave_diffuse(void *unused)
{
    float in[SIDE + 2][SIDE + 2], out[SIDE][SIDE];
    int across = N / SIDE, row = sizeof field[0][0];
    for (int step = 0; step < 40; step++) {
        for (int block = athread_get_id(-1); block < across * across; block += 64) {
            int top = block / across * SIDE, left = block % across * SIDE;
            volatile int reply = 0;
            athread_get(PE_MODE, &field[step % 2][top][left], in, sizeof in, (void *)&reply, 0, row - sizeof in[0], sizeof in[0]);
            while (reply != 1)
                ;
            for (int i = 1; i <= SIDE; i++)
                for (int j = 1; j <= SIDE; j++)
                    out[i - 1][j - 1] = 0.5f * in[i][j] + 0.125f * (in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1]);
            athread_put(PE_MODE, out, &field[1 - step % 2][top + 1][left + 1], sizeof out, (void *)&reply, row - sizeof out[0], sizeof out[0]);
            while (reply != 2)
                ;
        }
        athread_syn(ARRAY_SCOPE, 0xffff);
    }
}
