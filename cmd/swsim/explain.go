package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/explain"
)

func init() {
	register(command{
		name: "explain", operands: "[CODE]", summary: "say what a finding means, with an example and its fix",
		help:     "The code stands in brackets at the end of a finding's first line. With none, all are listed.",
		examples: []string{"swsim explain copy-unwritten"},
		setup:    func(*pflag.FlagSet) action { return explainCodes },
	})
}

func explainCodes(e *env, codes []string) (int, error) {
	if len(codes) == 0 {
		for _, topic := range explain.Topics() {
			fmt.Fprintf(e.stdout, "%-16s %s\n", topic.Code, topic.Summary)
		}
	}
	for _, code := range codes {
		topic := explain.Lookup(diag.Code(strings.ToLower(strings.Trim(code, "[]"))))
		if topic.Code == "" {
			return 0, fmt.Errorf("unknown code %q%s (`swsim explain` lists them)", code, suggest(code, codeNames()))
		}
		fmt.Fprintf(e.stdout, "%s: %s\n\n%s\n", topic.Code, topic.Summary, topic.Text)
	}
	return 0, nil
}

func codeNames() []string {
	var names []string
	for _, topic := range explain.Topics() {
		names = append(names, string(topic.Code))
	}
	return names
}
