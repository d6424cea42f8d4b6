kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    for (int round = 0; round < 2; round++) {
        scratch[me] = in[i] + round; // want: error race
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] += scratch[(me + 1) % GROUP];
    }
}
