package gfmod

import (
	"bytes"
	"slices"
	"strconv"
)

// maxDepth limits the nesting of lists.
const maxDepth = 1000

// A node is a word, a number, a quoted string or a list. What a damaged file
// lacks is the zero node, so nothing that reads the tree can fail.
type node struct {
	text  string
	items []node
}

func (n node) at(i int) node {
	if i >= len(n.items) {
		return node{}
	}
	return n.items[i]
}

// from returns the items from number i on.
func (n node) from(i int) []node { return n.items[min(i, len(n.items)):] }

func (n node) number() int {
	value, _ := strconv.Atoi(n.text)
	return value
}

func (n node) isEmpty() bool { return n.text == "" && len(n.items) == 0 }

// has reports whether a list holds any of some words.
func (n node) has(words ...string) bool {
	return slices.ContainsFunc(n.items, func(item node) bool { return slices.Contains(words, item.text) })
}

// records cuts a list into runs of a length.
func (n node) records(length int) (runs []node) {
	for run := range slices.Chunk(n.items, length) {
		runs = append(runs, node{items: run})
	}
	return runs
}

// parse returns the list of all that text holds.
func parse(text []byte) (tree node, ok bool) {
	open := []node{{}}
	for len(text) > 0 && len(open) <= maxDepth {
		var item node
		switch text[0] {
		case ' ', '\n', '\r':
			text = text[1:]
			continue
		case '(':
			open = append(open, node{})
			text = text[1:]
			continue
		case ')':
			if len(open) == 1 {
				return node{}, false
			}
			item = open[len(open)-1]
			open = open[:len(open)-1]
			text = text[1:]
		case '\'':
			item.text, text = quoted(text[1:])
		default:
			length := bytes.IndexAny(text, " \n\r()")
			if length < 0 {
				length = len(text)
			}
			item.text = string(text[:length])
			text = text[length:]
		}
		list := &open[len(open)-1]
		list.items = append(list.items, item)
	}
	return open[0], len(open) == 1
}

// quoted reads a string after its opening quote. A quote inside it is doubled.
func quoted(text []byte) (value string, rest []byte) {
	var all []byte
	for {
		part, after, _ := bytes.Cut(text, []byte("'"))
		all = append(all, part...)
		if !bytes.HasPrefix(after, []byte("'")) {
			return string(all), after
		}
		all = append(all, '\'')
		text = after[1:]
	}
}
