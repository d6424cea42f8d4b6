package mpi

import "swsim/internal/memory"

// A userOperator comes from MPI_Op_create.
type userOperator struct {
	callback
	commutes bool
}

// A reducer is the operator of a call.
type reducer struct {
	operator int64
	// For opUser, the function and the handle of the datatype that it is told.
	callback
	datatype int64
}

var operatorRoutines = []routine{
	{"Op_create", "MPI_User_function *, int, MPI_Op *", func(k *call) {
		if k.Ptr(0).IsNull() {
			k.fail("is given no function")
		}
		k.set(2, firstUserOperator+k.operators.add(&userOperator{k.callback(0), k.integer(1) != 0}))
	}},
	{"Op_free", "MPI_Op *", func(k *call) {
		k.userOperator(k.held(0))
		k.operators.remove(k.held(0) - firstUserOperator)
		k.set(0, nullOperator)
	}},
	{"Op_commutative", "MPI_Op, int *", func(k *call) {
		k.setFlag(1, k.integer(0) < firstUserOperator || k.userOperator(k.integer(0)).commutes)
	}},
	{"Reduce_local", reduction[:len(reduction)-len(", ")], func(k *call) {
		with, result := k.reducer(4, 3), k.bufferOf(1, k.count(2), 3)
		first, second := k.pack(k.bufferOf(0, k.count(2), 3)), k.pack(result)
		if with.operator == opUser {
			k.reduceByUser(with, []payload{first, second}, result)
			return
		}
		first.operator = with.operator
		first.absorb(second)
		k.unpack(result, first)
	}},
}

func (k *call) userOperator(handle int64) *userOperator {
	op := k.operators.at(handle - firstUserOperator)
	if op == nil {
		k.fail("is given %d where an operator belongs", handle)
	}
	return op
}

// reducer returns the one that two arguments name.
func (k *call) reducer(operator, datatype int) reducer {
	op := k.integer(operator) - firstOperator
	if op < 0 || op >= opUser {
		return reducer{opUser, k.userOperator(k.integer(operator)).callback, k.integer(datatype)}
	}
	if !k.datatype(datatype).element.allows(op) {
		k.fail("cannot apply MPI_%s to this datatype", operatorNames[op])
	}
	return reducer{operator: op}
}

// A userReduction is the errand that combines operands by the program's function, from left to right.
type userReduction struct {
	reducer
	operands []payload // those that are left, after the first
	result   buffer
	// The function reads the total so far in one buffer, and replaces the next operand in the other by the new total.
	total, operand buffer
	blocks         []*memory.Object
}

func (k *call) reduceByUser(with reducer, operands []payload, result buffer) {
	if len(operands) == 1 || result.size() == 0 {
		k.unpack(result, operands[0])
		return
	}
	r := &userReduction{reducer: with, operands: operands[1:], result: result}
	r.total = r.newBuffer(k)
	r.operand = r.newBuffer(k)
	k.unpack(r.operand, operands[0])
	k.errands = append(k.errands, r)
}

// newBuffer returns one that is laid out as the result is.
func (r *userReduction) newBuffer(k *call) buffer {
	b := r.result
	lower, upper := b.datatype.trueBounds()
	last := (b.count - 1) * b.datatype.extent
	lower = min(lower, b.datatype.lower) + min(last, 0)
	upper = max(upper, b.datatype.lower+b.datatype.extent) + max(last, 0)
	block := k.scratch(upper-lower, "an operand of "+k.name)
	r.blocks = append(r.blocks, block)
	b.start = block.Start.Add(-lower)
	return b
}

func (r *userReduction) next(k *call) *invocation {
	if len(r.operands) == 0 {
		k.unpack(r.result, k.pack(r.operand))
		for _, block := range r.blocks {
			k.Free(block)
		}
		return nil
	}
	r.total, r.operand = r.operand, r.total
	k.unpack(r.operand, r.operands[0])
	r.operands = r.operands[1:]
	return &invocation{r.function, []memory.Pointer{r.total.start, r.operand.start, k.cell(0, r.result.count), k.cell(1, r.datatype)}}
}
