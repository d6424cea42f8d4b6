package cc

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"swsim/internal/host/atomicfile"
)

// maxCacheBytes is what the cache may hold. Beyond it, the files that were used longest ago go.
const maxCacheBytes = 256 << 20

// A key names the code of one unit from one compiler.
type key [sha256.Size]byte

// A kind is the ending of a file in the cache.
type kind string

const (
	// code is a checksum, and then an object file.
	code kind = ".o"
	// wanted is an empty file that stands from a request until its code is there.
	wanted kind = ".wanted"
	// slow is an empty file for code that takes too long to wait for.
	slow kind = ".slow"
)

// A cache is a folder that any number of runs share. Each file appears whole, and any may
// vanish, so nothing is locked and no error matters.
type cache struct {
	folder string
	limit  int64
}

func (c cache) path(k key, kind kind) string {
	return filepath.Join(c.folder, hex.EncodeToString(k[:])+string(kind))
}

func checksum(k key, contents []byte) []byte {
	sum := sha256.Sum256(slices.Concat(k[:], contents))
	return sum[:]
}

// read reports false for code that is missing or damaged.
func (c cache) read(k key) ([]byte, bool) {
	data, err := os.ReadFile(c.path(k, code))
	if err != nil || len(data) < sha256.Size {
		return nil, false
	}
	contents := data[sha256.Size:]
	_ = os.Chtimes(c.path(k, code), time.Time{}, time.Now())
	return contents, bytes.Equal(data[:sha256.Size], checksum(k, contents))
}

func (c cache) write(k key, contents []byte) {
	c.put(c.path(k, code), slices.Concat(checksum(k, contents), contents))
}

func (c cache) has(k key, kind kind) bool {
	_, err := os.Stat(c.path(k, kind))
	return err == nil
}

func (c cache) mark(k key, kind kind) { c.put(c.path(k, kind), nil) }

func (c cache) unmark(k key, kind kind) { _ = os.Remove(c.path(k, kind)) }

func (c cache) put(path string, data []byte) {
	_ = os.MkdirAll(c.folder, 0o700)
	_ = atomicfile.Replace(path, data, 0o600)
	c.trim()
}

// leastBytes is what any file counts as, which bounds their number too.
const leastBytes = 64 << 10

func (c cache) trim() {
	entries, _ := os.ReadDir(c.folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	total := int64(0)
	for _, file := range files {
		total += max(file.Size(), leastBytes)
		if total > c.limit {
			_ = os.Remove(filepath.Join(c.folder, file.Name()))
		}
	}
}
