#ifndef _SETJMP_H
#define _SETJMP_H 1
/* Declared so that a file which includes this compiles; a call is refused as unsupported. */
typedef long jmp_buf[8];
int setjmp(jmp_buf);
void longjmp(jmp_buf, int);
#endif
