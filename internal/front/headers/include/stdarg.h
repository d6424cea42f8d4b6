#ifndef _STDARG_H
#define _STDARG_H 1
/* A va_list points into a row of 8-byte slots. */
typedef __builtin_va_list va_list, __gnuc_va_list;
#define va_start(ap, last) __builtin_va_start(ap, last)
#define va_arg(ap, type) __builtin_va_arg(ap, type)
#define va_end(ap) __builtin_va_end(ap)
#define va_copy(to, from) __builtin_va_copy(to, from)
#define __va_copy(to, from) __builtin_va_copy(to, from)
#endif
