kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), x = in[i] - 50;
    float f = x / 8.0f;
    uint bits = rotate((uint)x, 7u) ^ clz(x) ^ popcount(x) ^ mul_hi(x, 1 << 30) ^ abs_diff(x, 7) ^ hadd(x, 9);
    char small = add_sat((char)x, (char)100) + sub_sat((uchar)in[i], (uchar)60);
    float real = floor(f) + fmax(f, 1.0f) + mix(f, 2.0f, 0.25f) + sign(f) + step(0.5f, f) + rint(100 * sqrt(fabs(f))) + rint(exp(f / 4));
    out[i] = bits + small + (int)(8 * real) + min(x, 3) + isnan(f) + (int)(mul_hi((long)x << 40, 1L << 40) >> 16);
}
