package asm

import (
	"slices"

	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// A tag is the I64 that, added to an address, gives the bits of a pointer with its identity.
// Instructions add and subtract tags as they do values, so that p + (q - p) belongs to q.
// A tag of 0 is always safe: the object is then looked up by address.
var noTag ir.Expr = ir.Int64(0)

// identityBits are those that a pointer has above its address.
const identityBits = -1 << 40

type laneOf struct {
	register *register
	lane     int
}

// A tagSet holds the variables of tags. They are assigned for every lane, and prune
// then removes those that no access needs.
type tagSet struct {
	of    map[laneOf]*ir.Var
	order []*ir.Var
	keep  func(*ir.Var) *ir.Var
}

func (c *coder) tagVariable(r *register, lane int) *ir.Var {
	t, key := &c.tags, laneOf{r, lane}
	if t.of == nil {
		t.of = map[laneOf]*ir.Var{}
		t.keep = c.declare
	}
	if t.of[key] == nil {
		t.of[key] = &ir.Var{Type: ir.TypeOf(ir.I64)}
		t.order = append(t.order, t.of[key])
	}
	return t.of[key]
}

func (c *coder) tag(o operand, lane int) ir.Expr {
	if o.register == nil {
		return noTag
	}
	return ir.Get(c.tagVariable(o.register, lane))
}

func (c *coder) setTag(r *register, lane int, tag ir.Expr) {
	if v := c.tagVariable(r, lane); ir.VarOf(tag) != v {
		c.emit(ir.Set(c.pos, v, tag))
	}
}

// pointer returns the pointer that an operand holds.
func (c *coder) pointer(o operand) ir.Expr { return join(c.bits(o, 0), c.tag(o, 0)) }

func join(address, tag ir.Expr) ir.Expr {
	return &ir.Bitcast{To: ir.Ptr, X: fold.Apply(ir.Add, address, tag)}
}

// setPointer puts a Ptr in a register.
func (c *coder) setPointer(r *register, pointer ir.Expr) {
	pointer = c.save(pointer)
	address := fold.Resize(ir.I64, pointer, false)
	c.setLane(r, 0, address, fold.Apply(ir.Sub, &ir.Bitcast{To: ir.I64, X: pointer}, address))
}

// setWord puts in a register 64 bits that compiled code has stored or passed. Only the
// run can tell whether they are a number, or a pointer with an identity.
func (c *coder) setWord(r *register, word ir.Expr) {
	word = c.save(word)
	c.set(r, word)
	c.when(fold.Apply(ir.Ne, fold.Apply(ir.And, word, ir.Int64(identityBits)), ir.Int64(0)), func() {
		plain := c.call("__swsim_plain_bits", 1, word)[0]
		c.setLane(r, 0, plain, fold.Apply(ir.Sub, word, plain))
	})
}

// prune returns code without the tags that neither it nor some later expressions need.
// Those that stay start at 0.
func (t *tagSet) prune(code []ir.Stmt, later []ir.Expr) []ir.Stmt {
	sources := map[*ir.Var][]ir.Expr{}
	for _, v := range t.order {
		sources[v] = []ir.Expr{}
	}
	assignedTag := func(s ir.Stmt) *ir.Var {
		if assign, ok := s.(*ir.Assign); ok && sources[assign.Dst.Var] != nil {
			return assign.Dst.Var
		}
		return nil
	}
	needed := map[*ir.Var]bool{}
	pending := slices.Clone(later)
	need := func(r *ir.Ref, _ ir.Use) {
		if !needed[r.Var] {
			needed[r.Var] = true
			pending = append(pending, sources[r.Var]...)
		}
	}
	ir.Walk(code, func(s ir.Stmt) bool {
		if v := assignedTag(s); v != nil {
			sources[v] = append(sources[v], s.(*ir.Assign).Value)
		}
		return true
	})
	ir.Walk(code, func(s ir.Stmt) bool {
		if assignedTag(s) == nil {
			ir.StmtRefs(s, need)
		}
		return true
	})
	for i := 0; i < len(pending); i++ {
		ir.ExprRefs(pending[i], need)
	}
	var start []ir.Stmt
	for _, v := range t.order {
		if needed[v] && len(code) > 0 {
			start = append(start, ir.Set(code[0].Position(), t.keep(v), noTag))
		}
	}
	return append(start, ir.Rewrite(code, func(s ir.Stmt) []ir.Stmt {
		if v := assignedTag(s); v != nil && !needed[v] {
			return nil
		}
		return []ir.Stmt{s}
	})...)
}
