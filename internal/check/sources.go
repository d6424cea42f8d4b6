package check

import (
	"maps"
	"slices"
	"sync"

	"swsim/internal/diag/source"
	"swsim/internal/host/ospath"
)

// sources holds the text of each file as it was first read. So all the rounds of a
// repair see one state of the tree, and a file that has changed since can be told.
type sources struct {
	mutex  sync.Mutex
	first  map[string]*source.File // by identity
	edited map[string][]byte       // the same, for the repairs being tried
	names  map[string]string       // the identity of each path
	read   map[string]bool         // the identities that this round has read
}

func newSources() *sources {
	return &sources{first: map[string]*source.File{}, names: map[string]string{}, read: map[string]bool{}}
}

// with returns the same state of the tree with some files replaced.
func (s *sources) with(edited map[string][]byte) *sources {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return &sources{first: maps.Clone(s.first), edited: edited, names: maps.Clone(s.names), read: map[string]bool{}}
}

// identity is the same for all the paths that lead to one file.
func (s *sources) identity(path string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.names[path] == "" {
		s.names[path] = ospath.Identity(path)
	}
	return s.names[path]
}

func (s *sources) load(path string) (*source.File, error) {
	id := s.identity(path)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.first[id] == nil {
		file, err := source.Read(path)
		if err != nil {
			return nil, err
		}
		s.first[id] = file
	}
	file := s.first[id]
	if text, isEdited := s.edited[id]; isEdited {
		return source.NewFile(path, text), nil
	} else if file.Name != path {
		return source.NewFile(path, file.Text), nil
	}
	return file, nil
}

// include is load for the front ends.
func (s *sources) include(path string) (*source.File, error) {
	file, err := s.load(path)
	if err == nil {
		id := s.identity(path)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.read[id] = true
	}
	return file, err
}

// included returns the identities of the files that the front ends have included.
func (s *sources) included() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Sorted(maps.Keys(s.read))
}

// A place is a line of a file, by whichever path.
type place struct {
	file string
	line int32
}

func (s *sources) placeOf(pos source.Pos) place { return place{s.identity(pos.Filename()), pos.Line} }
