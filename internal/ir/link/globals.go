package link

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// strength ranks the declarations of one name: the first strongest defines it.
var strength = [...]int{ir.Imported: 0, ir.Common: 1, ir.Weak: 2, ir.Exported: 3}

// mergeGlobals gives each name one Global, and points initialisers at those.
func (l *linker) mergeGlobals(units []*ir.Unit) {
	var all []*ir.Global
	definitions := map[string]*ir.Global{}
	for _, unit := range units {
		for _, g := range unit.Globals {
			if l.merged[g] != nil {
				continue // a module's, listed by its users too
			}
			l.merged[g] = g
			all = append(all, g)
			l.resolveFuncRelocs(unit, g)
			switch first := definitions[g.Name]; {
			case g.Linkage == ir.Internal:
				g.Name = l.privateName(g.Name)
			case g.Linkage == ir.Imported:
			case first == nil || strength[g.Linkage] > strength[first.Linkage]:
				definitions[g.Name] = g
			case g.Linkage == ir.Exported:
				l.duplicate(displayName(g), first.Pos, g.Pos)
			}
		}
	}
	for _, g := range all {
		def := lookup(definitions, g.Name)
		switch {
		case def == nil && g.Linkage == ir.Imported:
			g.Linkage = ir.Common
			definitions[g.Name] = g
			l.standIns[g] = !catalog.IsVariable(g.Name)
			fallthrough
		case def == g || g.Linkage == ir.Internal:
			l.prog.Globals = append(l.prog.Globals, g)
		default:
			l.merged[g] = def
			l.checkDeclaration(g, def)
		}
	}
	for _, g := range all { // after the checks, which need the sizes as declared
		if def := l.merged[g]; def != g {
			absorb(def, g)
		}
	}
	for _, g := range l.prog.Globals {
		l.resolveDataRelocs(g)
	}
}

// absorb makes def serve for the declaration g too.
func absorb(def, g *ir.Global) {
	def.Align = max(def.Align, g.Align)
	def.SharedLDM = def.SharedLDM || g.SharedLDM
	def.Uncached = def.Uncached || g.Uncached
	for _, v := range g.Members {
		v.Global = def
	}
	if g.Linkage != ir.Common {
		return
	}
	def.Size = max(def.Size, g.Size)
	def.Init = append(def.Init, g.Init...)
	def.Relocs = append(def.Relocs, g.Relocs...)
	if def.Space == ir.Default {
		def.Space, def.Overlay = g.Space, g.Overlay
	}
	for _, v := range g.Members {
		if !slices.ContainsFunc(def.Members, func(w *ir.Var) bool { return w.Offset == v.Offset && w.Name == v.Name }) {
			def.Members = append(def.Members, v)
		}
	}
}

func (l *linker) resolveFuncRelocs(unit *ir.Unit, g *ir.Global) {
	for i, r := range g.Relocs {
		if r.Global == nil {
			g.Relocs[i].Func, _ = l.resolve(unit, Undefined{Name: r.Func, Pos: g.Pos, Holder: g}, addressed)
		}
	}
}

func (l *linker) resolveDataRelocs(g *ir.Global) {
	for i, r := range g.Relocs {
		def := l.merged[r.Global]
		if def == nil {
			continue
		}
		g.Relocs[i].Global = def
		if l.standIns[def] {
			l.undefined = append(l.undefined, Undefined{Name: def.Name, Pos: g.Pos, Holder: g, Data: def})
		}
	}
}

func displayName(g *ir.Global) string {
	if g.Display != "" {
		return g.Display
	}
	return g.Name
}

// isBlankCommon reports whether g is the one block whose size may vary.
func isBlankCommon(g *ir.Global) bool {
	return g.Name == "__BLNK__" || strings.HasSuffix(g.Display, "//")
}

// checkDeclaration reports how g disagrees with the definition of its name.
func (l *linker) checkDeclaration(g, def *ir.Global) {
	if g.Linkage == ir.Exported || g.Linkage == ir.Weak {
		return // a duplicate, which is not used
	}
	name := displayName(g)
	f := diag.Finding{
		Code: diag.Link, Severity: diag.Warning, Pos: g.Pos, Variable: name,
		Related: []diag.Related{{Pos: def.Pos, Message: "the other declaration"}},
		Fix:     "declare it once, in a file that both include",
	}
	sameSize := g.Size == 0 || def.Size == 0 || endOfData(g) == endOfData(def) || g.Size == def.Size
	here, there := clashingMembers(g, def)
	// The host declares a CPE's LDM variable as extern __thread, to reach it by h2ldm.
	namesLDM := g.Linkage == ir.Imported && g.Space == ir.Private && def.Space == ir.LDM
	switch {
	case g.Space != def.Space && !namesLDM:
		places := [...]string{ir.Default: "shared main memory", ir.LDM: "LDM", ir.Private: "each core's own main memory"}
		f.Message = fmt.Sprintf("%s is in %s here, but in %s in %s", name, places[g.Space], places[def.Space], def.Pos.Filename())
	case here != nil && here.Name == there.Name:
		f.Message = fmt.Sprintf("%s is %s here, but %s in %s", here.Name, describeVar(here), describeVar(there), def.Pos.Filename())
		if here.Name != name {
			f.Message = "in " + name + ", " + f.Message
		}
	case !sameSize && !isBlankCommon(g):
		f.Message = fmt.Sprintf("%s has %d bytes here, but %d in %s", name, g.Size, def.Size, def.Pos.Filename())
	case here != nil:
		f.Severity = diag.Note // under other names, it may be scratch space that is reused
		f.Message = fmt.Sprintf("in %s, %s (%s) shares its storage with %s (%s) of %s",
			name, here.Name, describeVar(here), there.Name, describeVar(there), def.Pos.Filename())
	default:
		return
	}
	l.diags.Add(f)
}

// endOfData returns the size of g without the padding that ends a C structure,
// which a COMMON block lacks.
func endOfData(g *ir.Global) int64 {
	if len(g.Members) != 1 || len(g.Members[0].Dims) > 0 || len(g.Members[0].Type.Fields) == 0 {
		return g.Size
	}
	var end int64
	for _, field := range g.Members[0].Type.Fields {
		end = max(end, field.Offset+field.Type.Size)
	}
	return end
}

// clashingMembers returns two variables at one offset whose types differ. It
// prefers a pair with the same name.
func clashingMembers(a, b *ir.Global) (inA, inB *ir.Var) {
	byOffset := map[int64][]*ir.Var{}
	for _, w := range b.Members {
		byOffset[w.Offset] = append(byOffset[w.Offset], w)
	}
	for _, v := range a.Members {
		others := byOffset[v.Offset]
		if slices.ContainsFunc(others, func(w *ir.Var) bool { return !clash(v.Type, w.Type) }) {
			continue
		}
		for _, w := range others {
			if v.Name == w.Name {
				return v, w
			}
			if inA == nil {
				inA, inB = v, w
			}
		}
	}
	return inA, inB
}

func describeVar(v *ir.Var) string {
	if len(v.Dims) > 0 {
		return "an array of " + describeType(v.Type)
	}
	return describeType(v.Type)
}
