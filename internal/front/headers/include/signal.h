#ifndef _SIGNAL_H
#define _SIGNAL_H 1
/* Handlers of these signals can be installed but never run: a fault ends the run with a finding. */
#include <sys/types.h>
typedef int sig_atomic_t;
typedef void (*sighandler_t)(int);
#define SIG_DFL ((sighandler_t)0)
#define SIG_IGN ((sighandler_t)1)
#define SIG_ERR ((sighandler_t)-1)
#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGFPE 8
#define SIGKILL 9
#define SIGBUS 10
#define SIGSEGV 11
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGUSR1 30
#define SIGUSR2 31
sighandler_t signal(int, sighandler_t);
typedef struct { unsigned long __bits[16]; } sigset_t;
typedef union sigval { int sival_int; void *sival_ptr; } sigval_t;
typedef struct { int si_signo, si_errno, si_code, si_status; pid_t si_pid; uid_t si_uid; void *si_addr; union sigval si_value; } siginfo_t;
struct sigaction { sighandler_t sa_handler; void (*sa_sigaction)(int, siginfo_t *, void *); sigset_t sa_mask; int sa_flags; };
#define SA_ONSTACK 1
#define SA_RESTART 2
#define SA_NODEFER 8
#define SA_RESETHAND 16
#define SA_SIGINFO 64
#define SIG_BLOCK 1
#define SIG_UNBLOCK 2
#define SIG_SETMASK 3
int sigaction(int, const struct sigaction *, struct sigaction *), sigprocmask(int, const sigset_t *, sigset_t *),
    sigemptyset(sigset_t *), sigfillset(sigset_t *), sigaddset(sigset_t *, int), sigdelset(sigset_t *, int);
int raise(int), kill(pid_t, int);
#endif
