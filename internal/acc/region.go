package acc

import (
	"iter"
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A Region is the plan of one compute construct: who runs what, and where each
// variable lives. It speaks of the host function's variables.
type Region struct {
	// Directive is the construct as written. Its Body is the original code, inner
	// directives included, and is no longer part of Host.
	Directive *ir.Directive
	Host      *ir.Func
	Kernel    *ir.Func
	// OneCPE says why the region runs on CPE 0 alone, or is "".
	OneCPE    string
	Loops     []*Loop     // in source order
	Variables []*Variable // in order of first use
	Pieces    []*Piece
	Dropped   []Dropped

	// IsOpenMP says that it follows OpenMP's rules (openmp.go). ByThread says that
	// its code may rely on which thread runs an iteration, so those of one CPE are ordered.
	IsOpenMP, ByThread bool

	*lowerer
	hostFacts     *host
	allDirectives []*ir.Directive
	uses          []*access
	usesByRoot    map[*ir.Var][]*access // see usesOfElements
	spreadLoops   []*Loop
	isSpreadIndex map[*ir.Var]bool
	underAtomic   map[ir.Stmt]bool
	extrema       map[ir.Stmt]string // the operator of each x = y under if (y > x)
	loopAt        map[*ir.For]*Loop
	variables     map[*ir.Var]*Variable
	piecesAt      map[ir.Stmt][]*Piece // by Piece.Site
	atomic        map[*ir.Var]bool     // the targets of atomic directives
	callees       []*ir.Func
	iterationOf   map[*access]*Loop      // the spread loop around an access
	numbers       map[*ir.Var]int        // in the record
	reductions    map[source.Pos]ir.Expr // the address of the abi.Reduction of each item
	kernelTag     string                 // goes into the names of its kernels
	shortcuts     *shortcuts             // nil under Options.Faithful
	record        ir.Expr                // the address of its abi.Region
	launch        []ir.Stmt              // what replaces it in Host
}

// A Dealing says which CPEs run a loop's iterations.
type Dealing uint8

const (
	Spread   Dealing = iota // tile t goes to CPE t mod 64
	FirstCPE                // not proved independent, so CPE 0 runs it all
	Tiled                   // whoever reaches it runs it all; its tile sets the size of transfers
)

// A Loop is a loop, or a collapsed nest, that a directive changes.
type Loop struct {
	Directive *ir.Directive
	Dealing   Dealing
	Nest      []*ir.For // outermost first
	Tiles     []ir.Expr // the I64 tile size of each loop of Nest
	Objection string    // why it is FirstCPE
	// Barrier is set where more of the region follows a Spread or FirstCPE loop.
	Barrier bool
	// Reductions are combined after this loop, since the region goes on to use them.
	Reductions []*Variable
}

func (loop *Loop) innermost() *ir.For { return loop.Nest[len(loop.Nest)-1] }

// A Class says where a variable lives while a region runs.
type Class uint8

const (
	Shared       Class = iota // in main memory; a clause may copy pieces of it
	ReadOnly                  // never changed, so each CPE holds its value
	Private                   // each CPE has its own, which starts unset
	FirstPrivate              // each CPE has its own, which starts with the host's value
	Returned                  // FirstPrivate, and the value of CPE 0 goes back to the host
	Reduced                   // each CPE has a partial result
)

// A Variable is the treatment of one variable in one region.
type Variable struct {
	Var             *ir.Var
	Class           Class
	Reason          string
	isAssumedShared bool // by --assume shared-scalars
	// Clause and Item name the variable, if a clause decided its class.
	Clause   ir.ClauseKind
	Item     ir.Item
	Operator string    // of a reduction
	Renewed  ir.Stmt   // the loop whose every tile finds it unset again, or nil
	Carried  []ir.Stmt // statements that may read what another iteration assigned

	uses     []*access
	persists bool // it is private, and an iteration may see what an earlier one left in it
	isLost   bool // a read after the region may expect its last value
}

// A Dropped is an item of a copy clause that moves nothing.
type Dropped struct {
	Clause ir.ClauseKind
	Item   ir.Item
	Reason string
}

// Pos returns the position of the region's directive.
func (r *Region) Pos() source.Pos { return r.Directive.Pos }

func (r *Region) body() []ir.Stmt { return r.Directive.Body }

// directives returns the region's own directive and those inside it.
func (r *Region) directives() []*ir.Directive {
	if r.allDirectives == nil {
		r.allDirectives = ir.Directives([]ir.Stmt{r.Directive})
	}
	return r.allDirectives
}

// itemsOf yields the items of d's clauses of the given kinds.
func itemsOf(d *ir.Directive, kinds ...ir.ClauseKind) iter.Seq2[*ir.Clause, ir.Item] {
	return func(yield func(*ir.Clause, ir.Item) bool) {
		for i := range d.Clauses {
			if c := &d.Clauses[i]; slices.Contains(kinds, c.Kind) {
				for _, item := range c.Items {
					if !yield(c, item) {
						return
					}
				}
			}
		}
	}
}

func hasClause(d *ir.Directive, kinds ...ir.ClauseKind) bool {
	return slices.ContainsFunc(d.Clauses, func(c ir.Clause) bool { return slices.Contains(kinds, c.Kind) })
}

// valueOf returns the first argument of a clause, or nil.
func valueOf(d *ir.Directive, kind ir.ClauseKind) ir.Expr {
	for _, item := range itemsOf(d, kind) {
		return item.Value
	}
	return nil
}

func governsLoop(d *ir.Directive) bool { return directive.Governs(d.Kind) == directive.NextLoop }

// rootOf returns the array or C pointer that a clause would name for r, or nil.
func rootOf(r *ir.Ref) *ir.Var {
	if r.Var != nil {
		return r.Var
	}
	return ir.VarOf(r.Ptr)
}

// usesOfElements returns the accesses to v itself, or else to what it points to.
func (r *Region) usesOfElements(v *ir.Var, throughPointer bool) []*access {
	if r.usesByRoot == nil {
		r.usesByRoot = map[*ir.Var][]*access{}
		for _, a := range r.uses {
			r.usesByRoot[rootOf(a.ref)] = append(r.usesByRoot[rootOf(a.ref)], a)
		}
	}
	return slices.DeleteFunc(slices.Clone(r.usesByRoot[v]), func(a *access) bool { return (a.ref.Var == nil) != throughPointer })
}
