// Package ospath handles paths as the operating system does. Package filepath
// shortens "link/../x" to "x", but the system looks for x beside the link's target.
package ospath

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// maxLinks ends a cycle of links.
const maxLinks = 255

// Clean returns a shorter path with the same meaning. It keeps a ".." that follows
// anything but a real folder, and the final separator that demands a folder.
func Clean(path string) string { return finish(shorten(path), path) }

func shorten(path string) string {
	reached, elements := split(path)
	for _, element := range elements {
		reached = step(reached, element)
	}
	return reached
}

// Join returns the path that name stands for in the folder dir. An absolute name stands for itself.
func Join(dir, name string) string {
	if dir == "" || filepath.IsAbs(name) {
		return Clean(name)
	}
	return Clean(dir + separator + name)
}

// Dir returns the folder that holds the last element of path.
func Dir(path string) string {
	dir, _ := filepath.Split(path)
	return cmp.Or(shorten(dir), ".")
}

// Abs returns an absolute path with the same meaning.
func Abs(path string) (string, error) {
	if filepath.IsAbs(path) {
		return Clean(path), nil
	}
	working, err := os.Getwd()
	return Join(working, path), err
}

// Portable is Abs for other programs, which may shorten a ".." by its text.
func Portable(path string) (string, error) {
	absolute, err := Abs(path)
	if filepath.Clean(absolute) != absolute {
		return Real(path)
	}
	return absolute, err
}

// Real returns the absolute path without links that path leads to, whether or not a file is there.
func Real(path string) (string, error) {
	absolute, err := Abs(path)
	if err != nil {
		return "", err
	}
	links := 0
	return finish(follow(absolute, &links), path), nil
}

// Identity returns a text that is the same for all paths to one place.
func Identity(path string) string {
	real, _ := Real(path) // it fails only without a working folder
	return cmp.Or(real, path)
}

// follow resolves an absolute path, and counts the links that it meets.
func follow(path string, links *int) string {
	reached, elements := split(path)
	for _, element := range elements {
		next := step(reached, element)
		target, err := os.Readlink(next)
		if err == nil && *links < maxLinks {
			*links++
			next = follow(Join(reached, target), links)
		}
		reached = next
	}
	return reached
}

// split returns the root of a path, which is "" for a relative one, and its elements.
func split(path string) (root string, elements []string) {
	path = filepath.FromSlash(path)
	root = filepath.VolumeName(path)
	path = path[len(root):]
	if strings.HasPrefix(path, separator) {
		root += separator
	}
	return root, strings.Split(path, separator)
}

// step adds one element to a clean path.
func step(path, element string) string {
	parent, last := filepath.Split(path)
	switch {
	case element == "" || element == ".":
		return path
	case element == ".." && path != "" && last == "":
		return path // a root is its own parent
	case element == ".." && last != ".." && isRealFolder(path):
		if root, _ := split(parent); parent == root {
			return root
		}
		return strings.TrimSuffix(parent, separator)
	case last == "":
		return path + element
	}
	return path + separator + element
}

// finish completes the clean form of original.
func finish(clean, original string) string {
	if clean == "" {
		return "."
	}
	_, last := filepath.Split(original)
	demandsFolder := last == "" || last == "."
	if demandsFolder && !isFolder(clean) {
		return clean + separator
	}
	return clean
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
