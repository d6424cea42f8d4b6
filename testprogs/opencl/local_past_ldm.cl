kernel void test(global int *out, global const int *in, local int *scratch, int n) { // want: error ldm-overflow
    local int table[20000];
    table[get_local_id(0)] = 1;
    out[get_global_id(0)] = table[get_local_id(0)];
}
