package machine

import (
	"encoding/binary"
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/ldm"
)

// objectGap keeps main-memory objects apart, so that a pointer without an
// identity that runs off one does not land in the next.
const objectGap = 64

// A Static is a Global with its address.
type Static struct {
	Global *ir.Global
	Start  Pointer
	// ForMPE is the MPE's own copy of a variable that each core has, or Start.
	ForMPE Pointer
}

// Place gives each global its address, and reports those that do not fit.
func (image *Image) Place(globals []*ir.Global, chip Chip, diags *diag.List) map[*ir.Global]Static {
	image.staticEnd, image.ldmEnd, image.privateEnd = SharedSegment+staticStart, ldm.Reserved, PrivateStart
	add := func(g *ir.Global, end *int64, gap int64) Pointer {
		addr := ldm.RoundUp(*end, max(g.Align, min(gap, 32), 1))
		*end = addr + min(g.Size, 1<<36) + gap
		p := NewPointer(FirstStaticObject+uint32(len(image.Statics)), addr)
		image.Statics = append(image.Statics, Static{Global: g, Start: p, ForMPE: p})
		return p
	}
	first := map[*ir.Global]int{}
	for _, g := range globals {
		switch {
		case g.Space == ir.Default:
			first[g] = len(image.Statics)
			add(g, &image.staticEnd, objectGap)
		case g.Overlay == "":
			first[g] = len(image.Statics)
			if g.Space == ir.LDM {
				add(g, &image.ldmEnd, 0)
			} else {
				add(g, &image.privateEnd, objectGap)
				forMPE := add(g, &image.staticEnd, objectGap)
				image.Statics[first[g]].ForMPE = forMPE
			}
		}
	}
	overlayStart, overlayEnds := image.ldmEnd, map[string]int64{}
	placed := map[*ir.Global]Static{}
	for _, g := range globals {
		if _, done := first[g]; !done {
			end := max(overlayEnds[g.Overlay], overlayStart)
			first[g] = len(image.Statics)
			add(g, &end, 0)
			overlayEnds[g.Overlay], image.ldmEnd = end, max(image.ldmEnd, end)
		}
		placed[g] = image.Statics[first[g]]
	}
	image.checkFit(globals, chip, diags)
	return placed
}

func (image *Image) checkFit(globals []*ir.Global, chip Chip, diags *diag.List) {
	report := func(code diag.Code, space ir.Space, what string, used, limit int64) {
		if used <= limit {
			return
		}
		var largest *ir.Global
		var shares []string
		for _, g := range globals {
			if g.Space != space {
				continue
			}
			if largest == nil || g.Size > largest.Size {
				largest = g
			}
			if g.Size >= used/50 {
				shares = append(shares, fmt.Sprintf("%s: %d bytes", g.Display, g.Size))
			}
		}
		f := diags.Errorf(code, largest.Pos, "%s take %d bytes, and the limit is %d", what, used, limit)
		f.Variable, f.Details = largest.Display, shares
		f.Fix = fmt.Sprintf("make them smaller by %d bytes", used-limit)
	}
	report(diag.LDMOverflow, ir.LDM, "the static variables in LDM", image.ldmEnd, chip.LDMSize)
	report(diag.Limit, ir.Private, "the private variables of a core", image.privateEnd-PrivateStart, (PrivateEnd-PrivateStart)/2)
	report(diag.Limit, ir.Default, "the static variables", image.staticEnd-SharedSegment-staticStart, MaxData)
}

// loadStatics creates the static objects and gives them their initial values.
func (m *Machine) loadStatics() {
	starts := map[*ir.Global]Pointer{}
	for _, s := range m.Image.Statics {
		if _, ok := starts[s.Global]; !ok {
			starts[s.Global] = s.Start
		}
	}
	funcs := map[string]int{}
	for i, f := range m.Image.Funcs {
		funcs[f.Name] = i
	}
	for _, s := range m.Image.Statics {
		g := s.Global
		o := m.addObject(&Object{Kind: StaticObject, Start: s.Start, Size: g.Size, Name: g.Display, Pos: g.Pos, Global: g})
		if s.Start.IsLocal() {
			m.localStatics = append(m.localStatics, o)
		} else {
			m.sharedStatics = append(m.sharedStatics, o)
		}
		if len(g.Init)+len(g.Relocs) == 0 {
			continue
		}
		cores := m.Cores[MPE:]
		if s.Start.IsLocal() {
			cores = m.Cores[:CPEs]
		}
		for _, c := range cores {
			data := c.Raw(s.Start, g.Size)
			for _, chunk := range g.Init {
				for i := range max(chunk.Repeat, 1) {
					copy(data[min(chunk.Offset+i*int64(len(chunk.Data)), g.Size):], chunk.Data)
				}
			}
			for _, r := range g.Relocs {
				target := starts[r.Global]
				if r.Global == nil {
					target = Pointer(FuncAddress(funcs[r.Func]))
				}
				binary.LittleEndian.PutUint64(data[r.Offset:], uint64(target.Add(r.Addend)))
			}
		}
	}
}
