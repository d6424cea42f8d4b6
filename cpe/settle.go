package cpe

import (
	"fmt"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
)

// SharedLDM is the part of LDM that the CPEs of the Pro can pool.
type SharedLDM struct {
	Mode int   // as bsub numbers them
	Size int64 // bytes that each CPE gives, which Chip.LDMSize leaves out; 0 for what the program needs
}

// The least and the most that each CPE can give.
const (
	MinSharedLDM = 4 << 10
	MaxSharedLDM = 128 << 10
)

// Block returns the rows and columns of CPEs that share their LDM, or zeros if there is no such Mode.
func (s SharedLDM) Block() (rows, columns int) {
	block := map[int][2]int{0: {2, 2}, 1: {2, 4}, 2: {2, 8}, 4: {Side, Side}, 5: {Side, Side}}[s.Mode]
	return block[0], block[1]
}

func (s SharedLDM) capacity() int64 {
	rows, columns := s.Block()
	return s.Size * int64(rows*columns)
}

// settle fits the configuration to a program. A process has the Groups that are asked for, or else
// the whole chip, but only if its program can use more than one. It has threads if it can start any.
func (config *Config) settle(image *exe.Image) {
	var traits catalog.Function
	for name := range image.Runtime {
		traits.Traits |= catalog.Lookup(name).Traits
	}
	config.Threads = 1
	if traits.Has(catalog.StartsThreads | catalog.StartsHandlers) {
		config.Threads = MaxThreads
	}
	hasThreads := traits.Has(catalog.StartsThreads) || image.Native != nil && image.Native.StartsThreads
	switch canUse := traits.Has(catalog.UsesGroups) || hasThreads && traits.Has(catalog.StartsCPEs); {
	case !canUse:
		config.Groups = 1
	case config.Groups == 0:
		config.Groups = config.Chip.Groups
	}
	config.Groups = min(max(config.Groups, 1), maxGroups)
	if config.CacheSize > 0 {
		config.Order = InOrder // the model of the cache sees accesses in the serial order
	}
	if needed, _ := sharedLDMNeeded(image); needed > 0 && config.SharedLDM.Size == 0 {
		config.SharedLDM.Size = MinSharedLDM
		for config.SharedLDM.capacity() < needed && config.SharedLDM.Size < MaxSharedLDM {
			config.SharedLDM.Size *= 2
		}
		config.Chip.LDMSize -= config.SharedLDM.Size
	}
}

func sharedLDMNeeded(image *exe.Image) (bytes int64, largest *ir.Global) {
	for _, s := range image.Statics {
		if s.Global.SharedLDM {
			bytes += s.Global.Size
			if largest == nil || s.Global.Size > largest.Size {
				largest = s.Global
			}
		}
	}
	return bytes, largest
}

// checkLocalStatics ends the job if static variables do not fit what settle has left for them.
func (c *Core) checkLocalStatics() {
	job := c.Job
	shared := job.Config.SharedLDM
	needed, largest := sharedLDMNeeded(job.Image)
	private, privateRoom := job.Image.PrivateEnd-memory.PrivateStart, (job.privateEnd()-memory.PrivateStart)/2
	f := diag.Finding{Code: diag.LDMOverflow, Fix: "make the variables smaller"}
	switch {
	case needed > shared.capacity():
		f.Pos = largest.Pos
		f.Message = fmt.Sprintf("the variables in shared LDM take %d bytes, and the limit is %d", needed, shared.capacity())
		f.Fix += ", or give bsub a larger -ldm_share_size"
	case job.Image.LDMEnd > job.Config.Chip.LDMSize:
		f.Pos = largest.Pos // only shared LDM can have taken the room since they were placed
		f.Message = fmt.Sprintf("the static variables in LDM take %d bytes, and the limit is %d, since %d are shared", job.Image.LDMEnd, job.Config.Chip.LDMSize, shared.Size)
	case private > privateRoom:
		f.Code = diag.Limit
		f.Pos = job.Image.Funcs[job.Image.Main].Pos
		f.Message = fmt.Sprintf("the private variables of a core take %d bytes, and with several core groups the limit is %d", private, privateRoom)
	default:
		return
	}
	c.Trap(f, Fault{Kind: Halted})
}
