package c

import (
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// An atomicOp is an operation of the runtime function
//
//	old = __swsim_atomic(address, size, op, value, expected)
//
// Every memory order is taken as the strongest.
type atomicOp int64

const (
	atomicExchange atomicOp = iota
	atomicAdd
	atomicAnd
	atomicOr
	atomicXor
	atomicNand
	atomicCompareExchange
)

// An atomicAccess is the first argument of an atomic builtin.
type atomicAccess struct {
	*compiler
	call    *syntax.Call
	address ir.Expr
	typ     *types.Type
}

func atomicBuiltin(args int, compile func(atomicAccess) operand) builtin {
	return builtin{args, func(c *compiler, e *syntax.Call) operand {
		t := c.pointeeType(e, 0).Unqualified()
		if t.Kind != types.Integer && t.Kind != types.Pointer {
			panic(c.errorf(e.Pos, "an atomic operation needs an integer or a pointer, not '%s'", t))
		}
		return compile(atomicAccess{c, e, c.argument(e, 0, types.VoidPointer), t})
	}}
}

// bits compiles argument i to an I64.
func (a atomicAccess) bits(i int) ir.Expr { return a.save(toBits(a.argument(a.call, i, a.typ))) }

func (a atomicAccess) perform(op atomicOp, value, expected ir.Expr) (old ir.Expr) {
	return a.callRuntime("__swsim_atomic", 1, a.address, ir.Int32(a.typ.Size()), ir.Int32(int64(op)), value, expected)[0]
}

func (a atomicAccess) result(bits ir.Expr) operand {
	return scalar(a.typ, fromBits(a.typ.Scalar(), bits))
}

func (a atomicAccess) swapIfEqual(expected, value ir.Expr) (old, swapped operand) {
	old = a.result(a.perform(atomicCompareExchange, value, expected))
	return old, a.operate("==", old, a.result(expected), a.call.Pos)
}

func addAtomics(table map[string]builtin) {
	zero := ir.Int64(0)
	for name, o := range map[string]struct {
		atomic atomicOp
		plain  ir.Op
	}{
		"add": {atomicAdd, ir.Add}, "sub": {atomicAdd, ir.Sub}, "and": {atomicAnd, ir.And},
		"or": {atomicOr, ir.Or}, "xor": {atomicXor, ir.Xor}, "nand": {atomicNand, ir.And},
	} {
		update := func(a atomicAccess) (before, after ir.Expr) {
			value := a.bits(1)
			if o.plain == ir.Sub {
				before = a.perform(o.atomic, unary(ir.Neg, value), zero)
			} else {
				before = a.perform(o.atomic, value, zero)
			}
			if after = binary(o.plain, before, value); o.atomic == atomicNand {
				after = unary(ir.Compl, after)
			}
			return before, after
		}
		giveOld := atomicBuiltin(2, func(a atomicAccess) operand { before, _ := update(a); return a.result(before) })
		giveNew := atomicBuiltin(2, func(a atomicAccess) operand { _, after := update(a); return a.result(after) })
		table["__sync_fetch_and_"+name], table["__atomic_fetch_"+name] = giveOld, giveOld
		table["__sync_"+name+"_and_fetch"], table["__atomic_"+name+"_fetch"] = giveNew, giveNew
	}
	exchange := atomicBuiltin(2, func(a atomicAccess) operand { return a.result(a.perform(atomicExchange, a.bits(1), zero)) })
	table["__sync_lock_test_and_set"], table["__atomic_exchange_n"], table["__atomic_store_n"] = exchange, exchange, exchange
	table["__sync_lock_release"] = atomicBuiltin(1, func(a atomicAccess) operand { return a.result(a.perform(atomicExchange, zero, zero)) })
	table["__atomic_load_n"] = atomicBuiltin(1, func(a atomicAccess) operand { return a.result(a.perform(atomicOr, zero, zero)) })
	table["__sync_val_compare_and_swap"] = atomicBuiltin(3, func(a atomicAccess) operand {
		old, _ := a.swapIfEqual(a.bits(1), a.bits(2))
		return old
	})
	table["__sync_bool_compare_and_swap"] = atomicBuiltin(3, func(a atomicAccess) operand {
		_, swapped := a.swapIfEqual(a.bits(1), a.bits(2))
		return swapped
	})
	table["__atomic_compare_exchange_n"] = atomicBuiltin(3, func(a atomicAccess) operand {
		pos := a.call.Pos
		expected := pointee(scalar(types.PointerTo(a.typ), a.save(a.argument(a.call, 1, types.VoidPointer))), "", pos)
		old, swapped := a.swapIfEqual(a.save(toBits(a.load(expected, pos).expr())), a.bits(2))
		a.emit(&ir.If{At: a.fn.at, Cond: swapped.expr(), Else: a.capture(func() { a.store(expected, old) })})
		return swapped
	})
	fence := builtin{0, func(c *compiler, _ *syntax.Call) operand {
		c.callRuntime("__asm_memb", 0)
		return noValue
	}}
	table["__sync_synchronize"], table["__atomic_thread_fence"] = fence, fence
}
