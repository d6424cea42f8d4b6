// Package snapshot saves a graph of Go values and some raw memory, and later puts
// them back in place.
//
// Nothing is relocated: a restore writes each object's old contents to its old
// address. So pointers and closures that lead into the graph stay valid. What a
// closure keeps only for itself is not saved. Large runs of plain bytes are kept
// in chunks, which are shared with the previous snapshot where they are equal.
package snapshot

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"
)

const (
	chunkSize = 16 << 10
	// minChunked is the size from which a slice without pointers is kept in chunks.
	minChunked = 4 << 10
)

var zeros [chunkSize]byte

// A Snapshot is the state at one time. It can be restored any number of times.
type Snapshot struct {
	// Size is roughly the bytes that it does not share with the one before it.
	Size int64

	slices []savedSlice
	maps   []savedMap
	chunks map[chunk][]byte // nil for one that is all zeros
}

type savedSlice struct{ live, saved reflect.Value }

type savedMap struct {
	live         reflect.Value
	keys, values []reflect.Value
}

type chunk struct {
	start *byte
	size  int
}

func (c chunk) live() []byte { return unsafe.Slice(c.start, c.size) }

// A Memory is a large block of which only parts are in use.
type Memory struct {
	Bytes []byte
	// Used visits ranges, outside which the block is zero or does not matter.
	Used func(visit func(from, to int64))
	// Lent, if set, visits ranges whose neighbours belong to someone else, and must not be restored.
	Lent func(visit func(from, to int64))
}

// eachPiece cuts some bytes into chunks.
func eachPiece(data []byte, visit func(chunk)) {
	for piece := range slices.Chunk(data, chunkSize) {
		visit(chunk{&piece[0], len(piece)})
	}
}

// Adopt adds bytes that have not changed since some snapshots were taken, and are about to be Lent.
func Adopt(data []byte, snapshots ...*Snapshot) {
	eachPiece(data, func(c chunk) {
		saved := bytes.Clone(c.live())
		for _, s := range snapshots {
			if _, known := s.chunks[c]; !known {
				s.chunks[c] = saved
			}
		}
	})
}

func (m Memory) eachChunk(visit func(chunk)) {
	m.Used(func(from, to int64) {
		for at := from &^ (chunkSize - 1); from < to && at < to; at += chunkSize {
			visit(chunk{&m.Bytes[at], min(chunkSize, len(m.Bytes)-int(at))})
		}
	})
}

// A Recorder takes snapshots of the same state again and again.
type Recorder struct {
	// Root is a pointer to the graph.
	Root     any
	Memories []Memory
	// Fixed reports whether values of a type never change, or must not be restored.
	// Pointers to them and slices of them are not followed.
	Fixed func(reflect.Type) bool

	plans  map[reflect.Type]*plan
	latest *Snapshot
}

// Take returns a snapshot of the present state.
func (c *Recorder) Take() *Snapshot {
	if c.plans == nil {
		c.plans, c.latest = map[reflect.Type]*plan{}, new(Snapshot)
	}
	w := &walker{Recorder: c, seen: map[visit]bool{}, into: &Snapshot{chunks: make(map[chunk][]byte, len(c.latest.chunks))}}
	for _, m := range c.Memories {
		m.eachChunk(w.saveChunk)
		if m.Lent != nil {
			m.Lent(func(from, to int64) { eachPiece(m.Bytes[from:to], w.saveChunk) })
		}
	}
	w.value(reflect.ValueOf(&c.Root).Elem())
	for len(w.pending) > 0 {
		next := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		w.elements(next)
	}
	c.latest = w.into
	return w.into
}

// Restore brings back the state of s.
func (c *Recorder) Restore(s *Snapshot) {
	put := func(c chunk, saved []byte) {
		if live := c.live(); saved != nil {
			copy(live, saved)
		} else if !bytes.Equal(live, zeros[:c.size]) { // writing would make untouched pages real
			clear(live)
		}
	}
	var later []chunk // in use now, but not then
	for _, m := range c.Memories {
		m.eachChunk(func(c chunk) {
			if _, known := s.chunks[c]; !known {
				later = append(later, c)
			}
		})
	}
	for _, c := range later {
		put(c, nil)
	}
	for c, saved := range s.chunks {
		put(c, saved)
	}
	for _, slice := range s.slices {
		reflect.Copy(slice.live, slice.saved)
	}
	for _, m := range s.maps {
		m.live.Clear()
		for i, key := range m.keys {
			m.live.SetMapIndex(key, m.values[i])
		}
	}
	c.latest = s
}

// A plan says where a type refers to other objects.
type plan struct {
	plain bool // it holds no pointer of any kind
	fixed bool
	refs  []field
}

type field struct {
	offset uintptr
	typ    reflect.Type
}

func (c *Recorder) planOf(t reflect.Type) *plan {
	if p := c.plans[t]; p != nil {
		return p
	}
	p := &plan{plain: true, fixed: c.Fixed(t)}
	include := func(part reflect.Type, offset uintptr) {
		inner := c.planOf(part)
		p.plain = p.plain && inner.plain
		for _, ref := range inner.refs {
			p.refs = append(p.refs, field{offset + ref.offset, ref.typ})
		}
	}
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			include(t.Field(i).Type, t.Field(i).Offset)
		}
	case reflect.Array:
		for i := 0; i < t.Len() && !c.planOf(t.Elem()).plain; i++ {
			include(t.Elem(), uintptr(i)*t.Elem().Size())
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		p.plain, p.refs = false, []field{{0, t}}
	case reflect.String, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		p.plain = false
	}
	if p.fixed {
		p.refs = nil
	}
	c.plans[t] = p
	return p
}

// A visit is a run of values, or a map.
type visit struct {
	start unsafe.Pointer
	typ   reflect.Type
	count int
}

// A walker takes one snapshot. It keeps its own stack, since lists may be long.
type walker struct {
	*Recorder
	into    *Snapshot
	seen    map[visit]bool
	pending []visit
}

func (w *walker) isNew(v visit) bool {
	if v.start == nil || w.seen[v] {
		return false
	}
	w.seen[v] = true
	return true
}

// value follows a pointer, slice, map or interface.
func (w *walker) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		w.enqueue(visit{v.UnsafePointer(), v.Type().Elem(), 1})
	case reflect.Slice:
		w.enqueue(visit{v.UnsafePointer(), v.Type().Elem(), v.Len()})
	case reflect.Interface:
		if !v.IsNil() {
			w.follow(v.Elem())
		}
	case reflect.Map:
		if !w.isNew(visit{start: v.UnsafePointer()}) {
			return
		}
		saved := savedMap{live: reflect.ValueOf(v.Interface())}
		for key, value := range v.Seq2() {
			saved.keys, saved.values = append(saved.keys, key), append(saved.values, value)
			w.follow(key)
			w.follow(value)
		}
		w.into.maps = append(w.into.maps, saved)
	}
}

// follow finds the references in a value that has no address.
func (w *walker) follow(v reflect.Value) {
	if p := w.planOf(v.Type()); len(p.refs) > 0 {
		copied := reflect.New(v.Type())
		copied.Elem().Set(v)
		w.refs(copied.UnsafePointer(), p)
	}
}

func (w *walker) refs(start unsafe.Pointer, p *plan) {
	for _, ref := range p.refs {
		w.value(reflect.NewAt(ref.typ, unsafe.Add(start, ref.offset)).Elem())
	}
}

func (w *walker) enqueue(v visit) {
	if v.start == nil || v.count == 0 || w.planOf(v.typ).fixed {
		return
	}
	for _, m := range w.Memories {
		if uintptr(v.start)-uintptr(unsafe.Pointer(&m.Bytes[0])) < uintptr(len(m.Bytes)) {
			return
		}
	}
	if w.isNew(v) {
		w.pending = append(w.pending, v)
	}
}

func (w *walker) elements(v visit) {
	p, size := w.planOf(v.typ), v.count*int(v.typ.Size())
	if p.plain && size >= minChunked {
		for at := 0; at < size; at += chunkSize {
			w.saveChunk(chunk{(*byte)(unsafe.Add(v.start, at)), min(chunkSize, size-at)})
		}
		return
	}
	live := reflect.SliceAt(v.typ, v.start, v.count)
	saved := reflect.MakeSlice(live.Type(), v.count, v.count)
	reflect.Copy(saved, live)
	w.into.slices, w.into.Size = append(w.into.slices, savedSlice{live, saved}), w.into.Size+int64(size)+100
	for i := 0; i < v.count && len(p.refs) > 0; i++ {
		w.refs(unsafe.Add(v.start, uintptr(i)*v.typ.Size()), p)
	}
}

func (w *walker) saveChunk(c chunk) {
	if _, done := w.into.chunks[c]; done {
		return
	}
	switch live, before := c.live(), w.latest.chunks[c]; {
	case before != nil && bytes.Equal(live, before):
		w.into.chunks[c] = before
	case bytes.Equal(live, zeros[:c.size]):
		w.into.chunks[c] = nil
	default:
		w.into.chunks[c], w.into.Size = bytes.Clone(live), w.into.Size+int64(c.size)
	}
}
