package cpe

import (
	"sync/atomic"

	"swsim/internal/compile/exe"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// Native is the code of a process that is not simulated. It runs as the MPE, and owns a part of main memory.
type Native interface {
	// ObjectAt returns its variable, frame or block at an address or just before it, or nil.
	ObjectAt(addr int64) *memory.Object
	// FunctionAt returns the simulated function that it knows by an address.
	FunctionAt(addr int64) (memory.Pointer, bool)
	// Mirror returns a pointer to a copy, if p leads to constants of a shared library, or else p.
	Mirror(c *Core, p memory.Pointer) memory.Pointer
	// Release gives back one of its blocks.
	Release(o *memory.Object)
}

// A Lender is a Watcher that must know when native code, whose accesses it cannot see, gets a pointer into its object.
type Lender interface {
	Lend(c *Core, p memory.Pointer)
}

// SharesWithNative reports whether an object is native code's, or a variable that it can name.
func (p *Process) SharesWithNative(o *memory.Object) bool {
	return p.Native != nil && (o.IsNative || o.Kind == memory.StaticObject && o.Start.Addr() < p.Job.Image.Native.End)
}

// Identify returns a pointer from native code with the identity of the object that it points into, if any.
func (c *Core) Identify(p memory.Pointer) memory.Pointer {
	if p>>32 != memory.SharedSegment>>32 {
		return p
	}
	if o := c.ObjectAt(int64(p)); o != nil {
		return memory.NewPointer(o.Start.ID(), int64(p))
	}
	if function, ok := c.Process.Native.FunctionAt(int64(p)); ok {
		return function
	}
	return p
}

// The slot of an address in memory.IdentityCache is the top bits of its place times IdentityHash.
const IdentityHash = 0x61c8_8647

// identifyLoaded serves SiteIdentify.
func (c *Core) identifyLoaded(p memory.Pointer) memory.Pointer {
	known := c.Identify(p)
	if known.ID() != 0 {
		slot := uint32(p) * IdentityHash >> (32 - memory.IdentityCacheBits)
		memory.At[atomic.Uint64](c.Memory, memory.IdentityCache+8*slot).Store(uint64(known))
	}
	return known
}

// Storable returns a pointer as memory may hold it: beside native code, without an identity if it
// leads to main memory. The addresses of that code's libraries look like pointers to a CPE's stack, and stay whole.
func (c *Core) Storable(p memory.Pointer) memory.Pointer {
	if c.Job.Image.Native == nil || p.IsLocal() || p.ID() < memory.FirstMPEObject || p.ID() >= memory.MaxObjects {
		return p
	}
	return memory.Pointer(p.Addr())
}

// StorePtr writes a pointer.
func (c *Core) StorePtr(at, p memory.Pointer) { c.StoreInt(at, 8, int64(c.Storable(p))) }

// Remove ends the life of an object.
func (p *Process) Remove(o *memory.Object, at source.Pos) {
	delete(p.watchers, o)
	p.Memory.Remove(o, at)
}

// AddSite adds one in native code. No other core may be running, and no other job may have the image.
func (job *Job) AddSite(site exe.Site) *exe.Site {
	if len(job.Image.Sites) == race.MaxSites {
		return job.Image.Sites[0]
	}
	site.IsNative = true
	site.ID = uint32(len(job.Image.Sites))
	job.Image.Sites = append(job.Image.Sites, &site)
	job.FollowImage()
	return &site
}

// SetCaller makes a site the UserSite for as long as the core is in a Library function.
func (c *Core) SetCaller(site *exe.Site) { c.control.caller = site.ID }

// ReturnBits sets the results to values in the form that Bits gives.
func (c *Core) ReturnBits(values []uint64) {
	c.Stage = returned
	for i, v := range values {
		c.setArg(i, int64(v))
	}
}
