package memory

import (
	"cmp"
	"slices"
	"sync/atomic"
	"unsafe"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A Space is the address space of one process. While cores run in parallel they may read it,
// and must hold a lock to change it.
type Space struct {
	Bytes []byte
	// Allocated, if set, is told of the pages of each static variable and heap block.
	Allocated func(pages []byte)
	// Claim, if set, is asked whether the heap may grow up to a place, since native code has one too.
	Claim func(end int64) bool
	// LocalStatics holds the static variables of which each CPE has its own.
	LocalStatics []*Object

	entries       *[MaxObjects]Entry
	Decls         []Decl     // of the stack objects
	stacks        []stack    // by core
	lasting       objectList // statics and heap blocks, from FirstStaticObject on
	sharedStatics []*Object  // in order of address
	staticEnd     int64
	freeIDs       []uint32 // oldest first, so that stale pointers stay stale for long
	heap          heap
}

// A stack holds the objects of one core's frames. Generated code only makes their entries.
type stack struct {
	nextID  *uint32   // in the core's control block
	objects []*Object // by depth, made when they are first needed
}

// A Decl describes a stack object.
type Decl struct {
	Name string
	Pos  source.Pos
	Func *ir.Func
	Var  *ir.Var // nil for alloca
}

// An Entry describes an object in the table that has one for each identity.
type Entry struct {
	Start Pointer
	Size  int64        // 0 once it is gone
	Stamp int32        // the last phase in which it is untracked, or -1
	Decl  uint32       // of a stack object: an index into the Decls
	Saved atomic.Int32 // the last phase whose speculation has saved all of it
	_     int32
}

// The places of the fields of an Entry, whose size is 1<<ObjectShift.
const (
	ObjectStart = int64(unsafe.Offsetof(Entry{}.Start))
	ObjectSize  = int64(unsafe.Offsetof(Entry{}.Size))
	ObjectStamp = int64(unsafe.Offsetof(Entry{}.Stamp))
	ObjectDecl  = int64(unsafe.Offsetof(Entry{}.Decl))
	ObjectSaved = int64(unsafe.Offsetof(Entry{}.Saved))
	ObjectShift = 5

	_ = -uint(unsafe.Sizeof(Entry{}) ^ 1<<ObjectShift)
)

// NewSpace makes a space of zeroed bytes, whose static variables end at an address.
// limit, unless it is 0, is the most bytes of those and the heap together.
func NewSpace(bytes []byte, decls []Decl, staticEnd, limit int64) *Space {
	s := &Space{Bytes: bytes, Decls: decls, staticEnd: staticEnd}
	s.entries = At[[MaxObjects]Entry](s, ObjectTable)
	s.heap.init(staticEnd-SharedSegment, limit)
	return s
}

// At returns the T at a place.
func At[T any](s *Space, place uint32) *T { return (*T)(unsafe.Pointer(&s.Bytes[place])) }

// AddStack says where the next core keeps the identity of its next stack object.
func (s *Space) AddStack(nextID *uint32) { s.stacks = append(s.stacks, stack{nextID: nextID}) }

// FirstStackObject returns the identity of a core's outermost stack object.
func FirstStackObject(core int) uint32 {
	if core <= mainCore {
		return uint32(firstCPEObject + core*CPEObjects)
	}
	return uint32(FirstStaticObject - (core-mainCore)*CPEObjects)
}

// StackObjectLimit returns the identity after those of a core's stack.
func (s *Space) StackObjectLimit(core int) uint32 {
	if core == mainCore {
		return FirstStaticObject - uint32(len(s.stacks)-1-mainCore)*CPEObjects
	}
	return FirstStackObject(core) + CPEObjects
}

// StackOwner returns the core whose stack has an identity.
func (s *Space) StackOwner(id uint32) int {
	if id >= s.StackObjectLimit(mainCore) {
		return mainCore + int(FirstStaticObject-id+CPEObjects-1)/CPEObjects
	}
	return int(min((id-firstCPEObject)/CPEObjects, mainCore))
}

// Entry returns the entry for an identity.
func (s *Space) Entry(id uint32) *Entry { return &s.entries[id%MaxObjects] }

// AddStatic is Add for one of the program's static variables, which must come in order.
func (s *Space) AddStatic(o *Object) {
	s.Add(o)
	if o.Start.IsLocal() {
		s.LocalStatics = append(s.LocalStatics, o)
	} else {
		s.sharedStatics = append(s.sharedStatics, o)
	}
}

// staleIDs is how many identities are free before the oldest is used again.
const staleIDs = 1 << 14

// Add registers a static or heap object, and puts its identity in its Start.
func (s *Space) Add(o *Object) *Object {
	id := FirstStaticObject + s.lasting.count
	if len(s.freeIDs) > staleIDs || id == MaxObjects {
		id = s.freeIDs[0]
		s.freeIDs = s.freeIDs[1:]
	}
	s.lasting.set(id-FirstStaticObject, o)
	o.Start = NewPointer(id, o.Start.Addr())
	s.Publish(id, o)
	if s.Allocated != nil && o.Size >= pageSize && !o.Start.IsLocal() {
		place := int64(uint32(o.Start))
		s.Allocated(s.Bytes[place&^(pageSize-1) : place+o.Size])
	}
	return o
}

// HasFreeID reports whether Add can take another object.
func (s *Space) HasFreeID() bool {
	return len(s.freeIDs) > 0 || FirstStaticObject+s.lasting.count < MaxObjects
}

// Publish writes an object into an entry of the table that generated code reads.
func (s *Space) Publish(id uint32, o *Object) {
	e := s.Entry(id)
	e.Start = NewPointer(id, o.Start.Addr())
	e.Size = o.Size
	e.Stamp = 0
	if o.Start.IsLocal() || o.Watched {
		e.Stamp = -1
	}
}

// ForgetUntagged empties entry 0, which caches the object that a pointer without
// an identity last fell in.
func (s *Space) ForgetUntagged() { s.Entry(0).Size = 0 }

// Remove ends the life of a block of main memory or LDM.
func (s *Space) Remove(o *Object, at source.Pos) {
	if o.Kind == HeapObject && !o.IsNative {
		s.heap.release(uint32(o.Start), o.Size)
	}
	o.Freed = true
	o.FreedAt = at
	o.Shadow = nil
	o.Watched = false
	s.Entry(o.Start.ID()).Size = 0
	s.freeIDs = append(s.freeIDs, o.Start.ID())
	s.ForgetUntagged()
}

// ByID returns the object that has or last had an identity.
func (s *Space) ByID(id uint32) *Object {
	if id >= FirstStaticObject {
		return s.lasting.at(id - FirstStaticObject)
	}
	return s.stackObject(id)
}

func (s *Space) stackObject(id uint32) *Object {
	e := s.Entry(id)
	if id < firstCPEObject || e.Start == 0 {
		return nil
	}
	decl := &s.Decls[e.Decl]
	owner := s.StackOwner(id)
	stack := &s.stacks[owner]
	depth := int(id - FirstStackObject(owner))
	if missing := depth + 1 - len(stack.objects); missing > 0 {
		stack.objects = append(stack.objects, make([]*Object, missing)...)
	}
	o := stack.objects[depth]
	if o == nil || o.Start != e.Start || o.Size != e.Size || o.Var != decl.Var {
		o = &Object{Kind: StackObject, Start: e.Start, Size: e.Size, Name: decl.Name, Pos: decl.Pos, Var: decl.Var, Owner: owner}
		stack.objects[depth] = o
	}
	if e.Stamp >= 0 && o.Watched {
		o.Watched = false // a later call has made the variable anew
	}
	// Other cores may be reading it, so only a change is stored.
	if freed := id >= *stack.nextID; freed != o.Freed {
		o.Freed = freed
	}
	return o
}

// LastingAt returns the static variable or live block of main memory at an address, or nil.
func (s *Space) LastingAt(addr int64) *Object {
	var o *Object
	if addr < s.staticEnd {
		compareEnd := func(o *Object, addr int64) int { return cmp.Compare(o.Start.Addr()+o.Size-1, addr) }
		if i, _ := slices.BinarySearchFunc(s.sharedStatics, addr, compareEnd); i < len(s.sharedStatics) {
			o = s.sharedStatics[i]
		}
	} else if addr>>32 == SharedSegment>>32 {
		o = s.ByID(s.heap.objectAt(uint32(addr)))
	}
	if o == nil || o.Freed || !o.Contains(Pointer(addr), 1) {
		return nil
	}
	return o
}

// ForgetShadows drops every record of an access.
func (s *Space) ForgetShadows() {
	for o := range s.LastingObjects {
		o.Shadow = nil
	}
	for i := range s.stacks {
		s.stacks[i].objects = nil
	}
}

// LastingCount returns how many identities static variables and heap blocks have used.
func (s *Space) LastingCount() int64 { return int64(s.lasting.count) }

// LastingObjects yields the static variables and heap blocks, live or not.
func (s *Space) LastingObjects(yield func(*Object) bool) {
	for i := range s.lasting.count {
		if !yield(s.lasting.at(i)) {
			return
		}
	}
}

// NativeObjects visits the live objects that lie in the memory of native code, whose executable ends at an address.
func (s *Space) NativeObjects(end int64, visit func(*Object)) {
	for o := range s.LastingObjects {
		if !o.Freed && (o.IsNative || !o.Start.IsLocal() && o.Start.Addr() < end) {
			visit(o)
		}
	}
}

// LastingMemory visits the ranges of linear memory that static variables, the heap and their entries have used.
func (s *Space) LastingMemory(visit func(from, to int64)) {
	visit(EntryPlace(FirstStaticObject), EntryPlace(FirstStaticObject+s.lasting.count))
	visit(StaticStart, max(s.staticEnd-SharedSegment, int64(s.heap.fresh)))
	for o := range s.LastingObjects {
		if o.IsNative && !o.Freed {
			visit(int64(uint32(o.Start)), int64(uint32(o.Start))+WithWitness(o.Size))
		}
	}
}

// EntryPlace returns the place of the entry for an identity.
func EntryPlace(id uint32) int64 { return ObjectTable + int64(id)<<ObjectShift }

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
	(*page)[i%objectsPerPage] = o
	l.count = max(l.count, i+1)
}
