package mpi

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// A call is one call of a routine. Arguments are numbered as in C.
type call struct {
	*cpe.Core
	*process
	name       string
	parameters []string // as C declares them
	fortran    bool
	packed     []buffer // what it has sent so far
	outcome    int64    // its error code
}

func (r routine) function(fortran bool) cpe.Function {
	name, count := "MPI_"+r.name, strings.Count(r.parameters, ",")+1
	if fortran && strings.HasPrefix(r.parameters, "int *, char ***") {
		count -= 2 // Fortran has no argc and argv
	}
	if r.parameters == "void" {
		count = 0
	}
	parameters := strings.Split(r.parameters, ", ")
	anyTime := slices.Contains(anyTimeRoutines, r.name)
	return func(c *cpe.Core) {
		k := &call{Core: c, process: processOf(c.Process), name: name, parameters: parameters, fortran: fortran}
		given := c.NumArgs()
		for fortran && given > 0 && c.ArgType(given-1) != ir.Ptr {
			given-- // the length of a string
		}
		switch {
		case !c.IsMPE():
			k.fail("is called on %s, and only the MPE can use MPI", c)
		case given < count:
			k.fail("is given too few arguments")
		case !anyTime && !k.initialized:
			k.fail("is called before MPI_Init")
		case !anyTime && k.finalized:
			k.fail("is called after MPI_Finalize")
		case len(k.errands) > 0:
			c.Trap(diag.Finding{Code: diag.Unsupported, Fix: "call it by name, from Fortran or C that swsim compiles",
				Message: k.lastName + " was called in a way that kept it from calling the program's own operator or attribute function"}, cpe.Fault{})
		case fortran && given == count:
			c.Report(diag.Finding{Code: diag.Runtime, Message: name + " lacks an argument, so the library stores its error code at a stray address",
				Fix: "in Fortran, pass an integer for the error code after the other arguments"})
		}
		k.lastName = name
		k.lastWasFortran = fortran
		r.run(k)
		switch {
		case c.State == cpe.Blocked:
		case !fortran:
			c.ReturnInt(k.outcome)
		case given > count && !k.Ptr(count).IsNull(): // it is optional in mpi_f08
			k.set(count, k.outcome)
		}
	}
}

// fail ends the job with a finding about the call.
func (k *call) fail(format string, args ...any) {
	k.Trap(diag.Finding{Code: diag.Runtime, Message: k.name + " " + fmt.Sprintf(format, args...)}, cpe.Fault{})
}

func (k *call) scalar(i int, size int64) int64 {
	if k.fortran {
		return k.LoadInt(k.Ptr(i), size)
	}
	if origin := k.ArgumentOrigin(i); origin != 0 {
		k.UseUnset(origin, "an argument of "+k.name)
		k.Stop(cpe.Fault{})
	}
	return k.Int(i)
}

// integer returns an argument that is an int or a handle.
func (k *call) integer(i int) int64 { return int64(int32(k.scalar(i, 4))) }

func (k *call) notNegative(n int64) int64 {
	if n < 0 {
		k.fail("is given the negative count %d", n)
	}
	return n
}

func (k *call) count(i int) int64 { return k.notNegative(k.integer(i)) }

// array returns the first n elements, of one size, of an array argument.
func (k *call) array(i int, n, size int64) (values []int64) {
	if n > 0 && k.Room(k.Ptr(i))/size < n {
		k.Read(k.Ptr(i), n*size)
		k.Stop(cpe.Fault{})
	}
	for j := range n {
		values = append(values, k.LoadInt(k.Ptr(i).Add(size*j), size))
	}
	return values
}

func (k *call) integers(i int, n int64) []int64 { return k.array(i, n, 4) }

// held returns the int or the handle that an argument points to.
func (k *call) held(i int) int64 { return k.LoadInt(k.Ptr(i), 4) }

// set stores ints through an argument.
func (k *call) set(i int, values ...int64) {
	for j, v := range values {
		k.StoreInt(k.Ptr(i).Add(4*int64(j)), 4, v)
	}
}

func (k *call) setFlag(i int, flag bool) {
	if flag {
		k.set(i, 1)
	} else {
		k.set(i, 0)
	}
}

// refuse ends the job because the call asks for something that swsim lacks.
func (k *call) refuse(what string) {
	k.Trap(diag.Finding{Code: diag.Unsupported, Message: k.name + " does not support " + what}, cpe.Fault{})
}

// textLength returns the length of a Fortran string. Those of all the strings follow the other arguments.
func (k *call) textLength(i int) int64 {
	at := k.NumArgs()
	for _, parameter := range k.parameters[i:] {
		if strings.HasSuffix(parameter, "char *") {
			at--
		}
	}
	if at <= i || k.ArgType(at) == ir.Ptr {
		k.fail("needs a string as argument %d", i+1)
	}
	return max(k.Int(at), 0)
}

// text returns a string argument.
func (k *call) text(i int) string {
	if k.fortran {
		return strings.Trim(string(k.Read(k.Ptr(i), k.textLength(i))), " ")
	}
	return string(k.CString(k.Ptr(i), math.MaxInt32))
}

func (k *call) storeText(i int, text string) {
	stored := text + "\x00"
	if k.fortran {
		length := int(k.textLength(i))
		stored = (text + strings.Repeat(" ", length))[:length]
	}
	copy(k.Write(k.Ptr(i), int64(len(stored))), stored)
}

// setText stores a string through argument i, and its length through the next.
func (k *call) setText(i int, text string) {
	k.storeText(i, text)
	k.set(i+1, int64(len(text)))
}

// is reports whether argument i is one of MPI's special addresses.
func (k *call) is(i int, s sentinel) bool {
	if !k.fortran {
		return k.Ptr(i).Addr() == s.address
	}
	o := k.ObjectOf(k.Ptr(i))
	return o != nil && o.Global != nil && strings.HasPrefix(o.Global.Name, s.block)
}

// block waits for what describe names. That is formatted only for a deadlock.
func (k *call) block(describe func() string) {
	wait := cpe.Wait{What: "in " + k.name}
	if k.Diagnosing() {
		wait.What += " " + describe()
	}
	k.Block(wait)
}
