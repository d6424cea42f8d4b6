package native

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"swsim/internal/host/lazy"
)

//go:embed runtime
var runtimeSource embed.FS

// HeaderDir is the folder that swsim's own headers appear to be in.
const HeaderDir = "<swsim>"

// Settings say how to compile.
type Settings struct {
	IncludeDirs []string
	Defines     []string
	Includes    []string          // headers that come before a file of C or C++
	Flags       []string          // for the compiler: -O0, -std=c++11
	Headers     map[string][]byte // the machine's, by the names that include them
	MPI         *SystemMPI        // nil for swsim's own
}

// Frame pointers and real calls give each allocation and crossing its line, at little cost.
var codeFlags = []string{"-fPIC", "-g", "-w", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", "-fstack-clash-protection", "-ffp-contract=off"}

// Compile builds a source file.
func Compile(path string, language Language, settings Settings) (*Object, error) {
	cc, err := findCompiler(language)
	if err != nil {
		return nil, err
	}
	flags := slices.Concat([]string{"-O2"}, settings.Flags, codeFlags)
	if language == Fortran {
		code, err := cc.compile(nil, slices.Concat(flags, settings.searchFlags(), []string{asOperand(path)}))
		return &Object{Name: path, Code: code}, err
	}
	flags = append(flags, "-fno-semantic-interposition", "-fno-gnu-unique")
	if cc.isClang {
		flags = flags[:len(flags)-1]
	}
	text, err := cc.preprocess(path, language, flags, settings)
	if err != nil {
		return nil, err
	}
	source := &source{Language: language, Text: text, Flags: flags}
	code, err := source.compile(false) // the link shows whether it needs the hooks
	return &Object{Name: path, Code: code, source: source}, err
}

// asOperand keeps a path from being taken for a flag.
func asOperand(path string) string {
	if path[0] == '-' || path[0] == '@' {
		return "./" + path
	}
	return path
}

func (s Settings) searchFlags() (flags []string) {
	for _, dir := range s.IncludeDirs {
		flags = append(flags, "-I", dir)
	}
	for _, macro := range s.Defines {
		flags = append(flags, "-D", macro)
	}
	if s.MPI != nil {
		flags = append(flags, s.MPI.includeFlags()...)
	}
	return flags
}

// Programs read the cycle counter without saying volatile, and the system's compiler would merge two such reads.
var counterRead = lazy.Regexp(`\b(?:asm|__asm__|__asm)(\s*\(\s*"\s*rtc\b)`)

func (cc compiler) preprocess(path string, language Language, flags []string, settings Settings) ([]byte, error) {
	return inTempDir(func(dir string) ([]byte, error) {
		prelude, _ := runtimeSource.ReadFile("runtime/prelude.h") // it is embedded
		if err := writeFile(dir, "prelude.h", prelude); err != nil {
			return nil, err
		}
		for name, text := range settings.Headers {
			text = slices.Concat([]byte("#ifdef __cplusplus\nextern \"C\" {\n#endif\n#line 1\n"), text, []byte("\n#ifdef __cplusplus\n}\n#endif\n"))
			if err := writeFile(dir, name, text); err != nil {
				return nil, err
			}
		}
		for _, header := range settings.Includes {
			flags = append(slices.Clip(flags), "-include", header)
		}
		text, err := runTool("", nil, cc.path, slices.Concat([]string{"-E", "-include", filepath.Join(dir, "prelude.h")}, flags, settings.searchFlags(),
			[]string{"-isystem", dir, "-x", languages[language].source, asOperand(path)})...)
		if bytes.Contains(text, []byte("rtc ")) {
			text = counterRead().ReplaceAll(text, []byte("__asm__ __volatile__$1"))
		}
		return bytes.ReplaceAll(text, []byte(dir), []byte(HeaderDir)), err
	})
}

func writeFile(dir, name string, data []byte) error {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func (cc compiler) compile(input []byte, args []string) ([]byte, error) {
	return inTempDir(func(dir string) ([]byte, error) {
		object := filepath.Join(dir, "code.o")
		if _, err := runTool("", input, cc.path, append([]string{"-c", "-pipe", "-o", object}, args...)...); err != nil {
			return nil, err
		}
		return os.ReadFile(object)
	})
}

// A source is a file after preprocessing, which is all that it takes to compile it again.
type source struct {
	Language Language
	Text     []byte
	Flags    []string
}

// watchedCalls sends the block operations of watched code to the hooks.
const watchedCalls = `
__asm__(".set memcpy, __tsan_memcpy\n.set memmove, __tsan_memmove\n.set memset, __tsan_memset\n"
	".set memcmp, __tsan_memcmp\n.set fread, __tsan_fread\n.set fwrite, __tsan_fwrite");
`

// compile returns an object. If that is watched, it calls a hook of runtime/accesses.c before each access.
func (s *source) compile(watched bool) ([]byte, error) {
	cc, err := findCompiler(s.Language)
	if err != nil {
		return nil, err
	}
	text, flags := s.Text, s.Flags
	if watched {
		text = slices.Concat(text, []byte(watchedCalls))
		flags = slices.Concat(flags, cc.watchFlags())
	}
	if s.Language == CPlusPlus {
		flags = slices.Concat(flags, []string{"-fpermissive"}) // as the older compilers of the real machines are
	}
	flags = slices.Concat(flags, []string{"-x", languages[s.Language].preprocessed, "-"})
	return cached(text, append([]string{cc.identity}, flags...), func() ([]byte, error) { return cc.compile(text, flags) })
}

func (cc compiler) watchFlags() []string {
	if cc.isClang {
		return []string{"-fsanitize=thread", "-mllvm", "-tsan-distinguish-volatile=1", "-mllvm", "-tsan-instrument-func-entry-exit=0"}
	}
	return []string{"-fsanitize=thread", "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0",
		"-fno-builtin-memset", "-fno-builtin-memmove", "-mstringop-strategy=libcall"}
}

// runtimeObject returns the host's runtime as one object.
func runtimeObject(mpi *SystemMPI) ([]byte, error) {
	cc, err := findCompiler(C)
	if err != nil {
		return nil, err
	}
	args := []string{"-O2", "-fPIE", "-fexceptions", "-fno-builtin", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", "-fno-stack-protector", "-r", "-nostdlib", "-o", "runtime.o"}
	if mpi != nil {
		args = append(args, mpi.includeFlags()...)
	}
	entries, _ := runtimeSource.ReadDir("runtime") // it is embedded
	var texts []byte
	for _, entry := range entries {
		text, _ := runtimeSource.ReadFile("runtime/" + entry.Name())
		texts = append(texts, text...)
		if filepath.Ext(entry.Name()) != ".h" && (mpi != nil || entry.Name() != "mpi.c") {
			args = append(args, entry.Name())
		}
	}
	return cached(texts, append([]string{cc.identity}, args...), func() ([]byte, error) {
		return inTempDir(func(dir string) ([]byte, error) {
			files, _ := fs.Sub(runtimeSource, "runtime")
			if err := os.CopyFS(dir, files); err != nil {
				return nil, err
			}
			if _, err := runTool(dir, nil, cc.path, args...); err != nil {
				return nil, err
			}
			return os.ReadFile(filepath.Join(dir, "runtime.o"))
		})
	})
}
