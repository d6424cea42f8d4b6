package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
)

// seedSize is the number of integers in the state of random_number.
const seedSize = 8

// systemFunction lowers the intrinsic functions that ask the runtime library.
func (f *function) systemFunction(e *sema.Intrinsic) value {
	switch e.Name {
	case "rand", "irand":
		return resultValue(e, f.result(map[string]ir.Scalar{"rand": ir.F32, "irand": ir.I32}[e.Name], "_f_"+e.Name, f.indexOr(e.Args[0], zero)))
	case "command_argument_count":
		return resultValue(e, f.result(ir.I32, "_f_argument_count"))
	case "second", "etime":
		return number(ir.Conv(ir.F32, f.cpuTime(e)))
	}
	sema.Refuse(e.Pos(), "%s with an argument that is not constant", e.Name)
	return value{}
}

// cpuTime returns the time, having stored its user and system parts for etime.
func (f *function) cpuTime(e *sema.Intrinsic) ir.Expr {
	seconds := f.result(ir.F64, "_f_cpu_time")
	if e.Name == "etime" {
		parts := f.view(e.Args[0])
		f.storeNumber(parts.item(slices.Repeat([]ir.Expr{zero}, parts.Rank())), seconds)
		f.storeNumber(parts.item(slices.Repeat([]ir.Expr{one}, parts.Rank())), zero)
	}
	return seconds
}

// answer converts a number to the type of an output argument, and stores it if that is present.
func (f *function) answer(arg sema.Expr, x ir.Expr) {
	if arg != nil {
		f.when(f.presence(arg), func() { f.storeNumber(f.view(arg), x) })
	}
}

// buffer returns the address and element size of an argument, or null if it is absent.
func (f *function) buffer(arg sema.Expr) []ir.Expr {
	passed, size := f.argument(arg, nil)
	return append(passed, size)
}

func (f *function) intrinsicSubroutine(e *sema.Intrinsic) {
	args := e.Args
	lengthAndStatus := func(name string, rest []sema.Expr, first ...ir.Expr) {
		results := f.results([]ir.Scalar{ir.I32, ir.I32}, name, append(first, f.buffer(rest[0])...)...)
		f.answer(rest[1], results[0])
		f.answer(rest[2], results[1])
	}
	switch e.Name {
	case "cpu_time", "second", "etime":
		f.answer(args[len(args)-1], f.cpuTime(e))
	case "system_clock":
		f.systemClock(args)
	case "date_and_time":
		f.invoke("_f_date_and_time", slices.Concat(f.buffer(args[0]), f.buffer(args[1]), f.buffer(args[2]), f.buffer(args[3]))...)
	case "random_number":
		v := f.view(args[0])
		f.each(v.extents(), func(at []ir.Expr) { f.storeNumber(v.item(at), f.result(ir.F64, "_f_random", v.size)) })
	case "random_seed":
		f.randomSeed(args[0], args[1], args[2])
	case "srand":
		f.invoke("_f_srand", f.index(args[0]))
	case "get_command_argument":
		lengthAndStatus("_f_argument", args[1:], f.index(args[0]))
	case "get_command":
		lengthAndStatus("_f_command", args)
	case "get_environment_variable":
		lengthAndStatus("_f_environment", args[1:], f.scalar(args[0]).span()...)
	case "exit":
		f.invoke("_f_exit", f.indexOr(args[0], zero))
	case "acc_move": // the MPE and the CPEs share main memory, so there is nothing to move
	case "ieee_unsupported":
		f.invoke("_f_unsupported", f.scalar(args[0]).span()...)
	case "abort":
		f.invoke("_f_abort")
	case "backtrace":
		f.invoke("_f_backtrace")
	case "flush":
		f.flush(args[0])
	case "mvbits":
		f.moveBits(args[0], args[1], args[2], args[3], args[4])
	case "move_alloc":
		from, to := f.view(args[0]), f.view(args[1])
		l := f.layoutFor(to.typ, from)
		f.destroy(to, finalizeAll)
		f.fill(*to.holder, l)
		f.nullify(from)
	case "c_f_procpointer":
		f.write(f.view(args[1]).place(nil).Part(0, ir.Ptr), f.cPointer(args[0]))
	case "c_f_pointer":
		f.fromCPointer(args[0], f.view(args[1]), args[2])
	default:
		panic("lower: no code for " + e.Name)
	}
}

// flush passes over a unit that is not connected, unlike the statement. Without one, it flushes all.
func (f *function) flush(unit sema.Expr) {
	statement := func(verb string, answer func()) {
		f.invoke("_f_io_begin")
		if unit != nil {
			f.when(f.presence(unit), func() { f.invoke("_f_spec_unit", f.index(unit)) })
		}
		f.invoke("_f_io_" + verb)
		answer()
		f.result(ir.I32, "_f_io_end")
	}
	connected := yes
	if unit != nil {
		statement("inquire", func() {
			connected = either(arith.Not(f.presence(unit)), differ(f.result(ir.I64, "_f_inquire_opened"), zero))
		})
	}
	f.when(connected, func() { statement("flush", func() {}) })
}

// systemClock counts in the units of its narrowest argument, as gfortran does.
func (f *function) systemClock(args []sema.Expr) {
	size := int64(8)
	for _, arg := range args {
		if arg != nil {
			size = min(size, arg.Type().Size())
		}
	}
	for i, x := range f.results([]ir.Scalar{ir.I64, ir.I64, ir.I64}, "_f_system_clock", ir.Int32(size)) {
		f.answer(args[i], x)
	}
}

func (f *function) randomSeed(size, put, get sema.Expr) {
	f.answer(size, ir.Int32(seedSize))
	given := no
	for _, arg := range []sema.Expr{size, put, get} {
		if arg == nil {
			continue
		}
		if given = either(given, f.presence(arg)); arg == size {
			continue
		}
		if arg.Type() != sema.DefaultInteger {
			sema.Fail(arg.Pos(), "a seed must be an array of default integers")
		}
		f.when(f.presence(arg), func() {
			count := product(f.shapeOf(arg).extents)
			f.when(less(count, ir.Int64(seedSize)), func() { f.runtimeError("a seed needs %d integers, not %d", ir.Int64(seedSize), count) })
			f.invoke(map[bool]string{true: "_f_random_seed_put", false: "_f_random_seed_get"}[arg == put], f.buffer(arg)[0])
		})
	}
	f.when(arith.Not(given), func() { f.invoke("_f_random_seed_reset") })
}

func (f *function) moveBits(from, fromPos, length, to, toPos sema.Expr) {
	ones := sema.Converted(sema.IntConst(-1, f.pos), to.Type())
	field := sema.Elemental("shiftl", sema.Elemental("ibits", sema.Converted(from, to.Type()), fromPos, length), toPos)
	mask := sema.Elemental("shiftl", sema.Elemental("ibits", ones, sema.IntConst(0, f.pos), length), toPos)
	merged := sema.Elemental("merge_bits", field, to, mask)
	sema.Conform(to, merged)
	f.assign(f.view(to), merged, overlaps(to, merged))
}

func (f *function) fromCPointer(address sema.Expr, pointer *view, shape sema.Expr) {
	if pointer.holder == nil {
		sema.Fail(pointer.Pos(), "c_f_pointer needs a data pointer; use c_f_procpointer")
	}
	var extents []ir.Expr
	if shape != nil {
		given := f.array(shape)
		for i := range pointer.Rank() {
			extents = append(extents, f.freeze(wide(given.at([]ir.Expr{ir.Int64(int64(i))}).Re)))
		}
	}
	f.fill(*pointer.holder, layout{base: f.cPointer(address), size: pointer.size, dims: packedDims(dimsOf(extents), pointer.size)})
}
