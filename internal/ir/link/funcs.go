package link

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/ir"
)

func cpeName(name string) string { return ir.CPEPrefix + plainName(name) }

func plainName(name string) string { return strings.TrimPrefix(name, ir.CPEPrefix) }

func nameOn(side ir.Side, name string) string {
	if side == ir.CPE {
		return cpeName(name)
	}
	return name
}

// Spellings returns name, and its form with the other number of trailing
// underscores: Sunway's Fortran compilers differ in how many they append.
func Spellings(name string) []string {
	switch {
	case strings.HasSuffix(name, "__"):
		return []string{name, name[:len(name)-1]}
	case strings.HasSuffix(name, "_"):
		return []string{name, name + "_"}
	}
	return []string{name}
}

func lookup[T any](table map[string]*T, name string) *T {
	for _, spelling := range Spellings(name) {
		if found := table[spelling]; found != nil {
			return found
		}
	}
	return nil
}

func (l *linker) declareFuncs(unit *ir.Unit) {
	l.internal[unit] = map[string]*ir.Func{}
	for _, f := range unit.Funcs {
		if f.Display == "" {
			f.Display = f.Name
		}
		f.Side, f.Name = unit.Side, nameOn(unit.Side, f.Name)
		switch first := l.funcs[f.Name]; {
		case f.Linkage == ir.Internal:
			l.internal[unit][f.Name] = f
			f.Name = l.privateName(f.Name)
		case first == nil, first.Linkage == ir.Weak && f.Linkage != ir.Weak:
			l.funcs[f.Name] = f
		case f.Linkage != ir.Weak && f.Name == Main:
			l.duplicate("the main program", first.Pos, f.Pos)
		case f.Linkage != ir.Weak:
			l.duplicate(f.Display, first.Pos, f.Pos)
		}
	}
}

// freeRuntimeNames renames the MPE functions that replace one of the runtime, so
// that CPE code which calls that name still reaches the runtime.
func (l *linker) freeRuntimeNames() {
	for name, f := range l.funcs {
		if l.IsRuntime(name) {
			f.Name = name + ".0"
		}
	}
}

// A mention is the way in which code names a function.
type mention uint8

const (
	called       mention = iota
	calledInside         // in a region, which runs on the CPEs although its file is for the MPE
	addressed
)

// resolve returns the link name that use.Name stands for in unit, and its
// function unless that is the runtime's or is undefined.
func (l *linker) resolve(unit *ir.Unit, use Undefined, how mention) (string, *ir.Func) {
	name := nameOn(unit.Side, use.Name)
	if f := l.internal[unit][name]; f != nil {
		return f.Name, f
	}
	f := lookup(l.funcs, name)
	if f == nil && how == calledInside {
		f = lookup(l.funcs, cpeName(name))
	}
	if f != nil && (f.Side == unit.Side || unit.Side == ir.MPE && how != called) {
		return f.Name, f
	}
	runtimeName := use.Name
	if unit.Side == ir.CPE {
		runtimeName = plainName(name)
	}
	if i := slices.IndexFunc(Spellings(runtimeName), l.IsRuntime); i >= 0 {
		return Spellings(runtimeName)[i], nil
	}
	use.side, use.otherSide = unit.Side, f
	for _, other := range []string{plainName(name), cpeName(name)} {
		if use.otherSide == nil {
			use.otherSide = lookup(l.funcs, other)
		}
	}
	l.undefined = append(l.undefined, use)
	return name, nil
}

// bindFunc points each name in f at its definition, and adapts the calls.
func (l *linker) bindFunc(unit *ir.Unit, f *ir.Func) {
	inRegion := regionCalls(f)
	seen := map[*ir.Global]bool{}
	visitSymbols(f, symbolVisitor{
		variable: func(v *ir.Var, at ir.At) {
			if def := l.merged[v.Global]; def != nil {
				v.Global = def
			}
			if l.standIns[v.Global] && at.Pos.IsValid() && !seen[v.Global] {
				seen[v.Global] = true
				l.undefined = append(l.undefined, Undefined{Name: v.Global.Name, Pos: at.Pos, User: f, Data: v.Global})
			}
		},
		address: func(e *ir.FuncAddr, at ir.At) {
			if !l.renamed[e] {
				l.renamed[e] = true
				e.Name, _ = l.resolve(unit, Undefined{Name: e.Name, Pos: at.Pos, User: f}, addressed)
			}
		},
	})
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
		call, ok := s.(*ir.Call)
		if !ok || call.Target != nil {
			return []ir.Stmt{s}
		}
		how := called
		if inRegion[call] || f.Routine.IsValid() {
			how = calledInside
		}
		var callee *ir.Func
		call.Func, callee = l.resolve(unit, Undefined{Name: call.Func, Pos: call.Pos, User: f}, how)
		if callee == nil {
			return []ir.Stmt{s}
		}
		if f.Assembly || callee.Assembly {
			return adaptRegisters(f, call, callee)
		}
		l.checkCall(f, call, callee)
		return adapt(f, call, callee)
	})
}

// regionCalls returns the calls of f that a directive may move to the CPEs.
func regionCalls(f *ir.Func) map[*ir.Call]bool {
	calls := map[*ir.Call]bool{}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if !ok || d.Kind == "data" {
			return true
		}
		ir.Walk(d.Body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok {
				calls[call] = true
			}
			return true
		})
		return false
	})
	return calls
}

func (l *linker) explainUndefined(u Undefined) diag.Finding {
	name := u.Name
	if u.User != nil && u.User.Language == ir.Fortran {
		name = strings.TrimSuffix(name, "_")
	}
	f := diag.Finding{Code: diag.Link, Pos: u.Pos, Variable: name}
	if u.User != nil {
		f.Routine = u.User.Display
	}
	other := u.otherSide
	switch {
	case other == nil:
		f.Message = "undefined reference to " + name
		f.Fix = "add the file that defines it"
		if near := l.funcs[diag.Nearest(nameOn(u.side, u.Name), slices.Collect(maps.Keys(l.funcs)))]; near != nil && u.Data == nil {
			f.Details = []string{fmt.Sprintf("its link name is %s; the nearest that is defined is %s", nameOn(u.side, u.Name), near.Name)}
			f.Related = []diag.Related{{Pos: near.Pos, Message: near.Display + " is defined here"}}
		}
		return f
	case other.Side == ir.CPE:
		f.Message = fmt.Sprintf("%s is CPE code, which the MPE cannot call", other.Display)
		f.Fix = "start it with athread_spawn, or define it in an MPE file too"
	default:
		f.Message = fmt.Sprintf("%s is MPE code, which a CPE cannot run", other.Display)
		f.Fix = fmt.Sprintf("define it in a file that is compiled for the CPEs (--slave %s, if that has no MPE code)", other.Pos.Filename())
	}
	f.Related = []diag.Related{{Pos: other.Pos, Message: other.Display + " is defined here"}}
	return f
}
