static void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }

static int scan(local int *sums, int value) {
    int me = get_local_id(0);
    sums[me] = value;
    for (int step = 1; step < GROUP; step *= 2) {
        wait();
        int left = me >= step ? sums[me - step] : 0;
        wait();
        sums[me] += left;
    }
    return sums[me];
}

kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int own[2] = {in[get_global_id(0)], 1};
    out[get_global_id(0)] = scan(scratch, own[0]) + 1000 * scan(scratch, own[1]);
}
