#include <athread.h>

long total;
extern void SLAVE_FUN(kernel)();

void handle(int number, siginfo_t *info) { total += *(long *)info->si_value.sival_ptr + info->si_pid; }

int main(void) {
    athread_init();
    athread_signal(SW3_SIGMAX - 1, handle);
    athread_spawn(kernel, 0);
    athread_join();
    printf("%ld\n", total);
    athread_create(3, kernel, &total); /* it never ends by itself */
    int cancelled = athread_cancel(3);
    printf("%d %d %d\n", cancelled, athread_wait(3), athread_wait(64));
    athread_create(4, kernel, 0);
    athread_end(4); // want: error runtime "may still be running"
    athread_wait(4);
    athread_end(4);
    return athread_create(4, kernel, 0) != -EINVAL; // want: error runtime "closed for the rest of the process"
}
