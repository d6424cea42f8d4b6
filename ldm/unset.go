package ldm

import (
	"bytes"
	"encoding/binary"

	"swsim/internal/memory"
)

// MakeUnset fills local memory with an unset value, and sets its flags to Unset.
func (p *Pad) MakeUnset(at memory.Pointer, size int64, origin memory.OriginID) {
	memory.FillUnset(p.bytes, p.Place(at), size, origin)
	p.ChangeFlags(at, size, StoreClears, Unset)
}

// CopyUnset marks the bytes of local memory whose source flags are Unset.
func (p *Pad) CopyUnset(to memory.Pointer, flags []byte) {
	*p.changes++
	place := p.Place(to)
	change(p.lines(place, int64(len(flags))), 0, Mixed)
	own := p.shadow(place, int64(len(flags)))
	for i, f := range flags {
		own[i] |= f & byte(Unset)
	}
}

// A hoisted store leaves flags alone, since its guard has cleared them. But the nest may set one itself:
//
//	for (i = 0; i < n; i++) { a[k[i]] = unset; a[i] = 0; }
//
// Only the changed bytes then show that the unset integer was overwritten.

// An unsetStore is such an integer, as it was stored.
type unsetStore struct {
	size int64
	bits uint64
}

// oddBits are set in a piece of an UnsetWord, which could otherwise equal a small number that replaces it.
const oddBits = 0xa0

func (p *Pad) bitsAt(place uint32, size int64) uint64 {
	return binary.LittleEndian.Uint64(p.bytes[place:]) << (64 - 8*size)
}

// NoteUnsetStore follows the store of an unset integer in a nest with hoisted stores.
func (p *Pad) NoteUnsetStore(place uint32, size int64, origin memory.OriginID) {
	if p.unsetStores == nil {
		p.unsetStores = map[uint32]unsetStore{}
	}
	word := binary.LittleEndian.AppendUint32(nil, memory.UnsetWord(origin))
	if size < 4 && bytes.Contains(word, p.bytes[place:][:size]) {
		p.bytes[place] |= oddBits
	}
	p.unsetStores[place] = unsetStore{size, p.bitsAt(place, size)}
}

// FindOverwritten clears the flags of such integers within some bytes, if they have changed.
func (p *Pad) FindOverwritten(at memory.Pointer, size int64) {
	if len(p.unsetStores) > 0 {
		p.findOverwritten(p.Place(at), size)
	}
}

func (p *Pad) findOverwritten(place uint32, size int64) {
	if size > int64(len(p.unsetStores)) {
		for at := range p.unsetStores {
			p.clearIfOverwritten(at)
		}
		return
	}
	for at := place &^ 7; at < place+uint32(size); at++ {
		p.clearIfOverwritten(at)
	}
}

func (p *Pad) clearIfOverwritten(place uint32) {
	store, found := p.unsetStores[place]
	if !found || p.bitsAt(place, store.size) == store.bits {
		return
	}
	delete(p.unsetStores, place)
	isUnsetAgain := store.size >= 4 && memory.IsUnsetWord(binary.LittleEndian.Uint32(p.bytes[place:]))
	if !isUnsetAgain {
		p.ChangeFlags(p.PointerTo(place), store.size, Unset, 0)
	}
}

// EndNest follows a nest with hoisted stores. Any call will do, since none holds one.
func (p *Pad) EndNest() {
	if len(p.unsetStores) > 0 {
		p.findOverwritten(0, memory.Size)
		p.unsetStores = nil
	}
}
