kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = in[i];
    if (me < 32)
        barrier(CLK_LOCAL_MEM_FENCE); // want: error deadlock "work-item 32 \(group 0\) ends without it"
    out[i] = scratch[me];
}
