package instrument

import (
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/compile/exe"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// maxReceiptScan is how many statements after a receive are searched for a use of its message.
const maxReceiptScan = 100

// findReceipts finds what becomes of each register message. rest is what follows body.
func (f *function) findReceipts(body []ir.Stmt, rest [][]ir.Stmt) {
	for i, s := range body {
		after := append([][]ir.Stmt{body[i+1:]}, rest...)
		if call, ok := s.(*ir.Call); ok && catalog.Lookup(call.Func).Has(catalog.ReceivesRegister) {
			f.Receipts[call] = f.receiptOf(call, after)
		}
		for _, block := range ir.Blocks(s) {
			f.findReceipts(*block, after)
		}
	}
}

// A message is the registers that hold a received one.
type message map[*ir.Var]bool

func (m message) isIn(e ir.Expr) (found bool) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) { found = found || m[r.Var] })
	return found
}

func (f *function) receiptOf(call *ir.Call, after [][]ir.Stmt) (receipt exe.Receipt) {
	m := message{}
	for _, v := range call.Results {
		m[v] = true
	}
	left := maxReceiptScan
	for _, list := range after {
		ir.Walk(list[:min(len(list), left)], func(s ir.Stmt) bool {
			left = max(left-1, 0)
			assign, isAssign := s.(*ir.Assign)
			switch {
			case left == 0:
			case isAssign && f.InRegister(assign.Dst) && isCopy(assign.Value) && m.isIn(assign.Value):
				m[assign.Dst.Var] = true
			case isAssign && m.isIn(assign.Value):
				receipt, left = f.useOf(m, assign, call), 0
			case slices.ContainsFunc(ir.Operands(s), m.isIn): // it is tested or sent on, so it may well say who sent it
				left = 0
			}
			return left > 0
		})
	}
	return receipt
}

// isCopy reports whether e only moves or converts one value.
func isCopy(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Convert:
		return isCopy(e.X)
	case *ir.Bitcast:
		return isCopy(e.X)
	case *ir.Binary: // as takes a lane out of a word
		_, isConst := e.Y.(*ir.Const)
		return isConst && (e.Op == ir.ShrU || e.Op == ir.Shr) && isCopy(e.X)
	}
	_, isLoad := e.(*ir.Load)
	return isLoad
}

func (f *function) useOf(m message, s *ir.Assign, call *ir.Call) exe.Receipt {
	if isCopy(s.Value) {
		if m.isIn(&ir.Addr{Ref: s.Dst}) {
			return exe.Receipt{}
		}
		receipt := exe.Receipt{Fate: exe.Stored, Place: poly.Key(&ir.Addr{Ref: s.Dst})}
		if f.followsLoop(s.Dst, call) {
			receipt.Fate = exe.Listed
		}
		return receipt
	}
	value := s.Value
	for convert, ok := value.(*ir.Convert); ok; convert, ok = value.(*ir.Convert) {
		value = convert.X
	}
	sum, isBinary := value.(*ir.Binary)
	if !isBinary {
		return exe.Receipt{}
	}
	if slices.Contains([]ir.Op{ir.Add, ir.Mul, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor}, sum.Op) {
		return exe.Receipt{Fate: exe.Combined, Place: sum.Op.String()}
	}
	if sum.Op == ir.Sub && !m.isIn(sum.X) {
		return exe.Receipt{Fate: exe.Combined, Place: sum.Op.String()} // each is taken from a total
	}
	return exe.Receipt{Fate: exe.Computed, Place: call.Pos.String()}
}

// followsLoop reports whether a place moves with the index of the innermost loop around a call.
func (f *function) followsLoop(r *ir.Ref, call *ir.Call) (follows bool) {
	var innermost *ir.For
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		loop, isLoop := s.(*ir.For)
		if isLoop {
			ir.Walk(loop.Body, func(inner ir.Stmt) bool {
				if inner == ir.Stmt(call) {
					innermost = loop
				}
				return true
			})
		}
		return true
	})
	ir.ExprRefs(&ir.Addr{Ref: r}, func(part *ir.Ref, _ ir.Use) { follows = follows || innermost != nil && part.Var == innermost.Var })
	return follows
}
