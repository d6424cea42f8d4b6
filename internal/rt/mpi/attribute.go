package mpi

import (
	"math"
	"slices"
	"strings"

	"swsim/internal/memory"
)

// A keyval is a key of attributes. It stays in the table once it is freed, since attributes may still have it.
type keyval struct {
	copier, deleter callback
	extraState      int64
	valueSize       int64 // in Fortran, where the routines of MPI 1 take an INTEGER
}

type attribute struct{ key, value int64 }

// A holder is what a communicator or a datatype keeps for the program.
type holder struct {
	attributes []attribute
	label      string
}

// The keys of the predefined attributes count from 1.
var predefinedAttributes = []struct {
	name  string
	value int64
}{{"TAG_UB", math.MaxInt32}, {"HOST", procNull}, {"IO", anySource}, {"WTIME_IS_GLOBAL", 1}}

// The keys that follow those are of attributes that a library need not set.
var unsetAttributes = []string{"UNIVERSE_SIZE", "APPNUM"}

const (
	copyParameters   = "int, int, void *, void *, void *, int *"
	deleteParameters = "int, int, void *, void *"
)

func attributeRoutines() []routine {
	ofCommunicator := func(k *call) *holder { return &k.member(0).holder }
	ofDatatype := func(k *call) *holder { return &k.datatype(0).holder }
	var all []routine
	for _, family := range []struct {
		names, functions string
		handle           string
		holder           func(*call) *holder
		isOld            bool
	}{
		{"Comm_create_keyval Comm_free_keyval Comm_set_attr Comm_get_attr Comm_delete_attr", "COMM_", "MPI_Comm", ofCommunicator, false},
		{"Type_create_keyval Type_free_keyval Type_set_attr Type_get_attr Type_delete_attr", "TYPE_", "MPI_Datatype", ofDatatype, false},
		{"Keyval_create Keyval_free Attr_put Attr_get Attr_delete", "", "MPI_Comm", ofCommunicator, true},
	} {
		names := strings.Fields(family.names)
		size := func(k *call) int64 {
			if family.isOld {
				return k.oldAddressSize()
			}
			return 8
		}
		all = append(all,
			routine{names[0], "MPI_Copy_function *, MPI_Delete_function *, int *, void *", func(k *call) {
				k.set(2, firstKeyval+k.keyvals.add(&keyval{k.callback(0), k.callback(1), k.word(3, size(k)), size(k)}))
			}},
			routine{names[1], "int *", func(k *call) {
				k.keyval(k.held(0))
				k.set(0, invalidKeyval)
			}},
			routine{names[2], family.handle + ", int, void *", func(k *call) {
				h := family.holder(k)
				k.deleteAttribute(h, k.integer(1))
				h.attributes = append(h.attributes, attribute{k.integer(1), k.word(2, size(k))})
			}},
			routine{names[3], family.handle + ", int, void *, int *", func(k *call) { k.getAttribute(family.holder(k), size(k)) }},
			routine{names[4], family.handle + ", int", func(k *call) { k.deleteAttribute(family.holder(k), k.integer(1)) }},
			routine{family.functions + "NULL_COPY_FN", copyParameters, func(k *call) { k.set(5, 0) }},
			routine{family.functions + "NULL_DELETE_FN", deleteParameters, func(*call) {}},
			routine{family.functions + "DUP_FN", copyParameters, func(k *call) {
				k.StoreInt(k.Ptr(4), size(k), k.word(3, size(k)))
				k.set(5, 1)
			}},
		)
	}
	return append(all,
		routine{"Comm_set_name", "MPI_Comm, const char *", func(k *call) { ofCommunicator(k).label = k.text(1) }},
		routine{"Comm_get_name", "MPI_Comm, char *, int *", func(k *call) { k.setText(1, ofCommunicator(k).label) }},
		routine{"Type_set_name", "MPI_Datatype, const char *", func(k *call) { ofDatatype(k).label = k.text(1) }},
		routine{"Type_get_name", "MPI_Datatype, char *, int *", func(k *call) { k.setText(1, ofDatatype(k).label) }},
	)
}

// word returns an argument that is a pointer in C, and an integer of a size in Fortran.
func (k *call) word(i int, size int64) int64 {
	if k.fortran {
		return k.LoadInt(k.Ptr(i), size)
	}
	return int64(k.Ptr(i))
}

func (k *call) keyval(handle int64) *keyval {
	key := k.keyvals.at(handle - firstKeyval)
	if key == nil {
		k.fail("is given %d where a key of the program's own belongs", handle)
	}
	return key
}

func (h *holder) index(key int64) int {
	return slices.IndexFunc(h.attributes, func(a attribute) bool { return a.key == key })
}

func (k *call) getAttribute(h *holder, size int64) {
	key := k.integer(1)
	if key < 1 || key > int64(len(predefinedAttributes)) {
		if key < 1 || key > int64(len(predefinedAttributes)+len(unsetAttributes)) {
			k.keyval(key)
		}
		i := h.index(key)
		k.setFlag(3, i >= 0)
		if i >= 0 {
			k.StoreInt(k.Ptr(2), size, h.attributes[i].value)
		}
		return
	}
	value := predefinedAttributes[key-1].value
	if !k.fortran { // C gets the address of an int
		if k.predefined == nil {
			k.predefined = k.scratch(4*int64(len(predefinedAttributes)), "the predefined attributes of MPI")
		}
		p := k.predefined.Start.Add(4 * (key - 1))
		k.StoreInt(p, 4, value)
		value = int64(k.Storable(p))
	}
	k.StoreInt(k.Ptr(2), size, value)
	k.setFlag(3, true)
}

// deleteAttribute removes one, if it is there, from the object that is the first argument.
func (k *call) deleteAttribute(h *holder, key int64) {
	k.keyval(key)
	if i := h.index(key); i >= 0 {
		k.errands = append(k.errands, &deletion{handle: k.integer(0), attribute: h.attributes[i]})
		h.attributes = slices.Delete(h.attributes, i, i+1)
	}
}

// deleteAttributes removes them all, the last first.
func (k *call) deleteAttributes(h *holder, handle int64) {
	for _, a := range slices.Backward(h.attributes) {
		k.errands = append(k.errands, &deletion{handle: handle, attribute: a})
	}
	h.attributes = nil
}

func (k *call) copyAttributes(from *holder, handle int64, to *holder) {
	for _, a := range from.attributes {
		k.errands = append(k.errands, &copying{handle: handle, attribute: a, to: to})
	}
}

// invoke returns the call of a callback. Fortran gets the values by address, and also an error code.
func (k *call) invoke(f callback, values []int64, results ...memory.Pointer) *invocation {
	call := &invocation{function: f.function}
	for i, value := range values {
		if f.isFortran {
			value = int64(k.cell(int64(i), value))
		}
		call.args = append(call.args, memory.Pointer(value))
	}
	call.args = append(call.args, results...)
	call.args = append(call.args, k.cell(int64(len(call.args)), 0))
	return call
}

type deletion struct {
	attribute
	handle   int64
	isCalled bool
}

func (d *deletion) next(k *call) *invocation {
	key := k.keyval(d.key)
	if d.isCalled || key.deleter.function.IsNull() {
		return nil
	}
	d.isCalled = true
	return k.invoke(key.deleter, []int64{d.handle, d.key, d.value, key.extraState})
}

type copying struct {
	attribute
	handle   int64
	to       *holder
	isCalled bool
}

func (c *copying) next(k *call) *invocation {
	const value, flag = 4, 5 // their places among the arguments
	key := k.keyval(c.key)
	if !c.isCalled && !key.copier.function.IsNull() {
		c.isCalled = true
		return k.invoke(key.copier, []int64{c.handle, c.key, key.extraState, c.value}, k.cell(value, 0), k.cell(flag, 0))
	}
	if c.isCalled && k.LoadInt(k.cellAt(flag), 4) != 0 {
		c.to.attributes = append(c.to.attributes, attribute{c.key, k.LoadInt(k.cellAt(value), key.valueSize)})
	}
	return nil
}

// A removal ends a handle, which the functions that delete its attributes may still use.
type removal struct{ handle int64 }

func (r removal) next(k *call) *invocation {
	if r.handle >= firstDatatype {
		k.datatypes.remove(r.handle - firstDatatype)
	} else {
		k.members.remove(r.handle - firstCommunicator)
	}
	return nil
}
