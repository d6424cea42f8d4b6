package harness

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"swsim/cpe"
	"swsim/internal/analysis/depend"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/fortranrt/quad"
)

const (
	// maxInputBytes limits the made-up inputs of one trial.
	maxInputBytes = 256 << 20
	// period is how many real numbers are drawn before they repeat. It is prime, so
	// that neighbours in any dimension differ.
	period = 1021
	// stringLength is the length of a CHARACTER(*) argument.
	stringLength = 16
	// spare is added to an array whose size nothing declares, for the subscripts
	// that the analysis has not followed.
	spare = 64 << 10
	// slack follows what a pointer leads to, for a Cray pointee that is declared larger.
	slack = 2 << 10
	// From this set of data on, every other one leaves out the optional arguments.
	firstWithoutOptionals = 3
	// From this one on they are uniform: see drawUniform.
	firstUniform = 12
)

// Inputs are the values of one trial.
type Inputs struct {
	solution
	subject *Subject
	// Data chooses the real numbers and strings. 0 gives positive numbers near 1.
	Data int
	// from holds the indices that the loops around a region must reach before it runs.
	from map[*ir.For]int64
}

// A block is memory that holds an input.
type block struct {
	node  *depend.Node
	start memory.Pointer
	size  int64
}

// made is the state of the library in a run.
type made struct {
	blocks []block
	bytes  int64
}

var madeSlot = cpe.NewSlot[made]()

// Library returns the runtime functions that the subject's driver calls.
func (in *Inputs) Library() cpe.Library {
	s := in.subject
	return cpe.Library{Functions: map[string]cpe.Function{
		makeCall: func(c *cpe.Core) {
			root := s.analysis.Roots[c.Int(0)]
			if in.Data >= firstWithoutOptionals && in.Data%2 == 1 && slices.ContainsFunc(s.fn.Args, func(arg *ir.Var) bool { return arg.Optional && (arg == root.Var || arg.Descriptor == root.Var) }) {
				c.ReturnPtr(0)
				return
			}
			var dims []ir.Bound
			for i := 1; i < c.NumArgs(); i += 2 {
				dims = append(dims, ir.Bound{Lower: c.Int(i), Extent: c.Int(i + 1)})
			}
			c.ReturnPtr(filler{in, c}.allocate(root, root.Var.Type, dims, nil))
		},
		fillCall: func(c *cpe.Core) {
			root := s.analysis.Roots[c.Int(0)]
			size, _ := root.Var.ConstSize()
			var dims []ir.Bound
			for _, d := range root.Var.Dims {
				lower, _ := ir.IntValue(d.Lower)
				extent, _ := ir.IntValue(d.Extent)
				stride, _ := ir.IntValue(d.Stride)
				dims = append(dims, ir.Bound{Lower: lower, Extent: extent, Stride: stride})
			}
			filler{in, c}.fill(block{root, c.Ptr(1), size}, root.Var.Type, dims, nil, isInitialised(root.Var))
		},
		realsCall: func(c *cpe.Core) {
			in.drawReals(c.Raw(c.Ptr(0), c.Int(1)*c.Int(2)), c.Int(1), "")
		},
		readCall: func(c *cpe.Core) { c.Read(c.Ptr(0), c.Int(1)*c.Int(2)) },
		renewCall: func(c *cpe.Core) {
			if o := c.ObjectOf(c.Ptr(0)); o != nil && !o.Freed && o.Contains(c.Ptr(0), 1) {
				c.Write(c.Ptr(0), o.Size-o.Offset(c.Ptr(0)))
			}
		},
		useCall: func(*cpe.Core) {},
		returnCall: func(c *cpe.Core) {
			for _, b := range madeSlot.Of(&c.Process.Slots).blocks {
				if o := c.ObjectOf(b.start); s.results[b.node] != scratch && b.size > 0 && o != nil && !o.Freed {
					c.Read(b.start, b.size)
				}
			}
		},
		missingCall: func(c *cpe.Core) {
			c.Trap(diag.Finding{Code: diag.Link, Message: s.missing[c.Int(0)]}, cpe.Fault{})
		},
	}}
}

// A filler makes inputs in the memory of one run.
type filler struct {
	*Inputs
	core *cpe.Core
}

// allocate returns new memory for a Node with the given lower bounds and extents.
// A negative extent is not known. subs leads to the pointer that will hold it.
func (f filler) allocate(n *depend.Node, t *ir.Type, dims []ir.Bound, subs []int64) memory.Pointer {
	element := t.Element()
	size := t.Size
	if t.Kind == ir.Character && size == 0 {
		size = stringLength
	} else if size == 0 {
		size = max(element.Size, 8)
	}
	named := &ir.Var{Name: n.Name, Type: t}
	for i := range dims {
		d := &dims[i]
		if d.Stride = size; d.Extent < 0 {
			bytes := int64(0)
			if n.Size != nil {
				bytes = f.values[n.Size.Atom] * max(n.Type.Size, 1)
			}
			if _, pinned := f.subject.pinned[n.Size]; !pinned && f.subject.unmeasured[n] {
				bytes += spare
			}
			d.Extent = max((bytes+size-1)/max(size, 1), 1)
		}
		size = min(size*min(d.Extent, maxInputBytes+1), maxInputBytes+1)
		named.Dims = append(named.Dims, ir.Dim{Lower: ir.Int64(d.Lower), Extent: ir.Int64(d.Extent), Stride: ir.Int64(d.Stride)})
	}
	if n.IsAliased() && f.subject.fn.Language == ir.Fortran {
		size += slack
	}
	state := madeSlot.Of(&f.core.Process.Slots)
	var o *memory.Object
	if state.bytes += size; state.bytes <= maxInputBytes {
		o = f.core.Malloc(size, n.Name)
	}
	if o == nil {
		f.core.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("with %s the inputs need more than %d MB", n.Name, maxInputBytes>>20)}, cpe.Fault{})
	}
	if o.Var = named; n.Var != nil {
		o.Pos = n.Var.Pos
	}
	f.fill(block{n, o.Start, size}, t, dims, subs, false)
	return o.Start
}

// fill gives a block its contents. If keep is set, what is not 0 stays.
func (f filler) fill(b block, t *ir.Type, dims []ir.Bound, subs []int64, keep bool) {
	state := madeSlot.Of(&f.core.Process.Slots)
	state.blocks = append(state.blocks, b)
	memory := f.core.Raw(b.start, b.size)
	if !keep {
		f.draw(memory, t, b.node.Name)
	}
	f.overlay(b.node, memory, t, dims, subs, keep)
}

// draw fills memory with elements of type t, knowing nothing of their use.
func (in *Inputs) draw(memory []byte, t *ir.Type, name string) {
	t = t.Element()
	first := memory[:min(int64(len(memory)), t.Size)]
	switch t.Kind {
	case ir.Real, ir.Quad:
		in.drawReals(memory, t.Size, name)
		return
	case ir.Complex:
		in.drawReals(memory, t.Size/2, name)
		return
	case ir.Character:
		in.drawStrings(memory, cmp.Or(len(first), len(memory)), name)
		return
	case ir.Int, ir.Uint:
		putInt(first, 1)
	case ir.Struct:
		for _, field := range t.Fields {
			if end := field.Offset + field.Type.Size; field.Bits == 0 && end <= int64(len(first)) {
				separator := "%"
				if in.subject.fn.Language == ir.C {
					separator = "."
				}
				in.draw(first[field.Offset:end], field.Type, name+separator+field.Name)
			}
		}
	default:
		return
	}
	repeat(memory, len(first))
}

// repeat fills memory with copies of its first bytes.
func repeat(memory []byte, filled int) {
	for filled > 0 && filled < len(memory) {
		filled += copy(memory[filled:], memory[:filled])
	}
}

func putInt(memory []byte, value int64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(value))
	copy(memory, bytes[:])
}

// mix is a step of a generator of pseudo-random numbers.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (in *Inputs) seed(name string) uint64 { return mix(xxhash.Sum64String(name) + uint64(in.Data)) }

func (in *Inputs) drawReals(memory []byte, size int64, name string) {
	seed, count := in.seed(name), min(int64(len(memory))/size, period)
	pinned, isPinned := parseReal(in.subject.settings[strings.ToLower(name)])
	for i := range count {
		x := pinned
		if !isPinned {
			x = in.drawReal(mix(seed+uint64(i)), count == 1)
		}
		switch size {
		case 4:
			binary.LittleEndian.PutUint32(memory[4*i:], math.Float32bits(float32(x)))
		case quad.Size:
			copy(memory[size*i:], quad.FromFloat(x).Bytes())
		default:
			binary.LittleEndian.PutUint64(memory[size*i:], math.Float64bits(x))
		}
	}
	repeat(memory, int(count*size))
}

func (in *Inputs) drawReal(random uint64, isScalar bool) float64 {
	unit, choice := float64(random>>40)/(1<<24), int(random&0xffff)
	thresholds := in.subject.thresholds
	switch {
	case in.Data >= firstUniform:
		return in.drawUniform(unit, isScalar)
	case in.Data == 0, isScalar && (in.Data == 1 || choice%3 == 0):
		return 0.5 + unit
	case in.Data == 1:
		return 4*unit - 2
	case in.Data%2 == 1 && !isScalar:
		return math.Copysign(math.Pow(10, 24*unit-16), float64(choice%4)-0.5)
	}
	// On a value that the code compares with, or to either side of it.
	x := thresholds[choice/3%len(thresholds)]
	return x + float64(choice/1024%3-1)*max(math.Abs(x)/2, 0.25)*(1+unit)
}

// extremes are the magnitudes of the first uniform sets of data.
var extremes = []float64{1e30, -1e30, 0, 1e-30}

// uniformSets returns how many of those there are.
func (s *Subject) uniformSets() int { return len(extremes) + 3*len(s.thresholds) }

// drawUniform puts all numbers on the same side of every test, so that a rare branch is
// taken in every iteration. Those of arrays are extreme, or all lie above, below or on a threshold.
func (in *Inputs) drawUniform(unit float64, isScalar bool) float64 {
	number := (in.Data - firstUniform) % in.subject.uniformSets()
	switch {
	case number < len(extremes) && isScalar:
		return 0.5 + unit
	case number < len(extremes):
		return extremes[number] * (0.5 + unit)
	}
	number -= len(extremes)
	thresholds := in.subject.thresholds
	x := thresholds[(number/3+1)%len(thresholds)] // 0 comes last
	return x + [...]float64{1, -1, 0}[number%3]*cmp.Or(math.Abs(x), 1)*(0.1+unit/2)
}

// drawStrings fills an array of strings of some length. In odd sets of data they all differ.
func (in *Inputs) drawStrings(memory []byte, length int, name string) {
	in.drawString(memory[:length], name)
	repeat(memory, length)
	if _, isPinned := in.subject.settings[strings.ToLower(name)]; isPinned || in.Data%2 == 0 {
		return
	}
	for i := length; i < len(memory); i++ {
		memory[i] = 'a' + byte(mix(uint64(i))%26)
	}
}

func (in *Inputs) drawString(memory []byte, name string) {
	text, pinned := in.subject.settings[strings.ToLower(name)]
	words := in.subject.words[name]
	if len(words) == 0 {
		words = in.subject.words[""]
	}
	if !pinned && len(words) > 0 {
		// The first sets of data take the words in turn, and later ones mix them.
		turn := uint64(in.Data)
		if in.Data >= len(words) {
			turn = in.seed(name) >> 8
		}
		text = words[turn%uint64(len(words))]
	}
	for i := copy(memory, text); i < len(memory); i++ {
		memory[i] = ' '
	}
}

// overlay stores the values that the analysis has asked for, in each element of an array.
func (f filler) overlay(n *depend.Node, memory []byte, t *ir.Type, dims []ir.Bound, subs []int64, keep bool) {
	for ; t.Kind == ir.Array; t = t.Elem {
		dims = slices.Concat(dims, t.Bounds)
	}
	if !isChosen(n) || t.Size == 0 {
		return
	}
	if len(dims) == 0 && int64(len(memory)) >= t.Size {
		f.overlayElement(n, memory[:t.Size], t, subs, 0, 1, keep)
		return
	}
	count := int64(len(memory)) / t.Size
	subs = slices.Concat(subs, make([]int64, len(dims)))
	own := subs[len(subs)-len(dims):]
	for i := range count {
		for j, d := range dims {
			own[j] = d.Lower + i*t.Size/max(d.Stride, 1)%max(d.Extent, 1)
		}
		f.overlayElement(n, memory[i*t.Size:][:t.Size], t, subs, i, count, keep)
	}
}

func isChosen(n *depend.Node) bool {
	return len(n.Tables) > 0 || slices.ContainsFunc(n.Parts, isChosen)
}

// tableFor returns the Table that says most about an element, or nil.
func tableFor(n *depend.Node, subs []int64) (best *depend.Table) {
	bestScore := -1
	for _, t := range n.Tables {
		score := 0
		for i, sub := range t.Subscripts {
			if sub != depend.Any && len(subs) == len(t.Subscripts) && sub == subs[i] {
				score++
			} else if sub != depend.Any {
				score = -1
				break
			}
		}
		if score > bestScore {
			best, bestScore = t, score
		}
	}
	return best
}

// overlayElement handles element i of count.
func (f filler) overlayElement(n *depend.Node, memory []byte, t *ir.Type, subs []int64, i, count int64, keep bool) {
	switch t.Kind {
	case ir.Struct:
		for _, field := range t.Fields {
			if part := n.Part(field.Offset); part != nil && field.Type.Size > 0 {
				if part.Type.Kind != ir.Struct && field.Type.Kind != ir.Array && isChosen(part) {
					f.overlayElement(part, memory[field.Offset:][:field.Type.Size], field.Type, subs, i, count, keep)
				} else {
					f.overlay(part, memory[field.Offset:][:field.Type.Size], field.Type, nil, subs, keep)
				}
			}
		}
		return
	case ir.Descriptor:
		f.describe(n, memory, t, subs)
		return
	}
	table := tableFor(n, subs)
	switch {
	case table == nil:
	case table.Target != nil && !n.Allocated:
		target := table.Target
		pointee := target.Type
		if pointee.Size == 0 || pointee.Kind == ir.Opaque {
			pointee = ir.TypeOf(ir.F64)
		}
		putInt(memory, int64(f.allocate(target, pointee, []ir.Bound{{Extent: -1}}, subs)))
	case table.Least == nil || keep && table.Least != table.Greatest:
	case f.subject.chains[n]:
		// Each link leads to an earlier element, so that every list ends.
		putInt(memory, min(f.values[table.Least.Atom]+i, f.values[table.Greatest.Atom]))
	case f.subject.indexes[table]:
		// Rising values suit offsets into another array, and repeat as little as they can.
		least, span := f.values[table.Least.Atom], f.values[table.Greatest.Atom]-f.values[table.Least.Atom]+1
		putInt(memory, least+i*min(span, 3*count)/count)
	default:
		least, span := f.values[table.Least.Atom], f.values[table.Greatest.Atom]-f.values[table.Least.Atom]+1
		putInt(memory, least+int64(mix(uint64(i)+uint64(table.Least.Atom)<<32+uint64(f.Data)<<24)%uint64(max(span, 1))))
	}
}

// describe fills a descriptor, and makes the array that it describes.
func (f filler) describe(n *depend.Node, memory []byte, t *ir.Type, subs []int64) {
	word := func(offset int64) int64 {
		if part := n.Part(offset); part != nil {
			if table := tableFor(part, subs); table != nil && table.Least != nil {
				return f.values[table.Least.Atom]
			}
		}
		return 1
	}
	target := &depend.Node{Name: n.Name, Type: t.Elem}
	if base := n.Part(ir.DescriptorBase); base != nil && base.Allocated {
		return
	} else if base != nil {
		if table := tableFor(base, subs); table != nil && table.Target != nil {
			target = table.Target
		}
	}
	dims := make([]ir.Bound, t.Rank)
	for i := range dims {
		at := ir.DescriptorDims + int64(i)*ir.DescriptorDimSize
		dims[i] = ir.Bound{Lower: word(at + ir.DescriptorLower), Extent: max(word(at+ir.DescriptorExtent), 0)}
	}
	putInt(memory[ir.DescriptorBase:], int64(f.allocate(target, t.Elem, dims, subs)))
	size := t.Elem.Size
	if size == 0 {
		size = stringLength
	}
	putInt(memory[ir.DescriptorElemSize:], size)
	for i, d := range dims {
		at := ir.DescriptorDims + int64(i)*ir.DescriptorDimSize
		putInt(memory[at+ir.DescriptorLower:], d.Lower)
		putInt(memory[at+ir.DescriptorExtent:], d.Extent)
		putInt(memory[at+ir.DescriptorStride:], d.Stride)
	}
}

// isInitialised reports whether the program gives a Static variable a value other than 0.
func isInitialised(v *ir.Var) bool {
	size, _ := v.ConstSize()
	return v.Storage == ir.Static && slices.ContainsFunc(v.Global.Init, func(c ir.Chunk) bool {
		length := int64(len(c.Data))
		from, to := max(v.Offset-c.Offset, 0), min(v.Offset+size-c.Offset, length*max(c.Repeat, 1))
		for at := from; at < min(to, from+length); at++ {
			if c.Data[at%length] != 0 {
				return true
			}
		}
		return false
	})
}

// initialRange returns the least and greatest values that the program gives to a
// plain integer variable or array.
func initialRange(n *depend.Node) (least, greatest int64, has bool) {
	v := n.Var
	if n.Parent != nil || v == nil || v.Type != n.Type || !isInitialised(v) {
		return 0, 0, false
	}
	size, _ := v.ConstSize()
	least, greatest = math.MaxInt64, math.MinInt64
	for at := int64(0); at < min(size, spare); at += v.Type.Size {
		value := depend.Initial(v.Global, v.Offset+at, v.Type.Size)
		least, greatest = min(least, value), max(greatest, value)
	}
	return least, greatest, true
}

// initialValue returns what the program itself starts an input at, if that is not 0.
func initialValue(input *depend.Symbol) (int64, bool) {
	least, greatest, has := initialRange(input.Node)
	switch v := input.Node.Var; {
	case !has || input.Kind == depend.Size:
		return 0, false
	case input.Kind == depend.Greatest:
		return greatest, true
	case input.Kind == depend.Scalar && len(v.Dims) > 0:
		offset := v.Offset
		for _, t := range input.Node.Tables {
			for i, d := range v.Dims {
				if lower, _ := ir.IntValue(d.Lower); t.Least == input && i < len(t.Subscripts) {
					stride, _ := ir.IntValue(d.Stride)
					offset += (t.Subscripts[i] - lower) * stride
				}
			}
		}
		return depend.Initial(v.Global, offset, v.Type.Size), true
	}
	return least, true
}
