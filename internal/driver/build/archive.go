package build

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/native"
)

const (
	archiveMagic     = "!<arch>\n"
	thinArchiveMagic = "!<thin>\n"
)

// ReadOperand loads one file, or the members of an archive. It leaves out what it reports an error for.
func ReadOperand(path string, opts *Options, diags *diag.List) ([]Input, error) {
	switch readMagic(path) {
	case archiveMagic:
		return readArchive(path, opts, diags)
	case thinArchiveMagic:
		return nil, fmt.Errorf("%s is a thin archive: make it again without ar's T", path)
	}
	if strings.HasSuffix(path, ".a") && isRegular(path) && !isLinkerScript(path) {
		return nil, fmt.Errorf("%s is not an archive that ar has made", path)
	}
	in, err := readFile(path, opts, diags)
	if err != nil || in.File == nil {
		return nil, err
	}
	return []Input{in}, nil
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readHead returns the start of a regular file, or nothing.
func readHead(path string) []byte {
	if !isRegular(path) { // a pipe can be read only once
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headSize)) // its reader will report an error
	return head
}

func readMagic(path string) string {
	head := readHead(path)
	return string(head[:min(len(head), len(archiveMagic))])
}

// readArchive returns each member that is IR, and one input for all that are native. The stand-ins
// also make an archive of what a shared or relocatable output holds, and that is linked whole.
func readArchive(path string, opts *Options, diags *diag.List) (inputs []Input, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	entries, ok := unpack(data)
	if !ok {
		return nil, fmt.Errorf("%s is not an archive that ar has made", path)
	}
	isLibrary := len(entries) == 0 || entries[0].name != bundleName
	natives := &native.Input{Path: path, IsLibrary: isLibrary}
	for _, e := range entries {
		in, err := readSaved(fmt.Sprintf("%s(%s)", path, e.name), e.data, opts, diags)
		switch {
		case err != nil || in.File == nil:
			return nil, err
		case in.Native != nil:
			natives.Objects = append(natives.Objects, in.Native.Objects...)
		default:
			in.IsMember = isLibrary
			inputs = append(inputs, in)
		}
	}
	if len(natives.Objects) > 0 {
		natives.IsIntact = len(inputs) == 0 && bytes.HasPrefix(data[len(archiveMagic):], []byte("/ ")) // its index
		inputs = append(inputs, Input{File: &source.File{Name: path}, Native: natives})
	}
	return inputs, nil
}

// bundleName is that of the first member of what Bundle makes.
const bundleName = "swsim-bundle"

// Bundle returns one file of saved IR and native objects.
func Bundle(text []byte, objects []*native.Object) []byte {
	archive := []byte(archiveMagic)
	add := func(name string, data []byte) {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8d%-10d`\n%s", name+"/", 0, 0, 0, 644, len(data), data)
		if len(data)%2 != 0 {
			archive = append(archive, '\n')
		}
	}
	add(bundleName, text)
	for i, o := range objects {
		add(fmt.Sprintf("%d.o", i), o.Bytes())
	}
	return archive
}

type entry struct {
	name string
	data []byte
}

// unpack returns the files in a GNU or BSD archive, without its index.
func unpack(archive []byte) (entries []entry, ok bool) {
	const headerSize, nameEnd, sizeStart, sizeEnd = 60, 16, 48, 58
	rest, ok := bytes.CutPrefix(archive, []byte(archiveMagic))
	var longNames string
	for ok && len(rest) >= headerSize {
		name := strings.TrimSpace(string(rest[:nameEnd]))
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[sizeStart:sizeEnd])))
		if rest = rest[headerSize:]; err != nil || size < 0 || size > len(rest) {
			return nil, false
		}
		data := rest[:size]
		rest = rest[min(size+size%2, len(rest)):]
		if n, found := numberAfter(name, "#1/", size); found {
			name, data = strings.TrimRight(string(data[:n]), "\x00"), data[n:]
		} else if n, found := numberAfter(name, "/", len(longNames)); found {
			name, _, _ = strings.Cut(longNames[n:], "\n")
		}
		switch {
		case name == "//":
			longNames = string(data)
		case name != "/" && name != "/SYM64/" && !strings.HasPrefix(name, "__.SYMDEF"):
			entries = append(entries, entry{strings.TrimSuffix(name, "/"), data})
		}
	}
	return entries, ok && len(rest) == 0
}

func numberAfter(s, prefix string, limit int) (int, bool) {
	digits, found := strings.CutPrefix(s, prefix)
	n, err := strconv.Atoi(digits)
	return n, found && err == nil && n >= 0 && n <= limit
}
