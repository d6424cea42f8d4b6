#ifndef _LIBGEN_H
#define _LIBGEN_H 1
char *basename(char *), *dirname(char *);
#endif
