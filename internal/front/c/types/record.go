package types

import (
	"maps"
	"slices"

	"swsim/internal/diag/source"
)

// A Record is the body of a structure or union.
type Record struct {
	Tag             string
	Union, Complete bool
	Fields          []*Field // without unnamed bit-fields
	FromLibrary     bool     // defined in one of swsim's headers
	Fault           string   // why its definition failed, if it did

	size, align  int64
	members      int // at any depth
	holdsPointer bool
	byName       map[string][]*Field
}

// A Field is a member of a Record. An anonymous structure or union has no Name.
type Field struct {
	Name       string
	Pos        source.Pos
	Type       *Type
	IsBitField bool
	Bits       int64
	Packed     bool
	Aligned    int64 // set by an attribute; else 0

	// Define sets these.
	Index     int // in Fields
	Offset    int64
	BitOffset int64 // 0 to 7, from Offset
}

// NewRecord returns an incomplete structure or union type.
func NewRecord(tag string, union bool) *Type {
	return &Type{Kind: Struct, Record: &Record{Tag: tag, Union: union}}
}

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// Define lays the fields out. The record is aligned to at least aligned, and no
// field to more than pack, unless that is 0.
func (r *Record) Define(fields []*Field, aligned, pack int64) {
	r.align, r.byName, r.Complete = max(aligned, 1), map[string][]*Field{}, true
	var next, end int64 // in bits
	for _, f := range fields {
		if r.Union {
			next = 0
		}
		align := f.alignment(pack)
		start, width := RoundUp(next, 8*align), 8*f.Type.Size()
		if f.IsBitField {
			start, width = f.bitPosition(next, pack), f.Bits
		}
		f.Offset, f.BitOffset = start/8, start%8
		f.Packed = align < f.Type.Align()
		next = start + width
		end = max(end, next)
		if f.Name != "" || !f.IsBitField {
			r.align = max(r.align, align)
			r.add(f)
		}
	}
	r.size = RoundUp(RoundUp(end, 8)/8, r.align)
}

func (f *Field) alignment(pack int64) int64 {
	align := f.Type.Align()
	if f.Packed {
		align = 1
	}
	if align = max(align, f.Aligned); pack != 0 {
		return min(align, pack)
	}
	return align
}

// bitPosition places a bit-field, which unless packed stays within one unit of its type.
func (f *Field) bitPosition(next, pack int64) int64 {
	if f.Aligned != 0 {
		next = RoundUp(next, 8*f.Aligned)
	}
	unit := 8 * f.Type.Align()
	if f.Bits == 0 || !f.Packed && pack == 0 && next%unit+f.Bits > 8*f.Type.Size() {
		return RoundUp(next, unit)
	}
	return next
}

func (r *Record) add(f *Field) {
	f.Index = len(r.Fields)
	r.Fields = append(r.Fields, f)
	r.members += 1 + f.Type.Members()
	elem := f.Type
	for elem.Kind == Array {
		elem = elem.Elem
	}
	r.holdsPointer = r.holdsPointer || elem.Kind == Pointer || elem.Kind == Struct && elem.Record.holdsPointer
	if f.Name != "" {
		r.byName[f.Name] = []*Field{f}
		return
	}
	for name, path := range f.Type.Record.byName {
		r.byName[name] = append([]*Field{f}, path...)
	}
}

// Find returns the field of that name, after the anonymous ones that hold it, or nil.
func (r *Record) Find(name string) []*Field { return r.byName[name] }

// Names returns the names that Find knows.
func (r *Record) Names() []string { return slices.Collect(maps.Keys(r.byName)) }

// HoldsPointer reports whether a member of r, at any depth, is a pointer.
func (r *Record) HoldsPointer() bool { return r.holdsPointer }
