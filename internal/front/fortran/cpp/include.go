package cpp

import (
	"errors"
	"io/fs"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/ospath"
)

// An Inclusion is what an include found. Module files hold it, so the names of its fields are a stored format.
type Inclusion struct {
	From int    // the including file: 0 for the main one, and n for that of the nth Inclusion
	Name []byte // as the include spells it, in any encoding
	Path string
	Text []byte
}

// Included returns what the includes so far have found.
func (r *Reader) Included() []Inclusion { return r.included }

// A request is an include: the same one always finds the same file.
type request struct {
	from string
	name string
}

type loaded struct {
	file   *source.File
	number int // see Inclusion.From
}

// Include makes the named file's lines come next, as Fortran's INCLUDE does.
// If it cannot, it reports why and returns false.
func (r *Reader) Include(name string, pos source.Pos) bool { return r.include(name, pos, false) }

func (r *Reader) include(name string, pos source.Pos, preprocess bool) bool {
	if len(r.inputs) > MaxIncludeDepth {
		r.Stop(pos, "includes nest deeper than the limit of %d: does %s include itself?", MaxIncludeDepth, name)
		return false
	}
	found, err := r.load(name)
	if errors.Is(err, fs.ErrNotExist) {
		r.diags.Add(diag.Finding{Code: diag.Compile, Pos: pos, Message: "cannot find the included file " + name, Fix: "name its folder with -I", Reason: diag.MissingInclude})
		return false
	} else if err != nil {
		r.diags.Errorf(diag.Compile, pos, "cannot include %s: %v", name, err)
		return false
	}
	r.produce(len(found.file.Text)+includeCost, pos)
	r.push(found.file, found.number, preprocess)
	return true
}

// load returns the file that name stands for in the current one, and records it.
func (r *Reader) load(name string) (loaded, error) {
	from := r.current()
	key := request{from.file.Name, name}
	if known, ok := r.loaded[key]; ok {
		return known, nil
	}
	file, err := r.find(name)
	if err != nil {
		return loaded{}, err
	}
	r.included = append(r.included, Inclusion{From: from.number, Name: []byte(name), Path: file.Name, Text: file.Text})
	r.loaded[key] = loaded{file, len(r.included)}
	return r.loaded[key], nil
}

// find looks among what an earlier reading found, beside the including file, beside
// the main file, in the include folders, and among the built-in headers.
func (r *Reader) find(name string) (*source.File, error) {
	for _, earlier := range r.opts.Included {
		if earlier.From == r.current().number && string(earlier.Name) == name {
			return source.NewFile(earlier.Path, earlier.Text), nil
		}
	}
	dirs := append([]string{ospath.Dir(r.current().file.Name), ospath.Dir(r.inputs[0].file.Name)}, r.opts.IncludeDirs...)
	for _, dir := range dirs {
		path := ospath.Join(dir, name)
		if file := r.files[path]; file != nil {
			return file, nil
		}
		if file, err := r.opts.Sources.Read(path); !errors.Is(err, fs.ErrNotExist) {
			r.files[path] = file
			return file, err
		}
	}
	if r.opts.Headers == nil || !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	text, err := fs.ReadFile(r.opts.Headers, name)
	return source.NewFile(name, text), err
}
