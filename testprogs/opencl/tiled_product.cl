kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    local float a[8][8], b[8][8];
    int x = get_local_id(0) % 8, y = get_local_id(0) / 8;
    int row = get_group_id(0) / 8 % 8 * 8 + y, column = get_group_id(0) % 8 * 8 + x;
    float sum = 0;
    for (int tile = 0; tile < 64; tile += 8) {
        a[y][x] = in[row * 64 + tile + x];
        b[y][x] = in[(tile + y) * 64 + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 8; k++)
            sum += a[y][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
