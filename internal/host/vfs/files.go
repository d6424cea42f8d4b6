// Package vfs is the file system as a simulated program sees it: the real one, with
// writes kept to some folders, or a folder that is held in memory.
package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"swsim/internal/host/ospath"
)

// A File is an open file of the simulated program.
type File interface {
	io.ReadWriteSeeker
	io.Closer
	Truncate(size int64) error
}

// Files is the program's only way to the file system.
type Files interface {
	// Open takes the flags of os.OpenFile.
	Open(path string, flag int) (File, error)
	// Scratch opens a new, empty file that has no name.
	Scratch() (File, error)
	Stat(path string) (fs.FileInfo, error)
	// Remove deletes a file, or a folder that is empty.
	Remove(path string) error
	Rename(from, to string) error
	Mkdir(path string) error
	// ReadDir lists a folder, in the order of the names.
	ReadDir(path string) ([]fs.DirEntry, error)
	// Real returns a path without links, by which the same file is found from any working folder.
	Real(path string) (string, error)
}

// ErrForbidden is the error for a write that the sandbox does not allow. A
// library reports it as a finding, since the real machine would have written.
var ErrForbidden = errors.New("swsim writes files only under the working folder; allow another with --allow-write")

// A Sandbox lets the program read any file, and write only under some folders.
type Sandbox struct {
	Dir      string   // that relative paths start from; "" for the working folder
	Writable []string // none, for a program that may write nothing
}

func (s Sandbox) resolve(path string) string {
	if path == "" {
		return path // it names no file, in any folder
	}
	return ospath.Join(s.Dir, path)
}

// writableRoot opens the writable folder that holds a real path. The root keeps
// a link that appears meanwhile from leading out of it.
func (s Sandbox) writableRoot(path string) (*os.Root, string, error) {
	const separator = string(filepath.Separator)
	for _, dir := range s.Writable {
		dir, err := ospath.Real(dir)
		if err != nil {
			return nil, "", err
		}
		inside, isInside := strings.CutPrefix(path, strings.TrimSuffix(dir, separator)+separator)
		if path == dir {
			inside = "."
		} else if !isInside {
			continue
		}
		root, err := os.OpenRoot(dir)
		return root, inside, err
	}
	return nil, "", ErrForbidden
}

// Open opens a file.
func (s Sandbox) Open(path string, flag int) (File, error) {
	path = s.resolve(path)
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_CREATE|os.O_TRUNC) == 0 || path == "" {
		return os.OpenFile(path, flag, 0)
	}
	locate := ospath.Real
	if flag&os.O_EXCL != 0 {
		locate = realEntry // even a dangling link is a file that exists
	}
	path, err := locate(path)
	if err != nil {
		return nil, err
	}
	if path == os.DevNull {
		return os.OpenFile(path, flag&^os.O_CREATE, 0)
	}
	root, inside, err := s.writableRoot(path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(inside, flag, 0o666)
}

// realEntry is ospath.Real, but stops at a link that is the last element of path.
func realEntry(path string) (string, error) {
	dir, name := filepath.Split(path)
	if name == "" || name == "." || name == ".." {
		return ospath.Real(path)
	}
	dir, err := ospath.Real(dir)
	return ospath.Join(dir, name), err
}

// Stat describes a file.
func (s Sandbox) Stat(path string) (fs.FileInfo, error) { return os.Stat(s.resolve(path)) }

// change calls do on a name in a writable folder. If that is a link, it means the link itself.
func (s Sandbox) change(path string, do func(root *os.Root, inside string) error) error {
	if path == "" {
		return fs.ErrNotExist
	}
	path, err := realEntry(s.resolve(path))
	if err != nil {
		return err
	}
	root, inside, err := s.writableRoot(path)
	if err != nil {
		return err
	}
	defer root.Close()
	return do(root, inside)
}

// Remove implements Files, as do the methods below.
func (s Sandbox) Remove(path string) error { return s.change(path, (*os.Root).Remove) }

func (s Sandbox) Mkdir(path string) error {
	if _, err := s.Stat(path); err == nil {
		return fs.ErrExist // as for each parent that a program tries to make, also outside the sandbox
	}
	return s.change(strings.TrimRight(path, "/"), func(root *os.Root, inside string) error { return root.Mkdir(inside, 0o777) })
}

func (s Sandbox) Rename(from, to string) error {
	return s.change(from, func(fromRoot *os.Root, from string) error {
		return s.change(to, func(toRoot *os.Root, to string) error {
			if fromRoot.Name() == toRoot.Name() {
				return fromRoot.Rename(from, to)
			}
			return os.Rename(ospath.Join(fromRoot.Name(), from), ospath.Join(toRoot.Name(), to))
		})
	})
}

func (s Sandbox) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(s.resolve(path)) }

func (s Sandbox) Real(path string) (string, error) {
	if _, err := s.Stat(path); err != nil {
		return "", err
	}
	return ospath.Real(s.resolve(path))
}

// Scratch opens a file that lives in memory.
func (Sandbox) Scratch() (File, error) { return new(MemoryFile), nil }

const maxScratch = 2 << 30

var errScratchFull = fmt.Errorf("a scratch file is held in memory, and the limit is %d GB", maxScratch>>30)

// A MemoryFile is a File that is held in memory.
type MemoryFile struct {
	Data   []byte
	Offset int64
}

func (f *MemoryFile) Read(p []byte) (int, error) {
	if f.Offset >= int64(len(f.Data)) {
		return 0, io.EOF
	}
	n := copy(p, f.Data[f.Offset:])
	f.Offset += int64(n)
	return n, nil
}

func (f *MemoryFile) Write(p []byte) (int, error) {
	if f.Offset > maxScratch {
		return 0, errScratchFull
	}
	if err := f.Truncate(max(int64(len(f.Data)), f.Offset+int64(len(p)))); err != nil {
		return 0, err
	}
	f.Offset += int64(copy(f.Data[f.Offset:], p))
	return len(p), nil
}

// Seek moves the offset.
func (f *MemoryFile) Seek(offset int64, whence int) (int64, error) {
	if offset += [...]int64{0, f.Offset, int64(len(f.Data))}[whence]; offset < 0 {
		return 0, fs.ErrInvalid
	}
	f.Offset = offset
	return offset, nil
}

// Truncate cuts or extends the file.
func (f *MemoryFile) Truncate(size int64) error {
	if size < 0 || size > maxScratch {
		return errScratchFull
	}
	kept := min(size, int64(len(f.Data)))
	f.Data = append(f.Data[:kept], make([]byte, size-kept)...)
	return nil
}

// Close does nothing.
func (*MemoryFile) Close() error { return nil }
