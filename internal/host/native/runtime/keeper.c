/* The process that swsim starts stays behind as the keeper of the host, which is its child.
 * When the host or swsim ends, however that happens, it ends all that the host has started. */
#include "bridge.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t __fork(void);

static pid_t parent_of(const char *pid) {
    char text[512];
    snprintf(text, sizeof text, "/proc/%s/stat", pid);
    int file = open(text, O_RDONLY);
    if (file < 0)
        return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = 0;
    const char *after_name = strrchr(text, ')');
    return after_name ? atoi(after_name + strlen(") S ")) : 0;
}

static void signal_children(int signal) {
    _Alignas(struct dirent64) char entries[8192];
    int folder = open("/proc", O_RDONLY | O_DIRECTORY);
    ssize_t length;
    while ((length = getdents64(folder, entries, sizeof entries)) > 0) {
        for (char *p = entries; p < entries + length; p += ((struct dirent64 *)p)->d_reclen) {
            const char *name = ((struct dirent64 *)p)->d_name;
            if (atoi(name) > 0 && parent_of(name) == getpid())
                kill(atoi(name), signal);
        }
    }
    close(folder);
}

static bool has_children(void) {
    pid_t ended;
    do
        ended = waitpid(-1, NULL, WNOHANG);
    while (ended > 0);
    return ended == 0;
}

/* Orphans become the keeper's children. A daemon of MPI gets some time to remove its files. */
static void end_descendants(void) {
    enum { STEP_MICROSECONDS = 5000, POLITE_STEPS = 40 };
    for (int step = 0; has_children(); step++) {
        if (step == 0 || step > POLITE_STEPS)
            signal_children(step == 0 ? SIGTERM : SIGKILL);
        usleep(STEP_MICROSECONDS);
    }
}

static _Noreturn void end_like(int status) {
    if (WIFSIGNALED(status)) {
        sigset_t none;
        sigemptyset(&none);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

/* swsim_keep returns in the host. The keeper gets SIGTERM from swsim, or at its death. */
void swsim_keep(void) {
    sigset_t awaited, before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGHUP);
    sigaddset(&awaited, SIGQUIT);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for swsim */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t keeper = getpid();
    pid_t host = __fork();
    if (host < 0)
        swsim_fail("start");
    if (host == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != keeper)
            _exit(3);
        sigprocmask(SIG_SETMASK, &before, NULL);
        return;
    }
    int status;
    while (waitpid(host, &status, WNOHANG) != host) {
        int received = sigwaitinfo(&awaited, NULL);
        if (received > 0 && received != SIGCHLD)
            kill(host, SIGKILL);
    }
    end_descendants();
    end_like(status);
}
