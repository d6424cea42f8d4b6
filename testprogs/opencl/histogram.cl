kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&scratch[in[i] % GROUP]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[me], scratch[me]);
    atomic_max(&out[GROUP], in[i]);
}
