//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"swsim/internal/host/lazy"
	"swsim/internal/host/ospath"
)

// survivesRename reports whether a new file can take the place of the old one unnoticed.
func survivesRename(path string, old fs.FileInfo) bool {
	stat := old.Sys().(*syscall.Stat_t)
	folderIsWritable := unix.Access(ospath.Dir(ospath.Identity(path)), unix.W_OK) == nil
	return stat.Nlink == 1 && int(stat.Uid) == os.Geteuid() && folderIsWritable
}

var descriptorFolder = lazy.Regexp(`^(/dev|/proc/\d+(/task/\d+)?)/fd$`)

// descriptorPath follows the links of a path that exists up to an entry such
// as /proc/42/fd/1, and returns that, or else "".
func descriptorPath(path string) string {
	for {
		dir := ospath.Identity(ospath.Dir(path))
		if descriptorFolder().MatchString(dir) {
			return ospath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			return ""
		}
		path = ospath.Join(dir, target)
	}
}

// openStream shares the offset of a descriptor of this process. Opened again by its
// name, the file would have a second offset, and the next write to the first would undo ours.
func openStream(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	entry := descriptorPath(path)
	number, err := strconv.Atoi(filepath.Base(entry))
	isOurs := err == nil && ospath.Dir(entry) == ospath.Identity("/dev/fd")
	if !isOurs {
		stream := standardStream(info)
		if stream == nil {
			return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		}
		number = int(stream.Fd())
	}
	number, err = unix.Dup(number)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(number), path), nil
}
