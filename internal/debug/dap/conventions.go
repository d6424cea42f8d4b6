package dap

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
)

// conventions are how the editor counts and names. The zero value is the protocol's default.
type conventions struct {
	lineShift, columnShift int // from ours to the editor's
	usesURIs               bool
}

// conventionsOf reads an initialize request, in which a missing number does not mean false.
func conventionsOf(request []byte) (c conventions) {
	var sent struct {
		Arguments struct {
			LinesStartAt1, ColumnsStartAt1 *bool
			PathFormat                     string
		}
	}
	_ = json.Unmarshal(request, &sent) // it has been decoded once
	shift := func(startsAt1 *bool) int {
		if startsAt1 != nil && !*startsAt1 {
			return -1
		}
		return 0
	}
	return conventions{shift(sent.Arguments.LinesStartAt1), shift(sent.Arguments.ColumnsStartAt1), sent.Arguments.PathFormat == "uri"}
}

// editorPath returns an absolute path as the editor names it.
func (c conventions) editorPath(path string) string {
	if !c.usesURIs {
		return path
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// ownPath returns the path in a file URI, and any other as it is.
func ownPath(name string) string {
	uri, err := url.Parse(name)
	if err != nil || uri.Scheme != "file" {
		return name
	}
	if afterSlash := strings.TrimPrefix(uri.Path, "/"); filepath.VolumeName(afterSlash) != "" {
		return filepath.FromSlash(afterSlash)
	}
	return filepath.FromSlash(uri.Path)
}
