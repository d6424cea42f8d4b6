package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// builtIn are the libraries whose place the runtime takes.
var builtIn = strings.Fields("c m dl rt pthread gcc gcc_s gfortran fortran stdc++ mpi mpich mpifort slave athread m_slave c_slave gptl swlu swlu_mpi swperf")

// load reads the operands: those to link whole, and the members of archives.
func (in *invocation) load(diags *diag.List) (inputs []build.Input, members []link.Member, err error) {
	for _, op := range in.operands {
		isArchive := strings.HasSuffix(op.name, ".a")
		if (op.isLibrary || isArchive) && (in.stage == object || in.stage == assembly || in.stage == syntaxOnly) {
			continue
		}
		path := op.name
		if op.isLibrary {
			if path = in.findLibrary(op.name, diags); path == "" {
				continue
			}
		}
		loaded, err := in.read(path, diags)
		if err != nil {
			return nil, nil, err
		}
		for _, input := range loaded {
			switch input.Side, input.SideIsGiven = in.side, in.saysHost || in.side == ir.CPE; {
			case input.File == nil: // refused
			case input.Saved != nil && input.Saved.Program != nil:
				return nil, nil, fmt.Errorf("%s is a whole program, and cannot be linked again", path)
			case strings.HasSuffix(path, ".a") && !op.wholeArchive:
				members = append(members, input.Saved.Units)
			default:
				inputs = append(inputs, input)
			}
		}
	}
	return inputs, members, nil
}

// findLibrary returns the path of a library, or "" if there is none to read.
func (in *invocation) findLibrary(name string, diags *diag.List) string {
	isBuiltIn := slices.Contains(builtIn, name)
	for _, dir := range in.libraryDirs {
		if isBuiltIn && (strings.HasPrefix(dir, "/usr/") || strings.HasPrefix(dir, "/lib")) {
			continue // this machine's own
		}
		for _, suffix := range []string{".so", ".a"} {
			path := ospath.Join(dir, "lib"+name+suffix)
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	if !isBuiltIn {
		f := diags.Reportf(diag.Warning, diag.Link, source.Pos{}, "cannot find -l%s, so the program is linked without it", name)
		f.Fix = "build it with the stand-ins and name its folder with -L; swsim has none of the vendor's libraries"
	}
	return ""
}

func (in *invocation) read(path string, diags *diag.List) ([]build.Input, error) {
	if !strings.HasSuffix(path, ".a") {
		input, err := build.ReadFile(path, &in.Options, diags)
		return []build.Input{input}, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	entries, ok := unpack(data)
	if !ok {
		return nil, fmt.Errorf("%s is not an archive that ar has made, or is a thin one", path)
	}
	var inputs []build.Input
	for _, e := range entries {
		input, err := build.ReadSaved(fmt.Sprintf("%s(%s)", path, e.name), e.data, &in.Options, diags)
		if err != nil || input.File == nil {
			return nil, err
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

type entry struct {
	name string
	data []byte
}

// unpack returns the files in a GNU or BSD archive, without its index.
func unpack(archive []byte) (entries []entry, ok bool) {
	const headerSize, nameEnd, sizeStart, sizeEnd = 60, 16, 48, 58
	rest, ok := bytes.CutPrefix(archive, []byte(build.ArchiveMagic))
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
