package libc

import (
	"errors"
	"io/fs"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/host/vfs"
	"swsim/internal/memory"
)

var folderFunctions = functions{
	"mkdir": returning(func(c *cpe.Core) int64 {
		return pathStatus(c, stringArg(c, 0), c.Process.Files.Mkdir(stringArg(c, 0)))
	}),
	"rename": returning(func(c *cpe.Core) int64 {
		from, to := stringArg(c, 0), stringArg(c, 1)
		err := c.Process.Files.Rename(from, to)
		if errors.Is(err, vfs.ErrForbidden) {
			report(c, diag.Error, diag.Unsupported, "", "may not move %q to %q: %v", from, to, err)
		}
		return status(c, err)
	}),
	"rmdir":  returning(func(c *cpe.Core) int64 { return removeKind(c, true, errNotFolder) }),
	"unlink": returning(func(c *cpe.Core) int64 { return removeKind(c, false, errIsFolder) }),

	"chdir":    returning(func(c *cpe.Core) int64 { return status(c, c.Process.Files.Chdir(stringArg(c, 0))) }),
	"getcwd":   returningPtr(func(c *cpe.Core) memory.Pointer { return realPath(c, ".", c.Ptr(0), sizeArg(c, 1)) }),
	"realpath": returningPtr(func(c *cpe.Core) memory.Pointer { return realPath(c, stringArg(c, 0), c.Ptr(1), noLimit) }),

	"opendir":   returningPtr(opendir),
	"readdir":   returningPtr(readdir),
	"rewinddir": func(c *cpe.Core) { listingArg(c).next = 0 },
	"closedir": func(c *cpe.Core) {
		c.Free(listingArg(c).entry)
		delete(stateOf(c).listings, c.Int(0))
	},
}

// removeKind removes only a folder, or only a file.
func removeKind(c *cpe.Core, isFolder bool, otherwise errno) int64 {
	if info, err := c.Process.Files.Stat(stringArg(c, 0)); err == nil && info.IsDir() != isFolder {
		return status(c, otherwise)
	}
	return remove(c)
}

// realPath stores a path in a buffer of a size, or in a new block if that is null.
func realPath(c *cpe.Core, path string, buffer memory.Pointer, size int64) memory.Pointer {
	path, err := c.Process.Files.Real(path)
	if err == nil && !buffer.IsNull() && int64(len(path)) >= size {
		err = errRange
	}
	switch {
	case status(c, err) != 0:
		return 0
	case buffer.IsNull():
		return duplicate(c, []byte(path))
	}
	storeText(c, buffer, []byte(path))
	return buffer
}

// A listing is an open folder. Its DIR pointer is that of the structure which readdir fills.
type listing struct {
	entries []folderEntry
	next    int
	entry   *memory.Object
}

type folderEntry struct {
	name string
	kind int64 // as in d_type
}

// The layout of struct dirent, and the values of its d_type.
const (
	direntName, direntInode, direntSize = 1, 264, 272
	folderType, regularType, linkType   = 4, 8, 10
)

func opendir(c *cpe.Core) memory.Pointer {
	entries, err := c.Process.Files.ReadDir(stringArg(c, 0))
	if status(c, err) != 0 {
		return 0
	}
	l := &listing{entries: []folderEntry{{".", folderType}, {"..", folderType}}, entry: c.Malloc(direntSize, "the entry of a folder")}
	if l.entry == nil {
		status(c, errNoMemory)
		return 0
	}
	for _, e := range entries {
		kind := map[fs.FileMode]int64{0: regularType, fs.ModeDir: folderType, fs.ModeSymlink: linkType}[e.Type()]
		l.entries = append(l.entries, folderEntry{e.Name(), kind})
	}
	stateOf(c).listings[l.entry.Start.Addr()] = l
	return l.entry.Start
}

func listingArg(c *cpe.Core) *listing {
	l := stateOf(c).listings[c.Int(0)]
	if l == nil {
		c.Trap(diag.Finding{Code: diag.Runtime, Message: c.Site.Callee + " is given a pointer that is not an open DIR",
			Fix: "test the result of opendir, and do not use it after closedir"}, cpe.Fault{Kind: cpe.Segfault, Address: c.Int(0)})
	}
	return l
}

func readdir(c *cpe.Core) memory.Pointer {
	l := listingArg(c)
	if l.next == len(l.entries) {
		return 0
	}
	e, p := l.entries[l.next], l.entry.Start
	l.next++
	c.StoreInt(p, 1, e.kind)
	storeText(c, p.Add(direntName), []byte(e.name[:min(len(e.name), 255)]))
	c.StoreInt(p.Add(direntInode), 8, int64(l.next))
	return p
}
