kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    int first = out[0];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i == 0)
        out[0] = first + 1; // want: error race
}
