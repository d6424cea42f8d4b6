kernel void test(global int *out, global int *in, local int *scratch, int n) {
    in[get_global_id(0)] = 0; // want: error runtime "CL_MEM_READ_ONLY"
}
