kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    if (me == 0)
        out[0] += in[i] + 1; // want: error race "group 1"
}
