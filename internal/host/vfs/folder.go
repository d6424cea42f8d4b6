package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// A MemoryFolder is a working folder that starts empty and is held in memory, so
// nothing reaches the disk. Files outside it can only be read.
type MemoryFolder struct {
	root        *folderEntry
	limit, used int64 // bytes, of scratch files too
}

// NewMemoryFolder returns a folder whose files may hold limit bytes together.
func NewMemoryFolder(limit int64) *MemoryFolder {
	return &MemoryFolder{root: &folderEntry{name: ".", entries: map[string]*folderEntry{}}, limit: limit}
}

// entryCost is what an empty file counts for, so that their number is bounded too.
const entryCost = 512

// A folderEntry is a file or a folder, and its own fs.FileInfo.
type folderEntry struct {
	name     string
	contents MemoryFile
	entries  map[string]*folderEntry // nil for a file
	holders  int                     // its name, and each time that it is open
}

func (e *folderEntry) Name() string     { return e.name }
func (e *folderEntry) Size() int64      { return int64(len(e.contents.Data)) }
func (*folderEntry) ModTime() time.Time { return time.Time{} }
func (e *folderEntry) IsDir() bool      { return e.entries != nil }
func (*folderEntry) Sys() any           { return nil }

func (e *folderEntry) Mode() fs.FileMode {
	if e.IsDir() {
		return fs.ModeDir | 0o755
	}
	return 0o644
}

func isOutside(path string) bool { return filepath.IsAbs(path) || path == os.DevNull }

func (m *MemoryFolder) reserve(size int64) error {
	if size > m.limit-m.used {
		return fmt.Errorf("files are held in memory, and the limit is %d MB in all", m.limit>>20)
	}
	m.used += size
	return nil
}

func (m *MemoryFolder) release(e *folderEntry) {
	if e.holders--; e.holders == 0 {
		m.used -= entryCost + e.Size()
	}
}

// Open opens a file.
func (m *MemoryFolder) Open(path string, flag int) (File, error) {
	if isOutside(path) {
		return Sandbox{}.Open(path, flag)
	}
	at, err := m.locate(path)
	e := at.entry
	switch {
	case errors.Is(err, ErrForbidden) && flag == os.O_RDONLY, err == nil && e == nil && flag&os.O_CREATE == 0:
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, err
	case e != nil && flag&os.O_CREATE != 0 && flag&os.O_EXCL != 0:
		return nil, fs.ErrExist
	case e != nil && e.IsDir():
		return nil, syscall.EISDIR
	case e == nil:
		e = new(folderEntry)
		if err := m.create(at, e); err != nil {
			return nil, err
		}
	}
	e.holders++
	f := &folderFile{folder: m, entry: e, appends: flag&os.O_APPEND != 0}
	if flag&os.O_TRUNC != 0 {
		return f, f.Truncate(0)
	}
	return f, nil
}

// Scratch opens a file that has no name.
func (m *MemoryFolder) Scratch() (File, error) {
	if err := m.reserve(entryCost); err != nil {
		return nil, err
	}
	return &folderFile{folder: m, entry: &folderEntry{holders: 1}}, nil
}

// A folderFile is an open folderEntry, with an offset of its own.
type folderFile struct {
	folder  *MemoryFolder
	entry   *folderEntry
	offset  int64
	appends bool
}

func (f *folderFile) view() *MemoryFile {
	f.entry.contents.Offset = f.offset
	return &f.entry.contents
}

func (f *folderFile) Read(p []byte) (int, error) {
	n, err := f.view().Read(p)
	f.offset += int64(n)
	return n, err
}

func (f *folderFile) Write(p []byte) (int, error) {
	if f.appends {
		f.offset = f.entry.Size()
	}
	if end := min(f.offset, maxScratch) + int64(len(p)); end > f.entry.Size() {
		if err := f.Truncate(end); err != nil {
			return 0, err
		}
	}
	n, err := f.view().Write(p)
	f.offset += int64(n)
	return n, err
}

func (f *folderFile) Seek(offset int64, whence int) (int64, error) {
	offset, err := f.view().Seek(offset, whence)
	if err == nil {
		f.offset = offset
	}
	return offset, err
}

func (f *folderFile) Truncate(size int64) error {
	if size < 0 {
		return fs.ErrInvalid
	}
	if err := f.folder.reserve(size - f.entry.Size()); err != nil {
		return err
	}
	contents := &f.entry.contents
	if size < int64(cap(contents.Data)/2) { // what no longer counts must not stay in memory
		contents.Data = slices.Clone(contents.Data[:min(size, f.entry.Size())])
	}
	return contents.Truncate(size)
}

func (f *folderFile) Close() error {
	f.folder.release(f.entry)
	return nil
}
