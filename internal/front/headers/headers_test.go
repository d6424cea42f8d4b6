package headers_test

import (
	"io/fs"
	"maps"
	"regexp"
	"strings"
	"testing"

	"swsim/internal/front/headers"
	"swsim/internal/rt/accrt"
	"swsim/internal/rt/libc"
	"swsim/internal/rt/pthread"
)

// A function that a standard header declares must link, if only to be refused.
func TestDeclaredFunctionsExist(t *testing.T) {
	comments := regexp.MustCompile(`(?s)/\*.*?\*/`)
	declarations := regexp.MustCompile(`(?m)^(?:const |struct |unsigned |long )*(?:int|long|void|char|float|double|FILE|DIR|tm|\w+_t) [^{;]*\);$`)
	function := regexp.MustCompile(`(\w+)\(`)
	functions, checked := maps.Clone(libc.Library().Functions), 0
	maps.Copy(functions, pthread.Library().Functions)
	maps.Copy(functions, accrt.Library().Functions)
	for name := range strings.FieldsSeq(`ctype.h dirent.h execinfo.h fcntl.h fenv.h getopt.h inttypes.h libgen.h locale.h malloc.h math.h omp.h
		pthread.h sched.h setjmp.h signal.h stdio.h stdlib.h string.h strings.h time.h unistd.h
		sys/mman.h sys/resource.h sys/stat.h sys/time.h sys/timeb.h sys/times.h sys/wait.h`) {
		text, err := fs.ReadFile(headers.FS, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range declarations.FindAllString(comments.ReplaceAllString(string(text), ""), -1) {
			for _, match := range function.FindAllStringSubmatch(declaration, -1) {
				if checked++; functions[match[1]] == nil {
					t.Errorf("%s declares %s, which the C library lacks", name, match[1])
				}
			}
		}
	}
	if checked < 300 {
		t.Errorf("found only %d declarations", checked)
	}
}
