kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    out[i] = in[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    int mirrored = out[i - me + GROUP - 1 - me];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = mirrored;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += me; // its own element needs no fence
}
