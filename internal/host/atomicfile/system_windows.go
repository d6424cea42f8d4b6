package atomicfile

import (
	"io/fs"
	"os"
)

func survivesRename(string, fs.FileInfo) bool { return true }

func descriptorPath(string) string { return "" }

func openStream(path string) (*os.File, error) { return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0) }
