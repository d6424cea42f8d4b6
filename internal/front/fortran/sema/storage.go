package sema

import (
	"slices"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A Block is storage that several variables share: a COMMON block as one scope
// declares it, or the variables that EQUIVALENCE ties together.
type Block struct {
	Name     string // "" for blank COMMON; the first member of an EQUIVALENCE group
	LinkName string // of a COMMON block
	Pos      source.Pos
	Common   bool
	Saved    bool
	Space    ir.Space
	Size     int64
	Align    int64
	Members  []*Symbol

	bind *syntax.Bind
}

func (s *Scope) commonBlock(name string, pos source.Pos) *Block {
	for _, block := range s.Blocks {
		if block.Name == name {
			return block
		}
	}
	block := &Block{Name: name, LinkName: name + "_", Pos: pos, Common: true, Saved: true, Align: 1}
	if name == "" {
		block.LinkName = "__BLNK__"
	}
	s.Blocks = append(s.Blocks, block)
	return block
}

func (s *Scope) collectCommon(stmt *syntax.Common) {
	for _, group := range stmt.Groups {
		name := ""
		if group.Name != nil {
			name = group.Name.Name
		}
		block := s.commonBlock(name, stmt.Pos)
		for _, entity := range group.Entities {
			sym := s.declareEntity(entity, syntax.Attrs{})
			if sym.Block != nil || sym.Dummy {
				Fail(entity.Name.Pos, "%s is a dummy argument or is in COMMON already, so it cannot be put in COMMON", sym.Name)
			}
			sym.Block, block.Members = block, append(block.Members, sym)
		}
	}
}

func (s *Scope) layOutStorage() {
	for _, block := range s.Blocks {
		s.layOutCommon(block)
	}
	for _, set := range s.equivalences {
		s.try(func() { s.equate(set) })
	}
	for _, name := range s.threadPrivate {
		s.try(func() { s.makeThreadPrivate(name) })
	}
}

func (s *Scope) layOutCommon(block *Block) {
	var failure *Failure // past a faulty member, no offset is known
	for _, sym := range block.Members {
		if failure == nil {
			failure = Try(func() {
				if sym.Resolve().Class == ProcedureName && sym.Has(syntax.Pointer) {
					Refuse(sym.Pos, "a procedure pointer in COMMON")
				}
				if sym.Class != VariableName || sym.StorageSize() == Unknown {
					Fail(sym.Pos, "%s cannot be in COMMON: it is not a variable of constant size", sym.Name)
				}
			})
		}
		if failure != nil {
			sym.poison(failure)
			continue
		}
		block.place(sym, alignUp(block.Size, sym.StorageAlign()))
	}
	if block.bind != nil {
		s.try(func() { block.LinkName = s.bindName(block.bind, block.Name) })
	}
}

func (sym *Symbol) poison(failure *Failure) {
	if sym.Failure() == nil {
		sym.failure = failure
	}
}

func (b *Block) place(sym *Symbol, offset int64) {
	sym.Block, sym.Offset = b, offset
	b.Size, b.Align = max(b.Size, offset+sym.StorageSize()), max(b.Align, sym.StorageAlign())
	b.Saved = b.Saved || sym.savedItself()
}

// equate makes the objects of one EQUIVALENCE set start at the same byte.
func (s *Scope) equate(set []syntax.Expr) {
	var first run
	for i, object := range set {
		here := s.equivalenceObject(object)
		sym := here.sym
		if sym.Dummy || sym.IsIndirect() || sym.StorageSize() == Unknown || sym.Scope != s {
			Fail(object.Position(), "%s cannot be in an equivalence: it is not a local variable of constant size", sym.Name)
		}
		if sym.Block == nil {
			(&Block{Name: sym.Name, Pos: sym.Pos, Members: []*Symbol{sym}}).place(sym, 0)
		}
		if i == 0 {
			first = here
			continue
		}
		into, from := first.sym.Block, sym.Block
		shift := first.sym.Offset + first.offset - sym.Offset - here.offset
		if from.Common || !into.Common && shift < 0 {
			into, from, shift = from, into, -shift
		}
		switch {
		case into == from && shift == 0:
			continue
		case into == from || from.Common:
			Fail(object.Position(), "this equivalence contradicts the place that %s has already", sym.Name)
		case shift < 0:
			Fail(object.Position(), "this equivalence would extend COMMON /%s/ before its start", into.Name)
		}
		for _, member := range from.Members {
			into.place(member, member.Offset+shift)
		}
		into.Members = append(into.Members, from.Members...)
	}
}

// equivalenceObject also accepts the old form a(n) for element n of any array.
func (s *Scope) equivalenceObject(object syntax.Expr) run {
	if apply, ok := object.(*syntax.Apply); ok && len(apply.Args) == 1 {
		if name, ok := apply.X.(*syntax.Name); ok {
			if sym := s.Symbol(name); sym.Rank() > 1 {
				return run{sym: sym, offset: (s.ConstantInt(apply.Args[0].Value) - 1) * sym.Type.Size()}
			}
		}
	}
	runs := constantRuns(s.Expr(object))
	if len(runs) != 1 {
		Fail(object.Position(), "an array section cannot be in an equivalence")
	}
	return runs[0]
}

func (s *Scope) makeThreadPrivate(name *syntax.Name) {
	blockName, isBlock := strings.CutPrefix(strings.TrimSuffix(name.Name, "/"), "/")
	if !isBlock {
		sym := s.Symbol(name)
		sym.Space, sym.Attrs = ir.Private, sym.Attrs|syntax.Save
		return
	}
	i := slices.IndexFunc(s.Blocks, func(b *Block) bool { return b.Name == blockName })
	if i < 0 {
		s.checkGaps(name.Name)
		Fail(name.Pos, "there is no COMMON block %s here", name.Name)
	}
	s.Blocks[i].Space = ir.Private
	if strings.HasPrefix(blockName, "local_") {
		s.Blocks[i].Space = ir.LDM
	}
}
