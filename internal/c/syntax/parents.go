package syntax

import (
	"path/filepath"
	"strings"

	"swsim/internal/lazy"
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
