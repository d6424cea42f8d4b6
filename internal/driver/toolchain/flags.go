package toolchain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
)

// A rule handles some of a tool's flags, whose syntax is too irregular for a
// flag library. Each of the space-separated names is one of
//
//	-flag    just that
//	-flag*   a prefix, whose value is the rest
//	-flag_   a flag whose value is the next argument
//	-flag:   either of those two
type rule[T any] struct {
	names string
	apply func(target *T, value string) error
}

func ignore[T any](*T, string) error { return nil }

// refuse is for flags that would change the result, and that swsim cannot honour.
func refuse[T any](why string) func(*T, string) error {
	return func(*T, string) error { return errors.New(why) }
}

// applyFlag applies the first rule that matches args[0], and returns the
// arguments that are left.
func applyFlag[T any](rules []rule[T], target *T, args []string) ([]string, error) {
	arg, rest := args[0], args[1:]
	var known []string
	for _, r := range rules {
		for pattern := range strings.FieldsSeq(r.names) {
			name := strings.TrimRight(pattern, "*_:")
			form := pattern[len(name):]
			known = append(known, name)
			value, hasPrefix := strings.CutPrefix(arg, name)
			switch {
			case !hasPrefix, value != "" && (form == "" || form == "_"):
				continue
			case value == "" && (form == "_" || form == ":"):
				if len(rest) == 0 {
					return nil, fmt.Errorf("%s needs a value", arg)
				}
				value, rest = rest[0], rest[1:]
			}
			if err := r.apply(target, value); err != nil {
				return nil, fmt.Errorf("%s: %w", strings.Join(args[:len(args)-len(rest)], " "), err)
			}
			return rest, nil
		}
	}
	slices.Sort(known)
	if near := diag.Nearest(arg, known); near != "" {
		return nil, fmt.Errorf("unknown flag %s; the nearest known one is %s", arg, near)
	}
	return nil, fmt.Errorf("unknown flag %s", arg)
}
