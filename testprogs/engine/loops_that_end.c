/* Loops that take many turns without output or arithmetic are not deadlocks. */
#include <stdio.h>

char reached[40] = {[39] = 1};

int main(void)
{
    int changed, state = 0;
    do {
        changed = 0;
        for (int i = 0; i < 39; i++)
            if (reached[i + 1] && !reached[i]) {
                reached[i] = 1;
                changed = 1;
            }
    } while (changed);
    while (state != 12)
        switch (state) {
        case 0: state = 1; break;
        case 1: state = 2; break;
        case 2: state = 3; break;
        case 3: state = 4; break;
        case 4: state = 5; break;
        case 5: state = 6; break;
        case 6: state = 7; break;
        case 7: state = 8; break;
        case 8: state = 9; break;
        case 9: state = 10; break;
        case 10: state = 11; break;
        default: state = 12;
        }
    printf("%d %d\n", reached[0], state);
    return 0;
}
