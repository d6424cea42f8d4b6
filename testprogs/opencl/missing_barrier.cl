kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = in[i]; // want: error race "work-item 0 \(group 0\)"
    out[i] = me > 0 ? scratch[me - 1] : 0;
}
