package check

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/lazy"
)

// The directives are also found in the text of the files, with no front end. Each
// region there must end up with a verdict, whatever has kept it from being compiled.

// anySpace includes the wide and no-break spaces, which make a directive an error.
const anySpace = `[\s\p{Zs}]`

func spaced(pattern string) func() *regexp.Regexp {
	return lazy.Regexp(strings.ReplaceAll(pattern, "~", anySpace))
}

var (
	directivePattern = spaced(`(?i)(?:^~*(?:[!c*]\$acc|#~*pragma~+acc\b)|\b_Pragma~*\(~*"acc\b)(&?)~*(\w*)`)
	conditionPattern = spaced(`^~*#~*(if|elif|else|endif)`)
	definePattern    = spaced(`^~*#~*define\b`)
	markerPattern    = spaced(`^~*#~*(?:line)?~*(\d+)(?:~+"([^"]*)")?`)
	commentPattern   = lazy.Regexp(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|(?s:/\*.*?\*/)`)
)

// A written directive is one as it stands in the text of a file.
type written struct {
	pos      source.Pos
	lastLine int32
	// compiled is where the front end places it, which #line may change.
	compiled  source.Pos
	isRegion  bool
	regions   int        // that its file has up to here
	condition source.Pos // of the innermost #if around it, if any
	isNamed   bool       // its file is at or under a path that the user has named
}

// scan returns the directives of a file.
func scan(f *source.File, isNamed bool) (list []*written) {
	if !bytes.Contains(f.Text, []byte("acc")) && !bytes.Contains(bytes.ToLower(f.Text), []byte("$acc")) {
		return nil
	}
	isFortran := build.KindOf(f.Name) == build.Fortran || bytes.Contains(bytes.ToLower(f.Text), []byte("$acc"))
	lines := f.Lines()
	if !isFortran {
		lines = source.NewFile(f.Name, withoutComments(f.Text)).Lines()
	}
	var conditions []source.Pos
	renamed, shift, regions := f, 0, 0
	continued, inMacro := false, false
	for i, line := range lines {
		pos := f.Pos(i+1, len(line)-len(bytes.TrimLeft(line, " \t"))+1)
		inMacro = inMacro && continued || definePattern().Match(line)
		if match := conditionPattern().FindSubmatch(line); match != nil {
			conditions = nest(conditions, string(match[1]), pos)
		}
		if match := markerPattern().FindSubmatch(line); match != nil && !isFortran {
			next, _ := strconv.Atoi(string(match[1]))
			shift = next - (i + 2)
			if len(match[2]) > 0 {
				renamed = &source.File{Name: string(match[2])}
			}
		}
		match := directivePattern().FindSubmatch(line)
		switch goesOn := len(list) > 0 && int(list[len(list)-1].lastLine) == i && continued; {
		case inMacro:
		case goesOn, match != nil && len(match[1]) > 0 && len(list) > 0:
			list[len(list)-1].lastLine = pos.Line
		case match != nil:
			d := &written{pos: pos, lastLine: pos.Line, compiled: renamed.Pos(i+1+shift, int(pos.Col)), isRegion: startsRegion(string(match[2])), isNamed: isNamed}
			if d.isRegion {
				regions++
			}
			d.regions = regions
			if len(conditions) > 0 {
				d.condition = conditions[len(conditions)-1]
			}
			list = append(list, d)
		}
		continued = bytes.HasSuffix(line, []byte(`\`)) || match != nil && isFortran && bytes.HasSuffix(bytes.TrimSpace(line), []byte("&"))
	}
	return list
}

func startsRegion(word string) bool {
	return slices.Contains([]string{"parallel", "kernels", "serial"}, strings.TrimSuffix(strings.ToLower(word), "loop"))
}

// nest returns the conditions that are open after a line of the preprocessor.
func nest(open []source.Pos, keyword string, pos source.Pos) []source.Pos {
	if keyword != "if" && len(open) > 0 {
		open = open[:len(open)-1]
	}
	if keyword != "endif" {
		open = append(open, pos)
	}
	return open
}

// withoutComments blanks the comments of C, and keeps its lines.
func withoutComments(text []byte) []byte {
	return commentPattern().ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] != '/' {
			return match
		}
		return bytes.Map(func(r rune) rune {
			if r == '\n' {
				return r
			}
			return ' '
		}, match)
	})
}
