#ifndef _STDIO_H
#define _STDIO_H 1
#include <bits/base.h>
#include <bits/seek.h>
/* A FILE pointer is a handle: 256 plus the file descriptor. */
typedef struct _IO_FILE FILE;
typedef long fpos_t;
#define stdin ((FILE *)256L)
#define stdout ((FILE *)257L)
#define stderr ((FILE *)258L)
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
int printf(const char *, ...), fprintf(FILE *, const char *, ...), sprintf(char *, const char *, ...),
    snprintf(char *, size_t, const char *, ...), asprintf(char **, const char *, ...),
    vprintf(const char *, __builtin_va_list), vfprintf(FILE *, const char *, __builtin_va_list),
    vsprintf(char *, const char *, __builtin_va_list), vsnprintf(char *, size_t, const char *, __builtin_va_list),
    scanf(const char *, ...), fscanf(FILE *, const char *, ...), sscanf(const char *, const char *, ...),
    vfscanf(FILE *, const char *, __builtin_va_list), vsscanf(const char *, const char *, __builtin_va_list),
    puts(const char *), fputs(const char *, FILE *), putchar(int), putc(int, FILE *), fputc(int, FILE *),
    getchar(void), getc(FILE *), fgetc(FILE *), ungetc(int, FILE *),
    fclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fileno(FILE *), pclose(FILE *),
    fseek(FILE *, long, int), fseeko(FILE *, off_t, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *),
    setvbuf(FILE *, char *, int, size_t), remove(const char *), rename(const char *, const char *);
FILE *fopen(const char *, const char *), *freopen(const char *, const char *, FILE *), *fdopen(int, const char *),
    *tmpfile(void), *popen(const char *, const char *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
char *fgets(char *, int, FILE *), *gets(char *);
long ftell(FILE *), ftello(FILE *);
void rewind(FILE *), clearerr(FILE *), perror(const char *), setbuf(FILE *, char *), setlinebuf(FILE *);
/* getline is left undeclared, since many older programs define their own. */
#endif
