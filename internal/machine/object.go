package machine

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"swsim/internal/ir"
	"swsim/internal/race"
	"swsim/internal/source"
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

	owner    int // the core whose stack or LDM heap holds it
	watchers []Watcher
	shadow   *race.Shadow
	use      listedUse
}

// A Watcher is told of accesses to an object in main memory.
type Watcher interface {
	// Accessed is called before the access. If a.Trial is set, a spans many
	// accesses and may include bytes that none of them touches: then it only
	// returns whether it wants to see them one at a time.
	Accessed(c *Core, a *Access) bool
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

// An objectList never moves, so that cores can read it while one adds to it.
type objectList struct {
	pages [(MaxObjects - FirstStaticObject) / objectsPerPage]*[objectsPerPage]*Object
	count uint32
}

const objectsPerPage = 4096

func (l *objectList) at(i uint32) *Object {
	if page := i / objectsPerPage; int(page) < len(l.pages) && l.pages[page] != nil {
		return l.pages[page][i%objectsPerPage]
	}
	return nil
}

func (l *objectList) set(i uint32, o *Object) {
	page := &l.pages[i/objectsPerPage]
	if *page == nil {
		*page = new([objectsPerPage]*Object)
	}
	(*page)[i%objectsPerPage], l.count = o, max(l.count, i+1)
}

// addObject registers a static or heap object. It takes a free identity if
// Start has none.
func (m *Machine) addObject(o *Object) *Object {
	id := FirstStaticObject + m.lasting.count
	if o.Start.object() == 0 && (len(m.freeObjects) > 1<<14 || id == MaxObjects) {
		id, m.freeObjects = m.freeObjects[0], m.freeObjects[1:]
	}
	m.lasting.set(id-FirstStaticObject, o)
	o.Start = NewPointer(id, o.Start.Addr())
	if m.publish(id, o); m.Allocated != nil && o.Size >= pageSize && !o.Start.IsLocal() {
		place := int64(uint32(o.Start))
		m.Allocated(m.Memory[place&^(pageSize-1) : place+o.Size])
	}
	return o
}

func (m *Machine) hasFreeObject() bool {
	return len(m.freeObjects) > 0 || FirstStaticObject+m.lasting.count < MaxObjects
}

// publish writes an object into an entry of the table that generated code reads.
func (m *Machine) publish(id uint32, o *Object) {
	e := m.entry(id)
	e.start = NewPointer(id, o.Start.Addr())
	e.size = o.Size
	e.stamp = 0
	if o.Start.IsLocal() || len(o.watchers) > 0 {
		e.stamp = -1
	}
}

// forgetUntagged empties entry 0, which caches the object that a pointer without
// an identity last fell in.
func (m *Machine) forgetUntagged() { m.entry(0).size = 0 }

func (m *Machine) removeObject(o *Object, at source.Pos) {
	o.Freed, o.FreedAt, o.shadow, o.watchers = true, at, nil, nil
	m.entry(o.Start.object()).size = 0
	m.freeObjects = append(m.freeObjects, o.Start.object())
	m.forgetUntagged()
}

// objectByID returns the object that has or last had an identity.
func (m *Machine) objectByID(id uint32) *Object {
	if id >= FirstStaticObject {
		return m.lasting.at(id - FirstStaticObject)
	}
	return m.stackObject(id)
}

func (m *Machine) stackObject(id uint32) *Object {
	e := m.entry(id)
	if id == 0 || e.start == 0 {
		return nil
	}
	decl := &m.Image.Decls[e.decl]
	owner := m.Cores[min((id-1)/cpeObjects, MPE)]
	depth := int(id - owner.firstObject())
	if missing := depth + 1 - len(owner.stackObjects); missing > 0 {
		owner.stackObjects = append(owner.stackObjects, make([]*Object, missing)...)
	}
	o := owner.stackObjects[depth]
	if o == nil || o.Start != e.start || o.Size != e.size || o.Var != decl.Var {
		o = &Object{Kind: StackObject, Start: e.start, Size: e.size, Name: decl.Name, Pos: decl.Pos, Var: decl.Var, owner: owner.ID}
		owner.stackObjects[depth] = o
	}
	if e.stamp >= 0 && o.watchers != nil {
		o.watchers = nil // a later call has made the variable anew
	}
	// Other cores may be reading it, so only a change is stored.
	if freed := id >= owner.control.nextObject; freed != o.Freed {
		o.Freed = freed
	}
	return o
}

// ObjectOf returns the object that p belongs to, which may have been freed, or
// nil. A pointer with an identity keeps it wherever it points.
func (c *Core) ObjectOf(p Pointer) *Object {
	// An address in LDM that another CPE has stored means this CPE's own LDM.
	switch id := p.object(); {
	case id >= FirstStaticObject:
		if o := c.objectByID(id); o == nil || o.Kind != LDMHeapObject || o.owner == c.ID || c.IsMPE() {
			return o
		}
	case id >= firstMPEObject && c.isParallel:
		known := &c.hostObjects[int(id)%len(c.hostObjects)]
		if *known == nil || (*known).Start.object() != id {
			c.Exclusive()
			*known = c.objectByID(id)
		}
		return *known
	case id >= firstMPEObject, id != 0 && c.IsMPE(), id-c.firstObject() < cpeObjects:
		return c.objectByID(id)
	}
	return c.ObjectAt(p.Addr())
}

// ObjectAt returns the live object at an address as c sees it, or nil.
func (c *Core) ObjectAt(addr int64) *Object {
	p := Pointer(addr)
	if addr>>32 == SharedSegment>>32 && addr >= c.Image.staticEnd {
		if o := c.objectByID(c.heap.objectAt(uint32(addr))); o != nil && !o.Freed && o.Contains(p, 1) {
			return o
		}
		return nil
	}
	if addr >= SharedSegment+staticStart {
		i, _ := slices.BinarySearchFunc(c.sharedStatics, addr, func(o *Object, addr int64) int { return cmp.Compare(o.Start.Addr()+o.Size-1, addr) })
		if i < len(c.sharedStatics) && c.sharedStatics[i].Contains(p, 1) {
			return c.sharedStatics[i]
		}
		return nil
	}
	owner := c
	if !p.IsLocal() {
		c.Exclusive()
		owner = c.Cores[MPE]
	}
	var found *Object
	for o := range owner.Objects() {
		// Overlays and the variables of separate blocks share addresses in LDM, so
		// take the one that reaches furthest.
		if o.Contains(p, 1) && (found == nil || o.Size-o.Offset(p) > found.Size-found.Offset(p)) {
			if found = o; !p.IsLDM() {
				break
			}
		}
	}
	return found
}

// Objects yields the core's stack, innermost first, its blocks of LDM, and the
// static variables in local memory.
func (c *Core) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for id := c.control.nextObject; id > c.firstObject(); id-- {
			if o := c.objectByID(id - 1); o != nil && !yield(o) {
				return
			}
		}
		for _, block := range c.Pad.Blocks {
			if !yield(c.objectByID(block.Object)) {
				return
			}
		}
		for _, o := range c.localStatics {
			if !yield(o) {
				return
			}
		}
	}
}

func (c *Core) firstObject() uint32 { return uint32(1 + c.ID*cpeObjects) }

// Watch sends every later access to a main-memory object to w.
func (m *Machine) Watch(o *Object, w Watcher) {
	o.watchers = append(o.watchers, w)
	m.publish(o.Start.object(), o)
	m.forgetUntagged()
}

// Unwatch undoes Watch. A watcher may call it on itself.
func (m *Machine) Unwatch(o *Object, w Watcher) {
	var rest []Watcher
	for _, other := range o.watchers {
		if other != w {
			rest = append(rest, other)
		}
	}
	if o.watchers = rest; !o.Freed {
		m.publish(o.Start.object(), o)
	}
}

// Watchers returns the watchers of an object.
func (o *Object) Watchers() []Watcher { return o.watchers }

// MakeQuiet turns off race tracking for a main-memory object until the CPEs are
// next joined. The caller has started them, and has proved that no race on it is
// possible. It returns false if the object must still be seen, for a watcher.
func (m *Machine) MakeQuiet(o *Object) bool {
	if o.Freed || o.Start.IsLocal() || len(o.watchers) > 0 {
		return false
	}
	m.entry(o.Start.object()).stamp = m.phase
	return true
}

// isQuiet reports whether c's accesses to a main-memory object need no record.
func (c *Core) isQuiet(o *Object) bool {
	return max(0, c.entry(o.Start.object()).stamp) >= c.control.phase
}
