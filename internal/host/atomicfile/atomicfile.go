// Package atomicfile writes whole files so that a full disk leaves the old
// contents, and so that whatever the path leads to stays what it is: a link, a
// device, a pipe or an open descriptor.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"

	"swsim/internal/host/ospath"
)

// Write sets the contents of the file that path leads to. A new file gets perm, and an old one
// keeps its mode, its owner and its other names. To a stream it adds data instead.
func Write(path string, data []byte, perm fs.FileMode) error {
	old, err := os.Stat(path)
	if err != nil || IsStream(path) {
		return Replace(path, data, perm)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // a rename would not respect a read-only file
	if err != nil {
		return explain(path, err)
	}
	if !survivesRename(path, old) {
		return explain(path, cmp.Or(overwrite(file, old.Size(), data), file.Close()))
	}
	return explain(path, cmp.Or(file.Close(), rename(path, data, perm)))
}

// Replace is Write for the product of a build. As from a linker, it is always a new
// file, so the old one lives on under its other names.
func Replace(path string, data []byte, perm fs.FileMode) error {
	if IsStream(path) {
		return explain(path, add(path, data))
	}
	return explain(path, rename(path, data, perm))
}

// IsStream reports whether path leads to a device, a pipe or a file that is open as
// a descriptor, as /dev/stdout does. What others write there must stay.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || standardStream(info) != nil || descriptorPath(path) != ""
}

// standardStream returns standard output or standard error, if it is the given file.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, file) {
			return stream
		}
	}
	return nil
}

func add(path string, data []byte) error {
	file, err := openStream(path)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}

// overwrite changes a file in place. It makes it longer first, which is the step that needs room.
func overwrite(file *os.File, oldSize int64, data []byte) error {
	shared := min(oldSize, int64(len(data)))
	if _, err := file.WriteAt(data[shared:], shared); err != nil {
		return cmp.Or(file.Truncate(oldSize), err)
	}
	if _, err := file.WriteAt(data[:shared], 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(data)))
}

// rename puts a new file in place, so that a reader sees the old contents or the new.
func rename(path string, data []byte, perm fs.FileMode) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	path, err = ospath.Real(path)
	if err != nil {
		return err
	}
	name := ospath.Join(ospath.Dir(path), fmt.Sprintf(".swsim-%x", rand.Uint64()))
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	_, err = temp.Write(data)
	if err == nil && old != nil {
		err = temp.Chmod(old.Mode().Perm())
	}
	if err := cmp.Or(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(name, path)
}

// explain names path in an error, in place of the temporary file.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
