package memory

import (
	"runtime"
	"slices"
	"sync/atomic"
)

// ChunkSize is the unit in which a speculation saves linear memory, before its first change.
const ChunkSize = 4 << 10

// ChunkStates holds the state of each chunk. Workers share it.
type ChunkStates [Size / ChunkSize]atomic.Uint32

const (
	unsaved = iota
	beingSaved
	saved
)

// An UndoLog holds the chunks that one worker has saved.
type UndoLog struct {
	numbers []uint32
	// copies holds spare ones past the end of numbers. They are slices, since Go reads through a pointer
	// to test it for nil, and a fresh page that is read before it is written costs two faults.
	copies [][]byte
}

// Save returns once the chunks of a range of memory are saved, in this log or in another.
func (u *UndoLog) Save(states *ChunkStates, memory []byte, place uint32, size int64) {
	if size <= 0 {
		return
	}
	first := place / ChunkSize
	last := uint32((int64(place) + size - 1) / ChunkSize)
	for number := first; number <= last; number++ {
		state := &states[number]
		if state.Load() == unsaved && state.CompareAndSwap(unsaved, beingSaved) {
			copy(u.add(number), memory[number*ChunkSize:])
			state.Store(saved)
		}
	}
	for number := first; number <= last; number++ {
		for states[number].Load() != saved {
			runtime.Gosched()
		}
	}
}

// add returns room for the copy of a chunk.
func (u *UndoLog) add(number uint32) []byte {
	if len(u.numbers) == len(u.copies) {
		u.copies = slices.AppendSeq(u.copies, slices.Chunk(make([]byte, 64*ChunkSize), ChunkSize))
	}
	u.numbers = append(u.numbers, number)
	return u.copies[len(u.numbers)-1]
}

// Size returns the bytes that are saved.
func (u *UndoLog) Size() int64 { return int64(len(u.numbers)) * ChunkSize }

// Restore puts the chunks back.
func (u *UndoLog) Restore(memory []byte) {
	for i, number := range u.numbers {
		copy(memory[number*ChunkSize:], u.copies[i])
	}
}

// Discard empties the log.
func (u *UndoLog) Discard(states *ChunkStates) {
	for _, number := range u.numbers {
		states[number].Store(unsaved)
	}
	u.numbers = u.numbers[:0]
}
