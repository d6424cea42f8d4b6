#ifndef _BITS_GETOPT_H
#define _BITS_GETOPT_H 1
/* Tentative definitions, which merge with those of a program that brings its own getopt. */
char *optarg;
int optind, opterr, optopt;
int getopt(int, char *const *, const char *);
#endif
