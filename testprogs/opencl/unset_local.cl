kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    if (me > 0)
        scratch[me] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (scratch[GROUP - 1 - me] > 50) // want: error uninitialized "scratch"
        out[i] = 1;
}
