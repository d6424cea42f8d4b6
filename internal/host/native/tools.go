package native

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/cache"
)

// A Language is one that the system has a compiler for.
type Language uint8

const (
	CPlusPlus Language = iota
	C
	Fortran
)

var languages = [...]struct {
	name, compilers, install string
	source, preprocessed     string // the values of -x
}{
	CPlusPlus: {"C++", "g++ c++ clang++", "g++", "c++", "c++-cpp-output"},
	C:         {"C", "gcc cc clang", "gcc", "c", "cpp-output"},
	Fortran:   {"Fortran", "gfortran", "gfortran", "", ""},
}

// A MissingError says that the system lacks a program.
type MissingError struct {
	What    string // "C++ compiler"
	Install string // the name of Debian's package
}

func (e *MissingError) Error() string { return "no " + e.What + " is installed: " + e.Fix() }

// Fix says what to install.
func (e *MissingError) Fix() string {
	return "install one; on Debian or Ubuntu, run apt-get install " + e.Install
}

// StandInMarker is in each script of `swsim toolchain`.
const StandInMarker = "# written by swsim toolchain"

// FindProgram returns the first of some programs that is on PATH and is not a stand-in, or "".
func FindProgram(names ...string) string {
	for _, name := range names {
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			path, err := exec.LookPath(dir + string(filepath.Separator) + name)
			if err == nil && filepath.IsAbs(path) && !isStandIn(path) {
				return path
			}
		}
	}
	return ""
}

func isStandIn(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 100)
	n, _ := file.Read(head) // an empty file is none
	return bytes.Contains(head[:n], []byte(StandInMarker))
}

// A compiler is one of the system's.
type compiler struct {
	path     string
	identity string // changes when it is replaced
	isClang  bool
}

func findCompiler(language Language) (compiler, error) {
	if err := Supported(); err != nil {
		return compiler{}, err
	}
	l := languages[language]
	path := FindProgram(strings.Fields(l.compilers)...)
	if path == "" {
		return compiler{}, &MissingError{l.name + " compiler", l.install}
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return compiler{}, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return compiler{}, err
	}
	return compiler{path, fmt.Sprint(target, info.Size(), info.ModTime().UnixNano()), strings.Contains(filepath.Base(target), "clang")}, nil
}

// A ToolError is the failure of a compiler or linker, with what it has printed.
type ToolError struct {
	Tool, Output string
}

func (e *ToolError) Error() string { return e.Tool + " failed:\n" + e.Output }

// runTool returns what a program prints. dir may be "".
func runTool(dir string, input []byte, program string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := toolCommand(program, args)
	cmd.Dir = dir
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.Env = append(cmd.Environ(), "LC_ALL=C") // its messages are read
	started := make(chan error, 1)
	err := runTied(cmd, started)
	if _, ran := err.(*exec.ExitError); ran {
		return nil, &ToolError{filepath.Base(program), stderr.String()}
	}
	return stdout.Bytes(), err
}

// inTempDir calls use with a folder that is removed afterwards.
func inTempDir(use func(dir string) ([]byte, error)) ([]byte, error) {
	dir, err := os.MkdirTemp("", "swsim-native-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	return use(dir)
}

// userCache is nil if the user has no folder for one, which costs only time.
var userCache = sync.OnceValue(func() *cache.Cache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	dir = filepath.Join(dir, "swsim", "native")
	if os.MkdirAll(dir, 0o700) != nil {
		return nil
	}
	opened, _ := cache.Open(dir)
	return opened
})

// cached returns what build makes of some text and words, and builds it only once.
func cached(text []byte, words []string, build func() ([]byte, error)) ([]byte, error) {
	store := userCache()
	if store == nil {
		return build()
	}
	key := cache.ActionID(sha256.Sum256(slices.Concat(fmt.Appendf(nil, "%q", words), text)))
	if product, _, err := store.GetBytes(key); err == nil {
		return product, nil
	}
	product, err := build()
	if err == nil {
		_ = store.PutBytes(key, product) // it is built again next time
		_ = store.Trim()
	}
	return product, err
}
