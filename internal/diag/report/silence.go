package report

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/host/lazy"
)

var (
	silencer    = lazy.Regexp(`(?i)swsim:\s*ignore[ \t]+([a-z-]+(?:\s*,\s*[a-z-]+)*)`)
	onlyComment = lazy.Regexp(`(?i)^(\s*(!|//|/\*)|[c*])\s*swsim:`)
)

// isSilenced reports whether "swsim: ignore CODE" stands on the line of f, or
// alone in a comment on the line above.
func isSilenced(f *diag.Finding) bool {
	if !f.Pos.IsValid() {
		return false
	}
	names := func(line string) bool {
		match := silencer().FindStringSubmatch(line)
		return match != nil && slices.ContainsFunc(strings.Split(match[1], ","), func(name string) bool {
			return strings.EqualFold(strings.TrimSpace(name), string(f.Code))
		})
	}
	above := f.Pos.File.Line(int(f.Pos.Line) - 1)
	return names(f.Pos.File.Line(int(f.Pos.Line))) || onlyComment().MatchString(above) && names(above)
}
