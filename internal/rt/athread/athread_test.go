package athread

import (
	"io/fs"
	"maps"
	"regexp"
	"testing"

	"swsim/internal/front/headers"
	"swsim/internal/rt/libc"
)

// A name that a header declares and the library lacks would be a link error in
// a correct program.
func TestHeadersDeclareOnlyWhatExists(t *testing.T) {
	forms := []struct {
		pattern string
		names   []string
	}{
		{`(?m)^(?:int|void|unsigned \w+) \*?(\w+)\(`, []string{"$1"}},
		{`(?m)^__SWSIM_CALL\((\w+)`, []string{"CRTS_$1", "athread_$1"}},
		{`(?m)^__SWSIM_DMA\((\w+)`, []string{"CRTS_dma_$1", "athread_dma_${1}_stride"}},
		{`(?m)^__SWSIM_DMA_COLLECTIVE\((\w+)`, []string{"CRTS_dma_${1}_coll", "athread_dma_${1}_stride_coll"}},
		{`(?m)^__SWSIM_CAST\((\w+)`, []string{"CRTS_rma_$1", "athread_rma_${1}_other"}},
		{`(?m)^__SWSIM_SCOPE\((\w+)`, []string{"CRTS_ssync_$1", "CRTS_smutex_lock_$1", "athread_smutex_unlock_$1"}},
	}
	var text []byte
	for _, name := range []string{"sunway/mpe.h", "sunway/cpe.h", "dma.h", "crts.h"} {
		header, err := fs.ReadFile(headers.FS, name)
		if err != nil {
			t.Fatal(err)
		}
		text = append(text, header...)
	}
	functions := Library().Functions
	maps.Copy(functions, libc.Library().Functions)
	for _, form := range forms {
		re := regexp.MustCompile(form.pattern)
		matches := re.FindAllSubmatchIndex(text, -1)
		if len(matches) == 0 {
			t.Errorf("no declaration matches %s", form.pattern)
		}
		for _, match := range matches {
			for _, template := range form.names {
				if name := string(re.Expand(nil, []byte(template), text, match)); functions[name] == nil {
					t.Errorf("%s is declared and not implemented", name)
				}
			}
		}
	}
}
