package syntax

import (
	"path"
	"path/filepath"
	"strings"

	"swsim/internal/host/lazy"
)

// cc shortens "link/../x.h" to "x.h", which is another file than the system would open. So it
// never sees a ".." in a path: parentMarker stands in for it in the names of files and
// folders, and in directives, since a macro may name the header.
const parentMarker = "__swsim_parent"

var parentElement = lazy.Regexp(`(^|[^.])\.\./`)

// hideParents replaces each "../" in the text of directives.
func hideParents(text string) string {
	for strings.Contains(text, "../") && parentElement().MatchString(text) { // the matches in "../../" overlap
		text = parentElement().ReplaceAllString(text, "${1}"+parentMarker+"/")
	}
	return text
}

// hideParentsOfPath is hideParents for the path of a file or a folder.
func hideParentsOfPath(path string) string {
	return strings.TrimSuffix(hideParents(filepath.ToSlash(path)+"/"), "/")
}

// showParents undoes both.
func showParents(text string) string { return strings.ReplaceAll(text, parentMarker, "..") }

// cc looks for a header beside the file that a #line names, and gcc beside the real one. So in src/p.c,
// `#line 1 "gen/p.y"` becomes `#line 1 "src/__swsim_line_gen__swsim_slashp.y"`.
const (
	lineMarker  = "__swsim_line_"
	slashMarker = "__swsim_slash"
)

// anchorLineName puts the name in a #line into the folder of the file that holds the directive.
func anchorLineName(directive, file string) string {
	before, rest, _ := strings.Cut(directive, `"`)
	name, after, isQuoted := strings.Cut(rest, `"`)
	folder, _ := path.Split(hideParentsOfPath(file))
	if !isQuoted || strings.ContainsAny(folder, `"\`) {
		return directive
	}
	return before + `"` + folder + lineMarker + strings.ReplaceAll(name, "/", slashMarker) + `"` + after
}

// lineName undoes that in a file's name, or in the string that __FILE__ makes of it.
func lineName(text string) string {
	folder, name, isAnchored := strings.Cut(text, lineMarker)
	if !isAnchored {
		return text
	}
	if strings.HasPrefix(folder, `"`) {
		name = `"` + name
	}
	return strings.ReplaceAll(name, slashMarker, "/")
}
