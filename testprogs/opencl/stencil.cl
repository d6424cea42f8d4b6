constant int weights[3] = {1, -2, 3};

kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    local int row[GROUP + 2];
    int i = get_global_id(0), me = get_local_id(0);
    row[me + 1] = in[i];
    if (me == 0) {
        row[0] = in[max(i - 1, 0)];
        row[GROUP + 1] = in[min(i + GROUP, n - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 3; k++)
        out[i] += weights[k] * row[me + k];
}
