// Mutate plants one fault at a time in correct programs, and counts those that swsim finds.
//
//	go run ./bench/mutate testprogs/kernels/*
//
// Each folder is a program, as in package testprogs. It runs on both chips, unless its flags name one.
// A mutant counts as found if an error or a warning, or a note of one, is on a right line; see [blame].
// Every mutant is taken to be able to change a result, unless a comment on its line says why it cannot:
//
//	reply = 0; // harmless: no-reset (it is still 0)
package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
)

// A survey judges mutants, and counts their verdicts.
type survey struct {
	only    *regexp.Regexp // matches "FILE:LINE: FAULT on CHIP"
	verbose bool
	out     io.Writer
	counts  map[verdict]int
}

func main() {
	only := pflag.String("only", "", "judge the mutants whose \"FILE:LINE: FAULT on CHIP\" matches `REGEXP`")
	verbose := pflag.BoolP("verbose", "v", false, "print every mutant, with its findings")
	pflag.Parse()
	if err := run(pflag.Args(), *only, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(dirs []string, only string, verbose bool) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	s := &survey{only: pattern, verbose: verbose, out: os.Stdout, counts: map[verdict]int{}}
	for _, dir := range dirs {
		if err := s.judgeKernel(context.Background(), dir); err != nil {
			return err
		}
	}
	for _, v := range slices.Sorted(maps.Keys(s.counts)) {
		fmt.Printf("%5d %s\n", s.counts[v], v)
	}
	hits := s.counts[found] + s.counts[explored]
	all := hits + s.counts[wrongLine] + s.counts[missed]
	if all == 0 {
		return fmt.Errorf("no harmful mutant was made: name the folders of some programs")
	}
	fmt.Printf("%d of %d that could change a result are found: %.1f%%\n", hits, all, 100*float64(hits)/float64(all))
	return nil
}

func (s *survey) judgeKernel(ctx context.Context, dir string) error {
	k, err := readKernel(dir)
	if err != nil {
		return err
	}
	for _, chip := range k.chips() {
		findings, err := k.run(ctx, nil, chip, 0)
		if err != nil {
			return err
		}
		if len(findings) > 0 {
			return fmt.Errorf("%s is not clean on the %s: %s", dir, chip, findings[0].Message)
		}
		for _, m := range k.allMutants() {
			if err := s.judge(ctx, m, chip); err != nil {
				return fmt.Errorf("%s: %w", m, err)
			}
		}
	}
	return nil
}

func (k *kernel) allMutants() (mutants []*mutant) {
	for _, file := range slices.Sorted(maps.Keys(k.sources)) {
		for i := range faults {
			mutants = append(mutants, k.mutants(file, &faults[i])...)
		}
	}
	return mutants
}

func (s *survey) judge(ctx context.Context, m *mutant, chip string) error {
	title := fmt.Sprint(m, " on ", chip)
	if !s.only.MatchString(title) {
		return nil
	}
	v, findings, err := m.judge(ctx, chip)
	if err != nil {
		return err
	}
	s.counts[v]++
	if !s.verbose && (v == found || v == harmless) {
		return nil
	}
	fmt.Fprintf(s.out, "%s: %s\n", title, v)
	return report.New(&diag.List{Findings: findings}, nil).WriteFindings(s.out, false)
}
