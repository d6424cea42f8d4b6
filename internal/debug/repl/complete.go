package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"swsim/internal/debug/expr"
)

// A completer returns the words that can follow the given arguments of a command.
type completer func(r *REPL, before []string) []string

// Complete returns the ways to finish the word that ends at a position, counted in runes.
func (r *REPL) Complete(line string, pos int) (head string, words []string, tail string) {
	runes := []rune(line)
	typed, tail := string(runes[:pos]), string(runes[pos:])
	start := strings.LastIndexAny(typed, " \t") + 1
	before := strings.Fields(typed[:start])
	var candidates []string
	if len(before) == 0 {
		candidates = commandNames(commands, " ")
	} else if c, err := findCommand(commands, strings.Split(before[0], "/")[0], ""); err == nil && c.complete != nil {
		candidates = c.complete(r, before[1:])
	}
	matching := func(start int) []string {
		return slices.DeleteFunc(slices.Clone(candidates), func(word string) bool { return !strings.HasPrefix(word, typed[start:]) })
	}
	if words = matching(start); len(words) == 0 && len(before) > 0 {
		// The word may be the end of an expression.
		start = len(strings.TrimRightFunc(typed, func(c rune) bool { return c == '_' || c == '$' || unicode.IsLetter(c) || unicode.IsDigit(c) }))
		words = matching(start)
	}
	slices.Sort(words)
	return typed[:start], slices.Compact(words), tail
}

func completeExpression(r *REPL, _ []string) []string {
	names := r.frame().Names()
	for _, name := range expr.Functions() {
		names = append(names, name+"(")
	}
	return names
}

func completeLocation(r *REPL, before []string) []string {
	switch {
	case slices.Contains(before, "if"):
		return completeExpression(r, nil)
	case len(before) > 0 && before[0] != "all":
		return []string{"cpe ", "mpe ", "rank ", "if "}
	}
	words := r.Session.Functions()
	for _, file := range r.Session.Files() {
		words = append(words, filepath.Base(file.Name)+":")
	}
	return words
}

func completePath(*REPL, []string) (names []string) {
	entries, _ := os.ReadDir(".") // without them there is nothing to offer
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func completeWords(words ...string) completer {
	return func(_ *REPL, before []string) []string {
		if len(before) > 0 {
			return nil
		}
		return words
	}
}
