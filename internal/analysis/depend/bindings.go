package depend

import (
	"iter"
	"maps"
)

// bindings map Nodes to what is known of them. Copies share their pages until they
// change them, so a branch pays little for the variables that it leaves alone.
type bindings struct {
	pages map[int]*page
	owned map[int]bool // the pages that no copy shares
}

// A page holds the bindings of pageSize Nodes with neighbouring serials.
type page struct{ of map[*Node]binding }

const pageSize = 32

func newBindings() *bindings { return &bindings{map[int]*page{}, map[int]bool{}} }

func (b *bindings) clone() *bindings {
	clear(b.owned)
	return &bindings{maps.Clone(b.pages), map[int]bool{}}
}

func (b *bindings) lookup(n *Node) (x binding, bound bool) {
	if p := b.pages[n.serial/pageSize]; p != nil {
		x, bound = p.of[n]
	}
	return x, bound
}

func (b *bindings) get(n *Node) binding {
	x, _ := b.lookup(n)
	return x
}

// own returns the page of n, to be changed.
func (b *bindings) own(n *Node) map[*Node]binding {
	number := n.serial / pageSize
	if shared := b.pages[number]; shared == nil {
		b.pages[number] = &page{map[*Node]binding{}}
	} else if !b.owned[number] {
		b.pages[number] = &page{maps.Clone(shared.of)}
	}
	b.owned[number] = true
	return b.pages[number].of
}

func (b *bindings) set(n *Node, x binding) { b.own(n)[n] = x }

func (b *bindings) remove(n *Node) {
	of := b.own(n)
	delete(of, n)
	if len(of) == 0 {
		delete(b.pages, n.serial/pageSize)
	}
}

func (b *bindings) removeIf(test func(*Node) bool) {
	for n := range b.all() {
		if test(n) {
			b.remove(n)
		}
	}
}

func (b *bindings) all() iter.Seq2[*Node, binding] { return b.unsharedWith(&bindings{}) }

// unsharedWith yields the bindings that other may not have. They may be changed meanwhile.
func (b *bindings) unsharedWith(other *bindings) iter.Seq2[*Node, binding] {
	return func(yield func(*Node, binding) bool) {
		for number, p := range b.pages {
			if p == other.pages[number] {
				continue
			}
			for n, x := range p.of {
				if !yield(n, x) {
					return
				}
			}
		}
	}
}
