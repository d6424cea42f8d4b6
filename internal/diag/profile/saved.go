package profile

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"swsim/internal/diag/report"
)

// savedVersion is that of the format. Users keep these files, so later releases must read each version.
const savedVersion = 1

// A Saved profile is what two runs are compared by. It goes by routines, since edits move lines
// and turn loops into regions.
type Saved struct {
	Version int     `json:"swsimProfile"`
	Chip    string  `json:"chip"`
	Seconds float64 `json:"estimatedSeconds"`
	// Routines has the seconds of each with its regions, and of each spawned function.
	Routines map[string]float64 `json:"routines"`
}

func (p *Profile) saved() *Saved {
	s := &Saved{savedVersion, p.Chip.Name, float64(p.Cycles) / p.Chip.Hz, map[string]float64{}}
	if p.KernelsOnly {
		s.Seconds = float64(p.kernelCycles()) / p.Chip.Hz
	}
	for _, routine := range p.Routines {
		s.Routines[routine.Name] += float64(routine.Cycles) / p.Chip.Hz
	}
	for _, k := range p.Kernels {
		s.Routines[k.Name] += k.Seconds(p.Chip)
	}
	return s
}

// Save writes what ReadSaved reads.
func (p *Profile) Save(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(p.saved())
}

// ReadSaved reads the file of an earlier run.
func ReadSaved(path string) (*Saved, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var s Saved
	err = json.Unmarshal(text, &s)
	switch {
	case err != nil || s.Version == 0:
		return nil, fmt.Errorf("%s is not a profile that --save-profile has written", path)
	case s.Version > savedVersion:
		return nil, fmt.Errorf("%s has format version %d, which needs a newer swsim", path, s.Version)
	}
	return &s, nil
}

// WriteComparison prints the routines whose time has changed most since an earlier run.
func (p *Profile) WriteComparison(w io.Writer, before *Saved) error {
	out := bufio.NewWriter(w)
	now := p.saved()
	change := func(name string) float64 {
		return max(now.Routines[name]-before.Routines[name], before.Routines[name]-now.Routines[name])
	}
	all := maps.Clone(now.Routines)
	maps.Copy(all, before.Routines)
	names := slices.SortedFunc(maps.Keys(all), func(a, b string) int { return cmp.Or(cmp.Compare(change(b), change(a)), cmp.Compare(a, b)) })
	fmt.Fprintf(out, "\nThe estimates beside those of the saved run on the %s:", report.Printable(before.Chip))
	table := newTable(out, "before\tnow\ttimes as fast\t  routine, with its regions")
	writeChange(table, before.Seconds, now.Seconds, "the whole run")
	for _, name := range names[:min(len(names), maxRows)] {
		if change(name) > before.Seconds/1000 {
			writeChange(table, before.Routines[name], now.Routines[name], report.Printable(name))
		}
	}
	table.Flush()
	return out.Flush()
}

func writeChange(table io.Writer, before, now float64, name string) {
	gain := "-"
	if before > 0 && now > 0 {
		gain = fmt.Sprintf("%.2f", before/now)
	}
	fmt.Fprintf(table, "%s\t%s\t%s\t  %s\n", duration(before), duration(now), gain, name)
}
