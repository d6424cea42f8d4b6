#include <openacc.h>
#include <stdio.h>

int main(void) {
    int *where = acc_malloc(2 * sizeof *where);
    acc_init(acc_device_default);
    for (int offload = 0; offload < 2; offload++) {
#pragma acc serial if(offload) deviceptr(where)
        where[offload] = acc_on_device(acc_device_not_host);
    }
    acc_wait_all();
    printf("%d %d %d\n", where[0], where[1], acc_on_device(acc_device_host));
    acc_free(where);
    return 0;
}
