// Package foreign runs machine code that a C compiler has made, without cgo.
//
// The code is freestanding: it calls no library and makes no system call. It runs on a stack
// of its own, and asks Go for everything else by a Request, which switches back to Go's stack.
package foreign

// A Request is what foreign code wants of Go. What the numbers mean is up to the two.
type Request struct {
	Kind int64
	Args [3]uint64
}

// finished is the Kind with which a function has returned.
const finished = -1 << 31

// A Function is the address of one that takes a memory, a context and two 32-bit integers.
type Function uintptr

// An Object is the loaded code of one object file.
type Object struct {
	memory  []byte
	symbols map[string]Function
}

// Function returns the function with a name, or 0.
func (o *Object) Function(name string) Function { return o.symbols[name] }

// A context is what foreign code and the switch between the stacks share. Its first two
// fields are those of struct context in the C code.
type context struct {
	yield uintptr // the code to jump to with a request
	table uintptr

	request    Request
	goSP, goBP uintptr //lint:ignore U1000 the assembly uses them
	suspended  registers
}

// registers are those that foreign code keeps through a request.
//
//lint:ignore U1000 the assembly uses them
type registers struct{ pc, sp, bx, bp, r12, r13, r14, r15 uintptr }

// A Stack runs one call at a time, and those that are nested in its requests.
type Stack struct {
	context context
	memory  []byte
}
