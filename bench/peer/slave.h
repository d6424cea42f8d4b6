#include "athread.h"

#define __thread_local __thread
enum { PE_MODE, ARRAY_SCOPE };

int athread_get_id(int);
int athread_get(int mode, void *from, void *to, int size, void *reply, char mask, int gap, int piece);
int athread_put(int mode, void *from, void *to, int size, void *reply, int gap, int piece);
int athread_syn(int scope, int mask);
