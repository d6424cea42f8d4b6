package c

import (
	"cmp"
	byteorder "encoding/binary"
	"maps"
	"slices"

	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// staticInitializer gives static storage its initial data.
func (c *compiler) staticInitializer(e *entity, t *types.Type, value syntax.Expr) (init *initializer) {
	fn, owner := c.fn, c.owner
	c.fn, c.owner = newFunction(nil), e
	c.fn.enclosing = cmp.Or(fn.enclosing, fn)
	c.foldingVariables(func() { init = c.initializer(t, value) })
	c.setData(e.global, init)
	c.fn, c.owner = fn, owner
	return init
}

// An image is initial data, in pages so that a large array of zeros costs nothing.
type image struct {
	pages  map[int64]*[pageSize]byte
	relocs map[int64]ir.Reloc
}

const pageSize = 256

func (m *image) at(offset int64) *byte {
	page := m.pages[offset/pageSize]
	if page == nil {
		page = new([pageSize]byte)
		m.pages[offset/pageSize] = page
	}
	return &page[offset%pageSize]
}

func (m *image) write(offset int64, data []byte) {
	delete(m.relocs, offset)
	for i, b := range data {
		*m.at(offset + int64(i)) = b
	}
}

func littleEndian(n uint64, size int64) []byte {
	return byteorder.LittleEndian.AppendUint64(nil, n)[:size]
}

func (c *compiler) setData(g *ir.Global, init *initializer) {
	m := &image{map[int64]*[pageSize]byte{}, map[int64]ir.Reloc{}}
	g.Size = max(g.Size, init.typ.Size())
	for _, e := range init.entries {
		if len(e.code) > 0 || !m.add(e) {
			panic(c.errorf(e.pos, "initializer element is not a compile-time constant"))
		}
		g.Size = max(g.Size, e.offset+e.size()) // a flexible array member adds to its structure
	}
	for _, page := range slices.Sorted(maps.Keys(m.pages)) {
		offset := page * pageSize
		data := m.pages[page][:min(pageSize, g.Size-offset)]
		if n := len(g.Init) - 1; n >= 0 && g.Init[n].Offset+int64(len(g.Init[n].Data)) == offset {
			g.Init[n].Data = append(g.Init[n].Data, data...)
		} else {
			g.Init = append(g.Init, ir.Chunk{Offset: offset, Data: data})
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(m.relocs)) {
		g.Relocs = append(g.Relocs, m.relocs[offset])
	}
}

// add writes an entry, and reports whether it is constant.
func (m *image) add(e entry) bool {
	m.write(e.offset, e.text)
	if p := e.value.place; p != nil {
		return m.addLiteral(e.offset, p, e.typ.Size())
	}
	for i, lane := range e.value.lanes {
		size := e.typ.Scalar().Size()
		offset := e.offset + int64(i)*size
		k, isConst := lane.(*ir.Const)
		if !isConst {
			reloc, ok := relocation(lane)
			reloc.Offset = offset
			m.write(offset, make([]byte, size))
			m.relocs[offset] = reloc
			return ok && e.typ.Size() == 8 && e.bitField == nil
		}
		bits := toBits(k).(*ir.Const).Bits
		if f := e.bitField; f != nil {
			for n := range f.Bits {
				b, shift := m.at(offset+(f.BitOffset+n)/8), (f.BitOffset+n)%8
				*b = *b&^(1<<shift) | byte(bits>>n&1)<<shift
			}
		} else {
			m.write(offset, littleEndian(bits, size))
		}
	}
	return true
}

// addLiteral copies a compound literal, if that is what p is.
func (m *image) addLiteral(offset int64, p *place, size int64) bool {
	if p.Var == nil || p.Var.Role != ir.Constant || p.Var.Global.Size != size {
		return false
	}
	for _, chunk := range p.Var.Global.Init {
		m.write(offset+chunk.Offset, chunk.Data)
	}
	for _, reloc := range p.Var.Global.Relocs {
		reloc.Offset += offset
		m.relocs[reloc.Offset] = reloc
	}
	return true
}

// relocation expresses an address as that of a symbol plus a constant.
func relocation(e ir.Expr) (reloc ir.Reloc, ok bool) {
	switch e := e.(type) {
	case *ir.FuncAddr:
		return ir.Reloc{Func: e.Name}, true
	case *ir.Convert:
		if e.To == ir.Ptr || e.To == ir.I64 {
			return relocation(e.X)
		}
	case *ir.Binary:
		if n, isConst := ir.IntValue(e.Y); isConst && e.Op == ir.Add {
			reloc, ok = relocation(e.X)
			reloc.Addend += n
		}
	case *ir.Addr:
		if v := e.Ref.Var; v != nil {
			reloc.Global, ok = v.Global, v.Storage == ir.Static
		} else {
			reloc, ok = relocation(e.Ref.Ptr)
		}
		reloc.Addend += e.Ref.Offset
		for _, index := range e.Ref.Index {
			n, isConst := ir.IntValue(binary(ir.Mul, index.Sub, index.Stride))
			reloc.Addend, ok = reloc.Addend+n, ok && isConst
		}
	}
	return reloc, ok
}
