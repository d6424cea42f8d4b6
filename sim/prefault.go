package sim

import (
	"runtime"
	"sync"
)

// Most programs start by filling their arrays on the MPE, and the host then takes
// longer to provide the pages than the program to fill them. A prefaulter asks for
// them on another host core meanwhile.
type prefaulter struct {
	lock    sync.Mutex
	blocks  [][]byte // what is left of each
	taken   int      // bytes, of all the blocks so far
	working bool
	done    sync.WaitGroup
}

const (
	prefaultStep = 512 << 10
	// maxPrefault bounds the memory that is taken for arrays that may never be used.
	maxPrefault = 256 << 20
)

// add takes on the pages of a new object, if it is large and within the bound.
func (p *prefaulter) add(pages []byte) {
	if len(pages) < prefaultStep || runtime.GOMAXPROCS(0) == 1 {
		return
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if len(pages) > maxPrefault-p.taken {
		return
	}
	preferHugePages(pages)
	p.blocks = append(p.blocks, pages)
	p.taken += len(pages)
	if !p.working {
		p.working = true
		p.done.Go(func() {
			for step := p.next(); step != nil; step = p.next() {
				populate(step)
			}
		})
	}
}

// next takes the blocks in turn, since one loop often fills several arrays.
func (p *prefaulter) next() []byte {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.working = len(p.blocks) > 0
	if !p.working {
		return nil
	}
	block := p.blocks[0]
	p.blocks = p.blocks[1:]
	if len(block) > prefaultStep {
		p.blocks = append(p.blocks, block[prefaultStep:])
	}
	return block[:min(len(block), prefaultStep)]
}

// stop drops what is left, and waits until the memory is no longer in use.
func (p *prefaulter) stop() {
	p.lock.Lock()
	p.blocks = nil
	p.lock.Unlock()
	p.done.Wait()
}
