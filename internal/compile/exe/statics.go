package exe

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// objectGap keeps main-memory objects apart, so that a pointer without an
// identity that runs off one does not land in the next.
const objectGap = 64

// A Static is a Global with its address.
type Static struct {
	Global *ir.Global
	Start  memory.Pointer
	// ForMPE is the MPE's own copy of a variable that each core has, or Start.
	ForMPE memory.Pointer
}

// Place gives each global its address, and reports those that do not fit.
func (image *Image) Place(globals []*ir.Global, ldmSize int64, diags *diag.List) map[*ir.Global]Static {
	image.StaticEnd = memory.SharedSegment + memory.StaticStart
	image.LDMEnd = ldm.Reserved
	image.PrivateEnd = memory.PrivateStart
	add := func(g *ir.Global, end *int64, gap int64) memory.Pointer {
		addr := ldm.RoundUp(*end, max(g.Align, min(gap, 32), 1))
		*end = addr + min(g.Size, 1<<36) + gap
		p := memory.NewPointer(memory.FirstStaticObject+uint32(len(image.Statics)), addr)
		image.Statics = append(image.Statics, Static{Global: g, Start: p, ForMPE: p})
		return p
	}
	first := map[*ir.Global]int{}
	if image.Native != nil {
		addresses := image.Native.Variables
		shared := slices.DeleteFunc(slices.Clone(globals), func(g *ir.Global) bool { return addresses[g.Name] == 0 })
		slices.SortFunc(shared, func(a, b *ir.Global) int { return cmp.Compare(addresses[a.Name], addresses[b.Name]) })
		for _, g := range shared {
			first[g] = len(image.Statics)
			p := memory.NewPointer(memory.FirstStaticObject+uint32(len(image.Statics)), addresses[g.Name])
			image.Statics = append(image.Statics, Static{Global: g, Start: p, ForMPE: p})
		}
		image.StaticEnd = image.Native.End + objectGap
	}
	for _, g := range globals {
		switch _, isShared := first[g]; {
		case isShared:
		case g.Space == ir.Default:
			first[g] = len(image.Statics)
			add(g, &image.StaticEnd, objectGap)
		case g.Overlay == "":
			first[g] = len(image.Statics)
			if g.Space == ir.LDM {
				add(g, &image.LDMEnd, 0)
			} else {
				add(g, &image.PrivateEnd, objectGap)
				forMPE := add(g, &image.StaticEnd, objectGap)
				image.Statics[first[g]].ForMPE = forMPE
			}
		}
	}
	overlayStart, overlayEnds := image.LDMEnd, map[string]int64{}
	placed := map[*ir.Global]Static{}
	for _, g := range globals {
		if _, done := first[g]; !done {
			end := max(overlayEnds[g.Overlay], overlayStart)
			first[g] = len(image.Statics)
			add(g, &end, 0)
			overlayEnds[g.Overlay] = end
			image.LDMEnd = max(image.LDMEnd, end)
		}
		placed[g] = image.Statics[first[g]]
	}
	image.checkFit(globals, ldmSize, diags)
	return placed
}

func (image *Image) checkFit(globals []*ir.Global, ldmSize int64, diags *diag.List) {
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
		f.Variable = largest.Display
		f.Details = shares
		f.Fix = fmt.Sprintf("make them smaller by %d bytes", used-limit)
	}
	report(diag.LDMOverflow, ir.LDM, "the static variables in LDM", image.LDMEnd, ldmSize)
	report(diag.Limit, ir.Private, "the private variables of a core", image.PrivateEnd-memory.PrivateStart, (memory.PrivateEnd-memory.PrivateStart)/2)
	report(diag.Limit, ir.Default, "the static variables", image.StaticEnd-memory.SharedSegment-memory.StaticStart, memory.MaxData)
}
