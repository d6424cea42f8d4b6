package syntax

import (
	"bytes"
	"slices"
	"strings"
)

// systemDirs hold the headers of the libraries that are installed, such as zlib.h. They come after swsim's own.
var systemDirs = []string{"/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"}

// substituteDir holds headers that let a file compile where their library is not installed.
const substituteDir = LibraryDir + "/substitutes"

// isCLibraryHeader reports whether a file belongs to the system's C library. That is not the one which simulated code has.
func isCLibraryHeader(path string, text []byte) bool {
	const noticeSize = 1 << 10
	isInstalled := slices.ContainsFunc(systemDirs, func(dir string) bool { return strings.HasPrefix(path, dir+"/") })
	return isInstalled && bytes.Contains(text[:min(len(text), noticeSize)], []byte("GNU C Library"))
}
