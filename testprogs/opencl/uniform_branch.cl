typedef struct { int value, place; } Pair;

kernel void test(global int *out, global const int *in, local int *scratch, int n) {
    int i = get_global_id(0), me = get_local_id(0);
    if (get_group_id(0) % 2) // a whole group may leave early
        return;
    Pair pair = {in[i], me};
    event_t copied = async_work_group_copy(scratch, in + i - me, GROUP, 0);
    wait_group_events(1, &copied);
    out[i] = scratch[GROUP - 1 - pair.place] - pair.value;
}
