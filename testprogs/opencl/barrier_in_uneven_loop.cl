kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    for (int k = me; k < 100; k += GROUP) {
        out[i] += k;
        barrier(CLK_LOCAL_MEM_FENCE); // want: error deadlock "work-item 36"
    }
}
