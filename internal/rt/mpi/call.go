package mpi

import (
	"fmt"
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
	name    string
	fortran bool
}

func (r routine) function(fortran bool) cpe.Function {
	name, count := "MPI_"+r.name, strings.Count(r.parameters, ",")+1
	if fortran && strings.HasPrefix(r.parameters, "int *, char ***") {
		count -= 2 // Fortran has no argc and argv
	}
	if r.parameters == "void" {
		count = 0
	}
	anyTime := slices.Contains(anyTimeRoutines, r.name)
	return func(c *cpe.Core) {
		k := &call{c, processOf(c.Process), name, fortran}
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
		case fortran && given == count:
			c.Report(diag.Finding{Code: diag.Runtime, Message: name + " lacks an argument, so the library stores its error code at a stray address",
				Fix: "in Fortran, pass an integer for the error code after the other arguments"})
		}
		if r.run(k); fortran && given > count && c.State != cpe.Blocked {
			k.set(count, 0)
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

// setText stores a string through argument i, and its length through the next.
func (k *call) setText(i int, text string) {
	stored := text + "\x00"
	if k.fortran {
		length := max(k.Int(k.NumArgs()-1), 0)
		stored = fmt.Sprintf("%-*.*s", length, length, text)
	}
	copy(k.Write(k.Ptr(i), int64(len(stored))), stored)
	k.set(i+1, int64(len(text)))
}

// is reports whether argument i is one of MPI's special addresses.
func (k *call) is(i int, s sentinel) bool {
	if !k.fortran {
		return k.Ptr(i).Addr() == s.address
	}
	o := k.ObjectOf(k.Ptr(i))
	return o != nil && o.Global != nil && strings.TrimSuffix(o.Global.Name, "_") == s.block
}

// block waits for what describe names. That is formatted only for a deadlock.
func (k *call) block(describe func() string) {
	wait := cpe.Wait{What: "in " + k.name}
	if k.Diagnosing() {
		wait.What += " " + describe()
	}
	k.Block(wait)
}
