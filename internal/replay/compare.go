package replay

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// roundings is how many units in the last place two results may differ by, as sums in another order do.
const roundings = 64

// A difference is a number that is not as it was recorded.
type difference struct {
	name      string
	scalar    ir.Scalar // Void if it is not known, and then it has 8 bytes or fewer
	now, then uint64
}

func (d difference) spell(bits uint64) string {
	switch d.scalar {
	case ir.F32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	case ir.F64:
		return fmt.Sprint(math.Float64frombits(bits))
	case ir.Void:
		return fmt.Sprintf("%#x (%g as a double)", bits, math.Float64frombits(bits))
	}
	unused := 64 - 8*d.scalar.Size()
	return fmt.Sprint(int64(bits<<unused) >> unused)
}

// isRounding reports whether two reals lie close, which their bits then do too.
func (d difference) isRounding() bool {
	return d.scalar.IsFloat() && max(d.now, d.then)-min(d.now, d.then) <= roundings
}

// routine returns the user's function behind the call.
func (p *player) routine() *ir.Func {
	step := p.call.Steps[0]
	return cmp.Or(p.program.funcs[step.Function], p.program.funcs[step.Display], &ir.Func{Display: step.Display})
}

// reportDifference reports the first of a number of them.
func (p *player) reportDifference(variable string, d difference, count int, isRounding bool) {
	p.differences++
	f := diag.Finding{Code: diag.ReplayMismatch, Pos: p.routine().Pos, Routine: p.routine().Display, Variable: variable,
		Message: fmt.Sprintf("%s is %s after %s, and was %s when that was recorded", d.name, d.spell(d.now), p.call, d.spell(d.then)),
		Fix:     "if the edit is meant to change it, record again"}
	if count > 1 {
		f.Details = append(f.Details, fmt.Sprintf("%d numbers of %s differ", count, variable))
	}
	explain := func(severity diag.Severity, why string) {
		f.Severity = severity
		f.Details = append(f.Details, why)
		f.Fix = ""
	}
	switch {
	case p.call.Findings != nil:
		explain(diag.Note, "the recorded call had a finding, so its results may have been wrong")
	case isRounding:
		explain(diag.Note, "the differences are as small as those of rounding")
	case p.call.HostRanBeside:
		explain(diag.Warning, "this assumes that the host, which ran beside the CPEs, did not change their data")
	}
	p.mpe.Job.Findings.Add(f)
}

// compareResults serves resultsCall.
func (p *player) compareResults() {
	c := p.mpe
	for i, then := range p.call.Steps[c.Int(0)].Results {
		if 1+i >= c.NumArgs() {
			return
		}
		d := difference{"the result", then.scalar(), c.Bits(1 + i), then.Bits}
		if d.scalar == ir.F32 { // which is passed as a double
			d.now = uint64(math.Float32bits(float32(math.Float64frombits(d.now))))
			d.then = uint64(math.Float32bits(float32(math.Float64frombits(d.then))))
		}
		if d.now != d.then && (d.scalar.IsFloat() || !p.isSamePointer(d.now, d.then)) {
			p.reportDifference(d.name, d, 1, d.isRounding())
		}
	}
}

// isSamePointer reports whether two words are pointers that may differ, though the result has not:
// in their identities, or since new blocks and functions lie elsewhere in each run.
func (p *player) isSamePointer(now, then uint64) bool {
	// Few programs reach the upper half of the identities, which is what ordinary reals look like.
	isPointer := func(p memory.Pointer) bool {
		return isInMain(p) && uint32(p) >= memory.StackBottom && p.ID() < memory.MaxObjects/2 || p>>32 == memory.TextSegment>>32
	}
	a, b := memory.Pointer(now), memory.Pointer(then)
	if !isPointer(a) || !isPointer(b) {
		return false
	}
	isOld := func(o *Object) bool { return !o.IsLocal && b.Addr() >= o.Address && b.Addr() < o.Address+o.Size }
	return a.Addr() == b.Addr() || !slices.ContainsFunc(p.call.Objects, isOld)
}

func (p *player) compareObjects() {
	for i, saved := range p.call.Objects {
		if o := p.objects[i]; o != nil && !o.Freed && !saved.IsLocal && !saved.IsConstant && saved.Before != nil {
			p.compareObject(saved, o)
		}
	}
}

func (p *player) compareObject(saved *Object, o *memory.Object) {
	now, then := p.mpe.Raw(o.Start, o.Size), saved.After
	if then == nil {
		then = saved.Before[:o.Size]
	}
	if bytes.Equal(now, then) {
		return
	}
	bitsAt := func(data []byte, start, size int64) uint64 {
		var word [8]byte
		copy(word[:size], data[start:])
		return binary.LittleEndian.Uint64(word[:])
	}
	var first difference
	var variable string
	count, isRounding := 0, true
	views := p.viewsOf(o)
	for at := int64(0); at < o.Size; at++ {
		if now[at] == then[at] {
			continue
		}
		word := max(at-(o.Start.Addr()+at)&7, 0)
		half := max(at-(o.Start.Addr()+at)&3, 0)
		areUnset := memory.IsUnsetWord(uint32(bitsAt(now, half, 4))) && memory.IsUnsetWord(uint32(bitsAt(then, half, 4)))
		if areUnset {
			continue
		}
		v := viewAt(views, at)
		start, scalar := v.numberAround(at)
		size := scalar.Size()
		if scalar == ir.Void {
			start, size = word, 8
		}
		d := difference{scalar: scalar, now: bitsAt(now, start, size), then: bitsAt(then, start, size)}
		at = start + size - 1
		if size == 8 && !scalar.IsFloat() && p.isSamePointer(d.now, d.then) {
			continue
		}
		if count == 0 || isRounding && !d.isRounding() {
			first = d
			variable, first.name = p.nameOf(o, v, start)
		}
		count++
		isRounding = isRounding && d.isRounding()
	}
	if count > 0 {
		p.reportDifference(variable, first, count, isRounding)
	}
}

// A view is a variable that lies in an object from an offset on: a member of it, or a dummy argument.
type view struct {
	*ir.Var
	offset int64
}

// viewsOf returns them in the order of their offsets.
func (p *player) viewsOf(o *memory.Object) (views []view) {
	if o.Global != nil {
		for _, v := range o.Global.Members {
			views = append(views, view{v, v.Offset})
		}
	}
	for _, step := range p.call.Steps {
		for i, arg := range step.Args {
			v := targetOf(p.program.funcs[step.Function], i)
			if v != nil && v.Type.Size > 0 && o.Global == nil && o.Contains(memory.Pointer(arg.Bits), 1) {
				views = append(views, view{v, o.Offset(memory.Pointer(arg.Bits))})
			}
		}
	}
	slices.SortStableFunc(views, func(a, b view) int { return cmp.Compare(a.offset, b.offset) })
	return views
}

// viewAt returns the last one that starts at an offset or before it, or the zero view.
func viewAt(views []view, at int64) view {
	after, _ := slices.BinarySearchFunc(views, at+1, func(v view, at int64) int { return cmp.Compare(v.offset, at) })
	if after == 0 {
		return view{}
	}
	return views[after-1]
}

// numberAround returns the start and the type of the number that holds a byte, or Void.
func (v view) numberAround(at int64) (int64, ir.Scalar) {
	for size := int64(1); v.Var != nil && size <= 8; size *= 2 {
		start := (at - v.offset) &^ (size - 1)
		if s := compare.ScalarAt(v.Type, start); s.Size() == size {
			return v.offset + start, s
		}
	}
	return at, ir.Void
}

func (p *player) nameOf(o *memory.Object, v view, at int64) (variable, element string) {
	if v.Var == nil || o.Global != nil {
		return o.String(), o.Element(at, p.routine().Language)
	}
	index := (at - v.offset) / v.Type.Size
	switch {
	case p.routine().Language == ir.C:
		return v.Name, fmt.Sprintf("%s[%d]", v.Name, index)
	case len(v.Dims) == 0:
		return v.Name, v.Name
	}
	return v.Name, fmt.Sprintf("element %d of %s", index+1, v.Name)
}
