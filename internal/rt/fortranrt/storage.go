package fortranrt

import (
	"bytes"
	"cmp"
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/internal/rt/fortranrt/fio"
)

func storageFunctions() functions {
	return functions{"_f_allocate": allocate, "_f_deallocate": deallocate, "_f_compare_copies": compareCopies}
}

func allocate(c *cpe.Core) {
	name := string(text(c, 1))
	malloc := c.MallocUnset
	if name == "" { // a temporary
		malloc = c.Malloc
	}
	if o := malloc(max(c.Int(0), 0), name); o != nil {
		c.ReturnPtr(o.Start)
	} else if hasStat := c.Int(3) != 0; hasStat {
		c.ReturnPtr(0)
	} else {
		c.Trap(diag.Finding{Code: diag.Runtime, Variable: name,
			Message: fmt.Sprintf("main memory has no room for the %d bytes of %s", c.Int(0), cmp.Or(name, "a temporary array")),
			Fix:     "check how its size is computed, or handle the failure with stat="}, cpe.Fault{})
	}
}

func deallocate(c *cpe.Core) {
	p := c.Ptr(0)
	if p.IsNull() {
		return
	}
	o := c.ObjectOf(p)
	isBlock := o != nil && o.Kind == memory.HeapObject && o.Offset(p) == 0
	if isBlock && !o.Freed {
		c.Free(o)
		return
	}
	name := string(text(c, 1))
	f := diag.Finding{Code: diag.Runtime, Variable: name,
		Message: fmt.Sprintf("%s is deallocated, but does not point to the whole of something that was allocated", name),
		Fix:     "use NULLIFY to end a pointer's association"}
	if isBlock {
		f.Code, f.Message = diag.UseAfterFree, fmt.Sprintf("%s is deallocated, but its memory has been freed already", name)
		f.Related = []diag.Related{{Pos: o.FreedAt, Message: "it is freed here"}}
	}
	c.Report(f)
}

// compareCopies looks at raw bytes, since unset values in a copy decide nothing for the user.
func compareCopies(c *cpe.Core) {
	before, passed, size := c.Ptr(0), c.Ptr(1), c.Int(2)
	if o := c.ObjectOf(passed); o != nil && o.Watched {
		c.Read(passed, size) // the callee has left a receive pending on the copy
	}
	c.ReturnInt(fio.Truth(size > 0 && !bytes.Equal(c.Raw(before, size), c.Raw(passed, size))))
}
