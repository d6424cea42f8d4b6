#ifndef _FEATURES_H
#define _FEATURES_H 1
#define __GLIBC__ 2
#define __WORDSIZE 64
#endif
