/* The timers of GPTL. Options are accepted, and change nothing. */
#ifndef GPTL_H
#define GPTL_H
enum {
    GPTLsync_mpi = 0, GPTLwall = 1, GPTLcpu = 2, GPTLabort_on_error = 3, GPTLoverhead = 4, GPTLdepthlimit = 5, GPTLverbose = 6,
    GPTLnarrowprint = 7, GPTLpercent = 9, GPTLpersec = 10, GPTLmultiplex = 11, GPTLdopr_preamble = 12, GPTLdopr_threadsort = 13,
    GPTLdopr_multparent = 14, GPTLdopr_collision = 15, GPTLprint_method = 16, GPTLdopr_memusage = 27, GPTLtablesize = 50,
    GPTLmaxthreads = 51, GPTLgettimeofday = 1, GPTLnanotime = 2, GPTLread_real_time = 3, GPTLmpiwtime = 4, GPTLclockgettime = 5,
    GPTLpapitime = 6, GPTLplacebo = 7, GPTLfirst_parent = 1, GPTLlast_parent = 2, GPTLmost_frequent = 3, GPTLfull_tree = 4
};
#ifdef __cplusplus
extern "C" {
#endif
int GPTLinitialize(void), GPTLfinalize(void), GPTLenable(void), GPTLdisable(void), GPTLreset(void), GPTLreset_timer(const char *),
    GPTLsetoption(int, int), GPTLsetutr(int), GPTLnum_errors(void), GPTLnum_warn(void);
int GPTLstart(const char *), GPTLstop(const char *), GPTLinit_handle(const char *, int *), GPTLstart_handle(const char *, int *),
    GPTLstop_handle(const char *, int *), GPTLbarrier(int, const char *), GPTLstamp(double *, double *, double *);
int GPTLget_wallclock(const char *, int, double *), GPTLget_wallclock_latest(const char *, int, double *),
    GPTLget_count(const char *, int, int *), GPTLget_nregions(int, int *),
    GPTLquery(const char *, int, int *, int *, double *, double *, double *, long long *, int);
int GPTLpr(int), GPTLpr_file(const char *), GPTLprint_memusage(const char *), GPTLprint_rusage(const char *);
#ifdef __cplusplus
int GPTLpr_summary(int = 0), GPTLpr_summary_file(int, const char *);
#else
int GPTLpr_summary(), GPTLpr_summary_file();
#endif
#ifdef __cplusplus
}
#endif
#endif
