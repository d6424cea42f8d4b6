/* The file functions of zlib, so that a file which includes this compiles where
   zlib is not installed. To call them, install it. */
#ifndef ZLIB_H
#define ZLIB_H

#include <sys/types.h>
#include <unistd.h>

#define Z_OK 0
#define Z_STREAM_END 1
#define Z_ERRNO (-1)
#define Z_FINISH 4

typedef struct gzFile_s *gzFile;
gzFile gzopen(const char *path, const char *mode), gzdopen(int descriptor, const char *mode);
int gzread(gzFile, void *data, unsigned bytes), gzwrite(gzFile, const void *data, unsigned bytes);
int gzflush(gzFile, int how), gzeof(gzFile), gzrewind(gzFile), gzclose(gzFile);
char *gzgets(gzFile, char *line, int bytes);
off_t gzseek(gzFile, off_t offset, int from), gztell(gzFile);
const char *gzerror(gzFile, int *number);

#endif
