#ifndef _DIRENT_H
#define _DIRENT_H 1
/* Declared so that a file which includes this compiles; a call is refused as unsupported. */
typedef struct __dirstream DIR;
struct dirent { unsigned char d_type; char d_name[256]; };
DIR *opendir(const char *);
struct dirent *readdir(DIR *);
int closedir(DIR *);
#endif
