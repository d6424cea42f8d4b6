kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    out[i] = in[i]; // want: error race
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[me] = out[i ^ 1];
}
