package sema

import "github.com/cespare/xxhash/v2"

// An Import is a named constant that a module takes from another. Module files hold
// it, so the names of its fields are a stored format.
type Import struct {
	Module string
	Digest uint64 // of its value
}

// Imports returns, for each module that has been loaded, the constants of other modules
// that its declarations use or that it passes on, by their local names.
func (p *Program) Imports() map[string]map[string]Import {
	all := map[string]map[string]Import{}
	for unit, s := range p.scopes {
		if name := unit.LibraryName(); name != "" {
			all[name] = s.imports()
		}
	}
	return all
}

func (s *Scope) imports() map[string]Import {
	imports := map[string]Import{}
	for name, sym := range s.names {
		isForeign := sym.Scope != nil && sym.Scope != s && !sym.Scope.Library
		if !isForeign || sym.Class != ConstantName || sym.Value == nil {
			continue
		}
		mayBeUsed := s.noted[sym] || len(sym.Value.Elems) > 0 // only the use of a scalar is noted
		if mayBeUsed || s.exports(name) {
			imports[name] = Import{sym.Scope.Name, xxhash.Sum64(sym.Value.Bytes())}
		}
	}
	return imports
}
