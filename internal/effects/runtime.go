package effects

import (
	"strings"

	"swsim/internal/ir"
)

// A Kind says what a function of the runtime does besides using its arguments.
type Kind uint8

const (
	// Unknown functions have state, and may do anything to what they are passed.
	Unknown Kind = iota
	// Pure functions keep no state, so their calls may be reordered and repeated.
	Pure
	Allocates
	Frees
	// Ordered functions keep state, such as a clock or a generator, so their calls have an order.
	Ordered
	// Prints is output alone. Transfers is any other part of input or output.
	Prints
	Transfers
	// Stops ends the program. Fails does so for a check that the compiler has added.
	Stops
	Fails
)

// A RuntimeFunction describes a function of the runtime libraries.
type RuntimeFunction struct {
	Kind Kind
	// CountsElements says that the size which it Allocates is the product of two arguments.
	CountsElements bool
	// role says what becomes of the memory that its argument number points to. It only
	// reads the rest.
	role   role
	number int
}

type role uint8

const (
	readsAll     role = iota
	ignoresAll        // it uses only the addresses
	writes            // the argument
	item              // a READ writes the argument, and a WRITE reads it
	internalUnit      // the reverse
)

// ItemCall (address, category, size, count) reads or writes adjacent items of a Fortran statement.
const ItemCall = "_f_item"

var runtimeFunctions = func() map[string]RuntimeFunction {
	table := map[string]RuntimeFunction{}
	add := func(f RuntimeFunction, names string) {
		for _, name := range strings.Fields(names) {
			table[name] = f
		}
	}
	add(RuntimeFunction{Kind: Pure}, `abs labs memcmp strlen strcmp strncmp _f_compare _f_compare_copies _f_len_trim _f_index _f_scan _f_verify
		_f_cpow _f_csqrt _f_cexp _f_clog _f_csin _f_ccos _f_ctan _f_csinh _f_ccosh _f_ctanh _f_casin _f_cacos _f_catan _f_casinh _f_cacosh _f_catanh
		_f_quad_to_real _f_quad_to_int _f_quad_compare`)
	add(RuntimeFunction{Kind: Pure, role: writes}, `memcpy memmove __memmove memset strcpy strncpy _f_adjustl _f_adjustr _f_repeat _f_quad _f_quad_from`)
	add(RuntimeFunction{Kind: Ordered, role: writes}, `_f_random`)
	add(RuntimeFunction{Kind: Ordered}, `_f_rand _f_irand _f_srand _f_cpu_time _f_error_continue rand srand drand48 clock`)
	add(RuntimeFunction{Kind: Allocates}, `_f_allocate malloc`)
	add(RuntimeFunction{Kind: Allocates, CountsElements: true}, `calloc`)
	add(RuntimeFunction{Kind: Frees, role: ignoresAll}, `_f_deallocate free`)
	add(RuntimeFunction{Kind: Prints}, `printf fprintf puts putchar fflush _f_io_begin _f_io_write _f_io_end _f_io_flush
		_f_write_int _f_write_real _f_write_complex _f_write_logical _f_nml_dim`)
	add(RuntimeFunction{Kind: Prints, role: item}, ItemCall)
	add(RuntimeFunction{Kind: Prints, role: item, number: 2}, `_f_nml_member`)
	add(RuntimeFunction{Kind: Transfers, role: writes}, `_f_spec_iomsg`)
	add(RuntimeFunction{Kind: Transfers, role: internalUnit}, `_f_spec_internal`)
	add(RuntimeFunction{Kind: Stops}, `_f_stop _f_stop_int _f_stop_string _f_exit _f_abort exit abort __assert_fail _check_missing`)
	add(RuntimeFunction{Kind: Prints}, `_check_read _check_use`) // which stand for output in a trial
	add(RuntimeFunction{Kind: Fails}, `_f_error`)
	return table
}()

// families have a function for each statement and keyword of Fortran's input and output.
var families = []struct {
	prefix string
	RuntimeFunction
}{
	{"_f_spec_", RuntimeFunction{Kind: Prints}},
	{"_f_io_", RuntimeFunction{Kind: Transfers}},
	{"_f_inquire_", RuntimeFunction{Kind: Transfers, role: writes}},
}

// Runtime describes the runtime function with a link name.
func Runtime(name string) RuntimeFunction {
	if f, known := runtimeFunctions[name]; known {
		return f
	}
	for _, family := range families {
		if strings.HasPrefix(name, family.prefix) {
			return family.RuntimeFunction
		}
	}
	return RuntimeFunction{}
}

// IsPure reports whether the runtime function with a link name keeps no state.
func IsPure(name string) bool { return Runtime(name).Kind == Pure }

// Ends reports whether the function never returns.
func (f RuntimeFunction) Ends() bool { return f.Kind == Stops || f.Kind == Fails }

// Use returns what the function does with an argument, in a READ or in any other statement.
func (f RuntimeFunction) Use(number int, isInput bool) Use {
	switch {
	case f.Kind == Unknown:
		return unknownUse
	case f.role == ignoresAll:
		return Use{Roams: true}
	}
	isWritten := f.role == writes || f.role == item && isInput || f.role == internalUnit && !isInput
	isWritten = isWritten && number == f.number
	return Use{Reads: !isWritten, Writes: isWritten, Roams: true}
}

// IsInput reports whether a call is a part of a READ statement.
func (a *Analysis) IsInput(call *ir.Call) bool {
	role := Runtime(call.Func).role
	return (role == item || role == internalUnit) && a.inputs()[call.At]
}

func inputStatements(funcs []*ir.Func) map[ir.At]bool {
	inputs := map[ir.At]bool{}
	for _, f := range funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok && call.Func == "_f_io_read" {
				inputs[call.At] = true
			}
			return true
		})
	}
	return inputs
}
