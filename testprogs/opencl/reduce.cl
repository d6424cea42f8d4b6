kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = in[i];
    for (int width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            scratch[me] += scratch[me + width];
    }
    if (me == 0)
        out[get_group_id(0)] = scratch[0];
}
