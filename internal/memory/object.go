package memory

import (
	"fmt"
	"strconv"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory/race"
)

// ObjectKind says where an object's storage comes from.
type ObjectKind uint8

const (
	StaticObject ObjectKind = iota
	StackObject
	HeapObject
	LDMHeapObject
)

// An Object is a variable, a COMMON block or a heap block.
type Object struct {
	Kind    ObjectKind
	Start   Pointer
	Size    int64
	Name    string     // "" for a block with no name
	Pos     source.Pos // of the declaration or the allocation
	Global  *ir.Global // of a static
	Var     *ir.Var    // of a stack object, if any
	Freed   bool
	FreedAt source.Pos
	// IsNative says that native code has made it, and manages its storage.
	IsNative bool

	Owner    int  // the core whose stack or LDM heap holds it
	Uncached bool // a CPE's accesses go past its cache
	Watched  bool // every access must come to the host
	// HoldsUnset says that an unset integer from elsewhere has been stored in it.
	HoldsUnset bool

	// For finding races: in a serial run, and in a speculation.
	Shadow *race.Shadow
	Listed race.Summary
}

// Offset returns how far p is from the object's start.
func (o *Object) Offset(p Pointer) int64 { return p.Addr() - o.Start.Addr() }

// Contains reports whether size bytes at p lie in the object.
func (o *Object) Contains(p Pointer, size int64) bool {
	offset := o.Offset(p)
	return offset >= 0 && size >= 0 && size <= o.Size-offset
}

func (o *Object) String() string {
	switch {
	case o.Name != "":
		return o.Name
	case o.Kind == StaticObject:
		return "a constant"
	case o.Kind == StackObject:
		return "a temporary on the stack"
	}
	return fmt.Sprintf("the block allocated at %s", o.Pos.FileLine())
}

// Member returns the variable at an offset in an object, or nil.
func (o *Object) Member(offset int64) *ir.Var {
	if o.Global == nil {
		return o.Var
	}
	for _, v := range o.Global.Members {
		if size, _ := v.ConstSize(); offset >= v.Offset && offset < v.Offset+size {
			return v
		}
	}
	return nil
}

// IsPointer reports whether the object is one pointer variable.
func (o *Object) IsPointer() bool {
	v := o.Member(0)
	return v != nil && v.Type.Kind == ir.Pointer && v.Type.Size == o.Size
}

// Element names the byte at an offset in an object, by its declared shape.
func (o *Object) Element(offset int64, language ir.Language) string {
	unnamed := fmt.Sprintf("byte %d of %s", offset, o)
	v := o.Member(offset)
	if v == nil || v.Name == "" {
		return unnamed
	}
	var subs []int64
	for _, d := range v.Dims {
		lower, ok1 := ir.IntValue(d.Lower)
		extent, ok2 := ir.IntValue(d.Extent)
		stride, ok3 := ir.IntValue(d.Stride)
		if !ok1 || !ok2 || !ok3 || stride*extent == 0 {
			return unnamed
		}
		subs = append(subs, lower+(offset-v.Offset)/stride%extent)
	}
	return (&ir.Ref{Var: v}).Spell(language, FormatSubscripts(subs))
}

// FormatSubscripts returns the text of each subscript.
func FormatSubscripts(values []int64) (texts []string) {
	for _, v := range values {
		texts = append(texts, strconv.FormatInt(v, 10))
	}
	return texts
}
