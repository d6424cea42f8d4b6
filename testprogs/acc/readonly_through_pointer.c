// Two grids swap roles, and the one that starts as the input is called read-only.
float a[256], b[256];

static void steps(float *from, float *to, int count) {
#pragma acc parallel annotate(readonly(from))
    {
        float *p = from, *q = to;
        for (int s = 0; s < count; s++) {
#pragma acc loop
            for (int i = 0; i < 256; i++)
                q[i] = p[i] + 1; // want: warning directive "from is declared readonly"
            float *old = p;
            p = q;
            q = old;
        }
    }
}

int main(void) {
    steps(a, b, 2);
    return 0;
}
