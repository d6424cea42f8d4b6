#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHOW(call) (errno = 0, result = (call), printf("%s: %d %s\n", #call, result, result ? strerror(errno) : ""))

int main(void) {
    int result, files = 0, folders = 0;
    char start[4096], here[4096], name[] = "stepXXXXXX", text[4] = "";
    getcwd(start, sizeof start);
    SHOW(mkdir("out/", 0755));
    SHOW(mkdir("out", 0755));
    SHOW(mkdir("none/deeper", 0755));
    SHOW(mkdir("/", 0755));
    SHOW(chdir("out"));
    puts(getcwd(here, sizeof here) + strlen(start));
    SHOW(-!getcwd(here, 2));
    int file = mkstemp(name);
    write(file, "abcdef", 6);
    pwrite(file, "XY", 2, 1);
    pread(file, text, 3, 0);
    SHOW(ftruncate(file, lseek(file, 0, SEEK_CUR) - 1));
    close(file);
    SHOW(rename(name, "../kept"));
    SHOW(chdir("../kept"));
    SHOW(chdir(start));
    SHOW(rename("kept", "out/kept"));
    struct stat info;
    SHOW(stat("out/kept", &info));
    printf("%s %ld %d %d\n", text, (long)info.st_size, S_ISREG(info.st_mode), info.st_mtime > 0);
    DIR *folder = opendir("out");
    for (struct dirent *entry; (entry = readdir(folder));) {
        files += entry->d_type == DT_REG && !strcmp(entry->d_name, "kept");
        folders += entry->d_type == DT_DIR;
    }
    closedir(folder);
    printf("%d %d\n", files, folders);
    SHOW(rmdir("out"));
    SHOW(rmdir("out/kept"));
    SHOW(unlink("out"));
    SHOW(unlink("out/kept"));
    SHOW(rmdir("out"));
}
