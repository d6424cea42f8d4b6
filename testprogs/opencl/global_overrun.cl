kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0);
    out[i] = in[i + 1]; // want: error out-of-bounds "work-item 4095"
}
