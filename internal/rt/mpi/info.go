package mpi

import "slices"

// An info is a list of hints. swsim keeps them for the program, and follows none.
type info []hint

type hint struct{ key, value string }

var infoRoutines = []routine{
	{"Info_create", "MPI_Info *", func(k *call) { k.setInfo(0, nil) }},
	{"Info_dup", "MPI_Info, MPI_Info *", func(k *call) { k.setInfo(1, slices.Clone(*k.info(0))) }},
	{"Info_free", "MPI_Info *", func(k *call) {
		k.infoOf(k.held(0))
		k.infos.remove(k.held(0) - firstInfo)
		k.set(0, nullInfo)
	}},
	{"Info_set", "MPI_Info, const char *, const char *", func(k *call) {
		hints := k.info(0)
		if h := k.hint(); h != nil {
			h.value = k.text(2)
		} else {
			*hints = append(*hints, hint{k.text(1), k.text(2)})
		}
	}},
	{"Info_delete", "MPI_Info, const char *", func(k *call) {
		hints, key := k.info(0), k.text(1)
		*hints = slices.DeleteFunc(*hints, func(h hint) bool { return h.key == key })
	}},
	{"Info_get", "MPI_Info, const char *, int, char *, int *", func(k *call) {
		h := k.hint()
		k.setFlag(4, h != nil)
		if h != nil {
			k.storeText(3, h.value[:min(int64(len(h.value)), k.count(2))])
		}
	}},
	{"Info_get_valuelen", "MPI_Info, const char *, int *, int *", func(k *call) {
		h := k.hint()
		k.setFlag(3, h != nil)
		if h != nil {
			k.set(2, int64(len(h.value)))
		}
	}},
	{"Info_get_nkeys", "MPI_Info, int *", func(k *call) { k.set(1, int64(len(*k.info(0)))) }},
	{"Info_get_nthkey", "MPI_Info, int, char *", func(k *call) {
		hints := *k.info(0)
		if k.count(1) >= int64(len(hints)) {
			k.fail("asks for key %d of %d, which count from 0", k.count(1), len(hints))
		}
		k.storeText(2, hints[k.count(1)].key)
	}},
	{"Comm_set_info", "MPI_Comm, MPI_Info", func(k *call) { k.member(0) }},
	{"Comm_get_info", "MPI_Comm, MPI_Info *", func(k *call) { k.setInfo(1, nil) }},
	{"File_set_info", "MPI_File, MPI_Info", func(k *call) { k.file(0) }},
	{"File_get_info", "MPI_File, MPI_Info *", func(k *call) { k.setInfo(1, nil) }},
}

func (k *call) infoOf(handle int64) *info {
	hints := k.infos.at(handle - firstInfo)
	if hints == nil {
		k.fail("is given %d where an info object belongs", handle)
	}
	return hints
}

func (k *call) info(i int) *info { return k.infoOf(k.integer(i)) }

func (k *call) setInfo(i int, hints info) { k.set(i, firstInfo+k.infos.add(&hints)) }

// hint returns the one that the first two arguments name, or nil.
func (k *call) hint() *hint {
	hints, key := *k.info(0), k.text(1)
	if i := slices.IndexFunc(hints, func(h hint) bool { return h.key == key }); i >= 0 {
		return &hints[i]
	}
	return nil
}
