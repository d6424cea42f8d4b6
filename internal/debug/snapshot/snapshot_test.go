package snapshot

import (
	"reflect"
	"testing"
)

type setting struct{ n int }

type node struct {
	name    string
	next    *node
	numbers []int64
	byName  map[string]*node
	extra   any
	fixed   *setting
}

func TestRestoreWorksInPlaceAndManyTimes(t *testing.T) {
	leaf := &node{name: "leaf", numbers: make([]int64, 10_000)}
	root := &node{next: leaf, byName: map[string]*node{"leaf": leaf}, extra: struct{ p *int }{new(int)}, fixed: new(setting)}
	leaf.next = root
	hidden := root.extra.(struct{ p *int }).p
	memory, used := make([]byte, 4*chunkSize), int64(10)
	recorder := Recorder{Root: root, Fixed: func(t reflect.Type) bool { return t == reflect.TypeFor[setting]() },
		Memories: []Memory{{Bytes: memory, Used: func(visit func(from, to int64)) { visit(0, used) }}}}
	memory[5], leaf.numbers[9000] = 1, 7
	first := recorder.Take()
	if again := recorder.Take(); again.Size >= chunkSize {
		t.Errorf("an unchanged state takes %d bytes more", again.Size)
	}
	for round := 1; round <= 2; round++ {
		leaf.name, leaf.numbers[9000], leaf.numbers[1], root.next, *hidden, root.fixed.n = "changed", 0, 1, nil, 3, round
		delete(root.byName, "leaf")
		root.byName["new"] = root
		used, memory[5], memory[3*chunkSize] = int64(len(memory)), 2, 2
		recorder.Restore(first)
		if root.next != leaf || leaf.name != "leaf" || leaf.numbers[9000] != 7 || leaf.numbers[1] != 0 || *hidden != 0 ||
			len(root.byName) != 1 || root.byName["leaf"] != leaf || memory[5] != 1 || memory[3*chunkSize] != 0 || root.fixed.n != round {
			t.Fatalf("restore %d left %+v", round, root)
		}
	}
}
