package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A record is a structure type, with a variable that has it or points to it.
type record struct {
	*ir.Type
	user *ir.Var
}

// compareRecords reports the structures that CPE code declares otherwise than every file of the MPE.
// The two sides are compiled apart, and nothing else would notice.
func (l *linker) compareRecords(units []*ir.Unit) {
	onMPE := map[string][]record{}
	for _, unit := range units {
		if unit.Side == ir.MPE {
			for _, r := range recordsOf(unit) {
				onMPE[r.Name] = append(onMPE[r.Name], r)
			}
		}
	}
	for _, unit := range units {
		if unit.Side != ir.CPE {
			continue
		}
		for _, r := range recordsOf(unit) {
			others := onMPE[r.Name]
			if len(others) > 0 && !slices.ContainsFunc(others, func(other record) bool { return difference(r.Type, other.Type) == nil }) {
				d := difference(r.Type, others[0].Type)
				l.diags.Add(diag.Finding{Code: diag.Link, Severity: diag.Warning, Pos: cmp.Or(d.here, r.user.Pos), Variable: r.Name,
					Message: fmt.Sprintf("the CPEs and the MPE declare %s differently: %s", r.Name, d.text),
					Related: []diag.Related{{Pos: cmp.Or(d.there, others[0].user.Pos), Message: "the MPE has its own here"}},
					Fix:     "declare it once, in a file that both include"})
			}
		}
	}
}

// recordsOf returns the complete structures with names that the variables of a unit have or lead to.
func recordsOf(unit *ir.Unit) (records []record) {
	seen := map[*ir.Type]bool{nil: true}
	var visit func(t *ir.Type, user *ir.Var)
	visit = func(t *ir.Type, user *ir.Var) {
		if seen[t] || !user.Pos.IsValid() {
			return
		}
		seen[t] = true
		if t.Kind == ir.Struct && len(t.Fields) > 0 && t.Name != "" {
			records = append(records, record{t, user})
		}
		visit(t.Elem, user)
		for _, field := range t.Fields {
			visit(field.Type, user)
		}
	}
	for _, f := range unit.Funcs {
		for _, v := range slices.Concat(f.Params, f.Vars) {
			if !f.Library {
				visit(v.Type, v)
			}
		}
	}
	return records
}

// A mismatch is a member that two declarations disagree on.
type mismatch struct {
	text        string
	here, there source.Pos
}

// difference says how the layout here disagrees with the MPE's, or returns nil. Members may have other
// names, and either side may leave out the last ones. Structures that share no name are taken to be unrelated.
func difference(here, there *ir.Type) (problem *mismatch) {
	shared := 0
	for _, mine := range here.Fields {
		i := slices.IndexFunc(there.Fields, func(theirs ir.Field) bool { return strings.EqualFold(theirs.Name, mine.Name) })
		if i < 0 || mine.Name == "" {
			continue
		}
		shared++
		theirs := there.Fields[i]
		switch {
		case problem != nil:
		case mine.Offset != theirs.Offset:
			problem = &mismatch{fmt.Sprintf("%s is at byte %d here, and at byte %d there", mine.Name, mine.Offset, theirs.Offset), mine.Pos, theirs.Pos}
		case mine.Type.Size != theirs.Type.Size || isReal(mine.Type) != isReal(theirs.Type) && clash(mine.Type.Element(), theirs.Type.Element()):
			problem = &mismatch{fmt.Sprintf("%s is %s here, and %s there", mine.Name, describeType(mine.Type), describeType(theirs.Type)), mine.Pos, theirs.Pos}
		}
	}
	if 2*shared <= min(len(here.Fields), len(there.Fields)) {
		return nil
	}
	return problem
}

func isReal(t *ir.Type) bool {
	family, _ := numberOf(t.Element())
	return family == reals
}
