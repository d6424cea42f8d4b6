#ifndef _DIRENT_H
#define _DIRENT_H 1
#include <sys/types.h>
#define DT_UNKNOWN 0
#define DT_DIR 4
#define DT_REG 8
#define DT_LNK 10
typedef struct __dirstream DIR;
struct dirent { unsigned char d_type; char d_name[256]; ino_t d_ino; };
DIR *opendir(const char *);
struct dirent *readdir(DIR *);
void rewinddir(DIR *);
int closedir(DIR *);
#endif
