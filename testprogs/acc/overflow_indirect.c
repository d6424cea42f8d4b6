double table[10000], r[100];
int at[100];

int main(void) {
#pragma acc parallel loop copyin(table, at) copyout(r) // want: error ldm-overflow "80012 bytes"
    for (int i = 0; i < 100; i++) r[i] = table[at[i]];
    return 0;
}
