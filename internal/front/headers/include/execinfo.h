#ifndef _EXECINFO_H
#define _EXECINFO_H 1
/* Declared so that a file which includes this compiles; a call is refused as unsupported. */
int backtrace(void **, int);
char **backtrace_symbols(void *const *, int);
#endif
