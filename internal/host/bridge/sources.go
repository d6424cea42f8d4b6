package bridge

import (
	"cmp"
	"os"
	"path/filepath"

	"swsim/internal/diag/source"
	"swsim/internal/host/native"
	"swsim/internal/host/ospath"
)

// sources turns the addresses of native code into positions.
type sources struct {
	executable *native.Executable
	lines      *native.Lines     // nil until they are needed
	spellings  map[string]string // the user's names of some files
	files      map[string]*source.File
	locations  map[int64][]native.Location
	frameNames map[int64]string

	// Finding a variable's declaration takes long. So until a finding needs it, the position
	// is a line of unknown: the address less the executable's.
	unknown  *source.File
	imported map[source.Pos]int64 // the addresses of the native variables that simulated code declares
}

func newSources(e *native.Executable, inputs []*native.Input) *sources {
	s := &sources{executable: e, spellings: map[string]string{}, files: map[string]*source.File{}, locations: map[int64][]native.Location{},
		frameNames: map[int64]string{}, unknown: &source.File{Name: "native code"}, imported: map[source.Pos]int64{}}
	for _, in := range inputs {
		s.spellings[ospath.Identity(in.Path)] = in.Path
	}
	return s
}

// named returns a file with its text, if that can still be read.
func (s *sources) named(name string) *source.File {
	file, err := source.Read(name)
	if err != nil {
		return &source.File{Name: name}
	}
	return file
}

// file returns the one at a path, under the name that the user is likely to know.
func (s *sources) file(path string) *source.File {
	if s.files[path] != nil {
		return s.files[path]
	}
	name := path
	here, _ := os.Getwd() // without one, the path stays as it is
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		name = relative
	}
	if spelling := s.spellings[ospath.Identity(path)]; spelling != "" {
		name = spelling
	}
	s.files[path] = s.named(name)
	return s.files[path]
}

func (s *sources) pos(l native.Location) source.Pos {
	if l.File == "" {
		return source.Pos{}
	}
	return s.file(l.File).Pos(l.Line, max(l.Column, 1))
}

func (s *sources) debugInfo() *native.Lines {
	if s.lines == nil {
		s.lines = s.executable.Lines()
	}
	return s.lines
}

// caller returns the calls, innermost first, that a return address follows.
func (s *sources) caller(pc int64) []native.Location {
	if s.locations[pc] == nil {
		s.locations[pc] = s.debugInfo().At(pc - 1)
	}
	return s.locations[pc]
}

// userLine returns the innermost call of a trace that is in the user's source. Without one, it names a function.
func (s *sources) userLine(trace []int64) (pos source.Pos, function string) {
	for _, pc := range trace {
		for _, l := range s.caller(pc) {
			if l.IsUsers() {
				return s.pos(l), l.Function
			}
			if function == "" && isWorthNaming(l) {
				function = l.Function
			}
		}
	}
	return source.Pos{}, function
}

// later returns what stands for the declaration of the variable at an address.
func (s *sources) later(addr int64) source.Pos {
	return s.unknown.Pos(int(uint32(addr-native.ImageStart)), 0)
}

func (s *sources) declaration(addr int64) source.Pos { return s.pos(s.debugInfo().Declaration(addr)) }

// resolve returns the declaration that a position stands for, or else the position.
func (s *sources) resolve(pos source.Pos) source.Pos {
	if pos.File == s.unknown {
		return s.declaration(native.ImageStart + int64(uint32(pos.Line)))
	}
	if addr, isImported := s.imported[pos]; isImported && s.declaration(addr).IsValid() {
		return s.declaration(addr)
	}
	return pos
}

func (s *sources) frameName(function native.Extent) string {
	if s.frameNames[function.Start] == "" {
		s.frameNames[function.Start] = "the stack frame of " + cmp.Or(native.Demangle(function.Name), "a library's function")
	}
	return s.frameNames[function.Start]
}

// Declaration returns the line that the position of a native variable stands for, or else the position.
func (p *Program) Declaration(pos source.Pos) source.Pos { return p.sources.resolve(pos) }
