// A structure or an array in registers keeps its checks.
typedef struct { int set, unset; } Pair;
int out[64];

static int first(Pair p) { return p.set; }

int main(void) {
#pragma acc parallel loop
    for (int i = 0; i < 64; i++) {
        Pair p, copy;
        int three[3] = {1, 2, 3};
        p.set = i;
        copy = p;
        out[i] = first(copy);
        if (copy.unset > 0) // want: error uninitialized
            out[i]++;
        for (int k = 0; k <= 3; k++)
            out[i] += three[k]; // want: error out-of-bounds "three"
    }
    return 0;
}
