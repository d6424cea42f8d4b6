kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = in[i];
    for (int size = 2; size <= GROUP; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int other = me ^ stride;
            if (other > me && (scratch[me] > scratch[other]) == !(me & size)) {
                int kept = scratch[me];
                scratch[me] = scratch[other];
                scratch[other] = kept;
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = scratch[me];
}
