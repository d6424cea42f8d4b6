package vfs

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A location is a name in a MemoryFolder.
type location struct {
	parents []*folderEntry // from the root on; none for the root
	name    string
	entry   *folderEntry // nil if the name is free
}

func (l location) parent() *folderEntry { return l.parents[len(l.parents)-1] }

// locate follows a path, all of whose folders must exist.
func (m *MemoryFolder) locate(path string) (location, error) {
	if path == "" {
		return location{}, fs.ErrNotExist
	}
	if isOutside(path) {
		return location{}, ErrForbidden
	}
	at := location{entry: m.root}
	for name := range strings.SplitSeq(strings.TrimRight(filepath.ToSlash(path), "/"), "/") {
		switch {
		case at.entry == nil:
			return location{}, fs.ErrNotExist
		case !at.entry.IsDir():
			return location{}, syscall.ENOTDIR
		case name == "" || name == ".":
		case name != "..":
			at = location{append(at.parents, at.entry), name, at.entry.entries[name]}
		case at.entry == m.root:
			return location{}, ErrForbidden
		default:
			at = location{at.parents[:len(at.parents)-1], at.parent().name, at.parent()}
		}
	}
	return at, nil
}

// find is locate for something that must exist.
func (m *MemoryFolder) find(path string) (location, error) {
	at, err := m.locate(path)
	if err == nil && at.entry == nil {
		err = fs.ErrNotExist
	}
	return at, err
}

func (m *MemoryFolder) create(at location, e *folderEntry) error {
	if err := m.reserve(entryCost); err != nil {
		return err
	}
	e.name = at.name
	e.holders = 1
	at.parent().entries[at.name] = e
	return nil
}

// Stat implements Files, as do the methods below.
func (m *MemoryFolder) Stat(path string) (fs.FileInfo, error) {
	if isOutside(path) {
		return Sandbox{}.Stat(path)
	}
	at, err := m.find(path)
	if errors.Is(err, ErrForbidden) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, err
	}
	return at.entry, nil
}

// Remove leaves the contents of a file to those who have it open.
func (m *MemoryFolder) Remove(path string) error {
	at, err := m.find(path)
	switch {
	case err != nil:
		return err
	case at.entry == m.root:
		return fs.ErrInvalid
	case len(at.entry.entries) > 0:
		return syscall.ENOTEMPTY
	}
	m.release(at.entry)
	delete(at.parent().entries, at.name)
	return nil
}

func (m *MemoryFolder) Mkdir(path string) error {
	if _, err := m.Stat(path); err == nil {
		return fs.ErrExist
	}
	at, err := m.locate(path)
	if err != nil {
		return err
	}
	return m.create(at, &folderEntry{entries: map[string]*folderEntry{}})
}

func (m *MemoryFolder) Rename(oldPath, newPath string) error {
	from, fromErr := m.find(oldPath)
	to, toErr := m.locate(newPath)
	switch {
	case fromErr != nil || toErr != nil:
		return cmp.Or(fromErr, toErr)
	case to.entry != nil && to.entry.IsDir():
		return fs.ErrExist
	case from.entry == to.entry:
		return nil
	case slices.Contains(to.parents, from.entry):
		return fs.ErrInvalid
	case to.entry != nil && from.entry.IsDir():
		return syscall.ENOTDIR
	case to.entry != nil:
		m.release(to.entry)
	}
	delete(from.parent().entries, from.name)
	from.entry.name = to.name
	to.parent().entries[to.name] = from.entry
	return nil
}

func (m *MemoryFolder) ReadDir(path string) (list []fs.DirEntry, err error) {
	if isOutside(path) {
		return Sandbox{}.ReadDir(path)
	}
	at, err := m.find(path)
	if err != nil {
		return nil, err
	}
	if !at.entry.IsDir() {
		return nil, syscall.ENOTDIR
	}
	for _, name := range slices.Sorted(maps.Keys(at.entry.entries)) {
		list = append(list, fs.FileInfoToDirEntry(at.entry.entries[name]))
	}
	return list, nil
}

// Real gives a path that starts with ".", since the folder is nowhere on the disk.
func (m *MemoryFolder) Real(path string) (string, error) {
	if isOutside(path) {
		return Sandbox{}.Real(path)
	}
	at, err := m.find(path)
	if err != nil {
		return "", err
	}
	var names []string
	for _, e := range append(at.parents, at.entry) {
		names = append(names, e.name)
	}
	return strings.Join(names, "/"), nil
}
