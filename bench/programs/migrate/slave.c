#include <math.h>
#include <slave.h>
#include <string.h>

#include "survey.h"

__thread_local struct survey s;
__thread_local float trace[SAMPLES], line[DEPTHS];
__thread_local volatile int reply;

static void fetch(void *from, void *to, int size)
{
    reply = 0;
    athread_get(PE_MODE, from, to, size, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
}

static void smear(float offset)
{
    for (int z = 1; z < DEPTHS; z++) {
        float distance = sqrtf(offset * offset + z * z), time = distance * s.slowness[z];
        int sample = time;
        if (sample + 1 >= SAMPLES)
            break;
        float late = time - sample;
        line[z] += z / distance * ((1 - late) * trace[sample] + late * trace[sample + 1]);
    }
}

void slave_migrate(void *shared)
{
    fetch(shared, &s, sizeof s);
    for (int x = athread_get_id(-1); x < s.count; x += 64) {
        memset(line, 0, sizeof line);
        for (int other = x - APERTURE; other <= x + APERTURE; other++) {
            if (other < 0 || other >= s.count)
                continue;
            fetch(s.traces[other], trace, sizeof trace);
            smear(4.0f * (other - x));
        }
        reply = 0;
        athread_put(PE_MODE, line, s.image[x], sizeof line, (void *)&reply, 0, 0);
        while (reply != 1)
            ;
    }
}
