package native

import (
	"slices"
	"strconv"
	"strings"

	"swsim/internal/host/lazy"
)

// Preprocess returns a file of C or C++ as the compiler would see it, under some further flags.
func Preprocess(path string, language Language, settings Settings, flags ...string) ([]byte, error) {
	cc, err := findCompiler(language)
	if err != nil {
		return nil, err
	}
	return cc.preprocess(path, language, slices.Concat(settings.Flags, flags), settings)
}

// includeMarker matches the line with which preprocessed text enters a header that is not the system's.
var includeMarker = lazy.Regexp(`(?m)^# 1 (".*") 1$`)

// Included returns the program's own headers in preprocessed text.
func Included(text []byte) (paths []string) {
	for _, match := range includeMarker().FindAllSubmatch(text, -1) {
		if path, err := strconv.Unquote(string(match[1])); err == nil && !strings.HasPrefix(path, HeaderDir) && !strings.HasPrefix(path, "<") {
			paths = append(paths, path)
		}
	}
	return paths
}

// Included returns those that swsim has read in compiling the object.
func (o *Object) Included() []string {
	if o.source == nil {
		return nil
	}
	return Included(o.source.Text)
}
