kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me + 1] = in[i]; // want: error out-of-bounds "scratch"
}
