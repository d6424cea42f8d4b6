package decoder

import (
	"slices"

	"swsim/internal/host/lazy"
)

var proFormats = [][]format{
	opening(func() block { return new(proReports) }, "UNIT_S", "slave core ", "Exception Vector"),
}

// proReports sorts the lines of the SW26010-Pro into reports. Nodes that fail
// together write at the same time, so the lines of their reports are mixed.
type proReports struct {
	reports []*proReport
	starts  []position
}

// maxMixedReports bounds the search for the report that a line belongs to.
const maxMixedReports = 1000

var (
	unitLine   = lazy.Regexp(`UNIT_(SCORE|SARRAY) exception(?:.*?array=(\d+))?(?:, core_map=(0x[0-9a-f]+),)?(?:.* on cpu (\w+)\.)?`)
	coreLine   = lazy.Regexp(`(?:on node (\w+) )?slave core (\d+): ([^,]*), (?:vector=(\w*)(?:, )?|PC=)(?:PC=)?(?:(0x\w*)(?:: (.*?)\.?$)?)?`)
	vectorLine = lazy.Regexp(`Exception Vector=(0x[0-9a-f]+)(\.?)`)
)

func (g *proReports) take(l line) bool {
	if !l.hasKeyword {
		return false
	}
	if m := unitLine().FindStringSubmatch(l.text); m != nil {
		return g.takeUnit(m, l)
	}
	if m := coreLine().FindStringSubmatch(l.text); m != nil {
		return g.takeCore(m, l)
	}
	if m := vectorLine().FindStringSubmatch(l.text); m != nil {
		return g.takeVector(m, l)
	}
	return false
}

// start begins a report. It returns nil if there is no room for one.
func (g *proReports) start(l line) *proReport {
	if len(g.reports) == maxMixedReports {
		return nil
	}
	r := &proReport{node: unknown}
	g.starts = append(g.starts, l.at)
	g.reports = append(g.reports, r)
	return r
}

func (g *proReports) takeUnit(m []string, l line) bool {
	r := g.start(l)
	if r == nil {
		return false
	}
	mask, _ := parseHex(m[3])
	r.unit = m[1]
	r.array = parseNumber(m[2])
	r.mask = CPESet(mask)
	r.node = parseNode(m[4])
	return true
}

func (g *proReports) takeCore(m []string, l line) bool {
	cpe, ok := parseCPE(m[2])
	if !ok {
		return false
	}
	node := parseNode(m[1])
	r := g.awaitingCore(node, cpe)
	if r == nil {
		r = g.start(l)
	}
	if r == nil {
		return false
	}
	if node != unknown {
		r.node = node
	}
	c := proCore{fault: fault{cpe: cpe}, unit: m[3], detail: m[6]}
	c.vector, _ = parseHex(m[4])
	c.pc, c.hasPC = parsePC(m[5])
	r.cores = append(r.cores, c)
	return true
}

// awaitingCore returns the report that lacks the line of a CPE, or nil. A line
// that names no node can only continue the latest.
func (g *proReports) awaitingCore(node, cpe int) *proReport {
	lacks := func(r *proReport) bool {
		return !slices.ContainsFunc(r.cores, func(c proCore) bool { return c.cpe == cpe })
	}
	for _, r := range g.reports {
		if node != unknown && r.node == node && r.mask.Has(cpe) && lacks(r) {
			return r
		}
	}
	if len(g.reports) == 0 {
		return nil
	}
	last := g.reports[len(g.reports)-1]
	sameNode := node == unknown || last.node == unknown || last.node == node
	if sameNode && lacks(last) && (last.vector == 0 || last.mask.Has(cpe)) {
		return last
	}
	return nil
}

func (g *proReports) takeVector(m []string, l line) bool {
	r := g.awaitingVector()
	if r == nil {
		r = g.start(l)
	}
	if r == nil {
		return false
	}
	// Without its full stop, a vector may have lost zeros and name other bits.
	if m[2] != "" || l.ended {
		vector, _ := parseHex(m[1])
		r.vector |= vector
	}
	return true
}

// awaitingVector returns the report that a vector line belongs to, or nil. The
// line names no node, so reports get theirs in order.
func (g *proReports) awaitingVector() *proReport {
	if len(g.reports) == 0 {
		return nil
	}
	last := g.reports[len(g.reports)-1]
	if last.vector == 0 && last.cores != nil {
		return last
	}
	for _, r := range g.reports {
		if r.mask != 0 && r.vector == 0 && r.cores == nil {
			return r
		}
	}
	if last.vector == 0 || last.mask != 0 {
		return last
	}
	return nil
}

// explain has nothing to add to what the parts say.
func (g *proReports) explain(*Event) {}

func (g *proReports) parts() (records []numberedRecord) {
	for i, r := range g.reports {
		records = append(records, numberedRecord{r, g.starts[i]})
	}
	return records
}
