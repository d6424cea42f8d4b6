kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0);
    if (i >= n / 4)
        return;
    int4 whole = vload4(i, in);
    float4 v = convert_float4(whole) * 0.5f;
    float3 normal = cross(v.xyz, (float3)(1, 2, 3));
    v.wx = (float2)(dot(normal, v.zyx), normal.y);
    int4 mask = v > 20.0f;
    uchar4 bytes = convert_uchar4_sat_rte(v * 7);
    whole = select(whole, convert_int4(clamp(v, -5.0f, 30.0f)), mask) + (int4)(whole.hi, as_int(bytes) % 97, any(mask));
    vstore4(whole, i, out);
}
