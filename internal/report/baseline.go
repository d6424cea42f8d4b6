package report

import (
	"encoding/json"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Baseline holds the fingerprints of accepted occurrences. For a finding that was saved
// without its occurrences, as the first release saved them, it holds that of the whole cause.
type Baseline map[string]bool

// ReadBaseline loads a baseline, which is a report in JSON.
func ReadBaseline(path string) (Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; make a baseline with --write-baseline %s", err, path)
	}
	var saved jsonReport
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what fails here is no JSON either
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, fmt.Errorf("%s is not a baseline (%w); make one with --write-baseline", path, err)
	}
	if saved.Version != jsonVersion {
		return nil, fmt.Errorf("%s is not a baseline of version %d; make it again with --write-baseline", path, jsonVersion)
	}
	b := Baseline{}
	for _, f := range saved.Findings {
		if f.Occurrences == nil {
			b[f.Fingerprint] = true
		}
		for _, fingerprint := range f.Occurrences {
			b[fingerprint] = true
		}
	}
	return b, nil
}
