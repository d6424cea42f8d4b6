//go:build unix

package ospath

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// enterTree makes folders, files and links, and enters them through a link.
func enterTree(t *testing.T) (top string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(err)
	must(os.MkdirAll(top+"/a/b/a", 0o777))
	for _, dir := range []string{"", "/a", "/a/b"} {
		must(os.WriteFile(top+dir+"/file", nil, 0o666))
		for name, target := range map[string]string{"deep": top + "/a/b", "up": "..", "alias": "deep/../file", "dangling": "deep/../new", "cycle": "cycle"} {
			must(os.Symlink(target, top+dir+"/"+name))
		}
	}
	t.Chdir(top + "/deep")
	return top
}

func TestPathsKeepTheirMeaning(t *testing.T) {
	enterTree(t)
	elements := []string{"a", "b", "file", "deep", "up", "alias", "dangling", "cycle", "missing", "..", "..", ".", ""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		parts := []string{"."}
		for range 1 + random.IntN(4) {
			parts = append(parts, elements[random.IntN(len(elements))])
		}
		path := strings.Join(parts, "/")
		want, wantErr := os.Stat(path)
		absolute, _ := Abs(path)
		for _, form := range []string{Clean(path), absolute, Identity(path)} {
			got, err := os.Stat(form)
			if (err == nil) != (wantErr == nil) || err == nil && !os.SameFile(got, want) {
				t.Fatalf("%s (%v) became %s (%v)", path, wantErr, form, err)
			}
		}
	}
}

func TestSpellings(t *testing.T) {
	top := enterTree(t)
	for _, c := range []struct{ got, want string }{
		{Clean("./a//../file"), "file"},
		{Clean("deep/../file"), "deep/../file"},
		{Clean("../../file"), "../../file"},
		{Clean("/.."), "/"},
		{Join("a", "/etc"), "/etc"},
		{Dir("file"), "."},
		{Dir("/file"), "/"},
		{Dir("missing/file"), "missing"},
		{Dir("deep/../file"), "deep/.."},
		{Identity("../file"), top + "/a/file"},
		{Identity("dangling"), top + "/a/new"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
