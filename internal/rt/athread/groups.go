package athread

import (
	"encoding/binary"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/rt/catalog"
)

// These are the calls by which one thread drives several core groups.

const allGroups = -1

func (t table) addGroups() {
	const proMPE = onMPE | onPro
	for _, name := range []string{"athread_init_cgs", "athread_init_all", "CRTS_init_all"} {
		t.add(name, mpeOnly, initialize)
	}
	for _, suffix := range []string{"_cgs", "_all"} {
		t.add("__real_athread_spawn"+suffix, proMPE, func(c call) { c.spawnOn(c.Process.Groups, 0) })
		t.add("athread_join"+suffix, proMPE, func(c call) { c.joinAll(c.Process.Groups) })
	}
	t.add("__real_athread_spawn_cgmask", proMPE, func(c call) { c.spawnOn(c.groupsIn(c.integer(0)), 1) })
	t.add("athread_join_cgmask", proMPE, func(c call) {
		if c.NumArgs() == 0 {
			c.joinAll(c.Process.Groups)
		} else {
			c.joinAll(c.groupsIn(c.integer(0)))
		}
	})
	t.add("athread_setaffinity_np", proMPE, func(c call) { c.Core.Group = c.groupsIn(c.integer(0))[0] })
	t.add("athread_get_arrayid", proCore, func(c call) { c.ReturnInt(int64(coreGroup(c.Group))) })
	t.addC("__swsim_groups", anyCore, func(c call) { c.ReturnInt(int64(len(c.Process.Groups))) })
	t.add("athread_task_info", mpeOnly, func(c call) {
		for _, s := range c.Job.Image.Statics {
			switch s.Global.Name {
			case catalog.GroupVariable:
				c.setQuietly(s, int64(coreGroup(c.Group)))
			case catalog.GroupCountVariable:
				c.setQuietly(s, int64(len(ranksOnChip(c.Core))*len(c.Process.Groups)))
			}
		}
	})
}

// groupsIn returns the groups of a mask. It ends the job unless the process has them all.
func (c call) groupsIn(mask int64) (groups []*cpe.Group) {
	for _, g := range c.Process.Groups {
		if mask>>g.Number&1 != 0 {
			groups = append(groups, g)
		}
	}
	if len(groups) == 0 || mask != allGroups && mask>>len(c.Process.Groups) != 0 {
		c.misuse(diag.Error, "give bsub -mpecg with the number of groups, and set a bit for each", "%s is given the core groups %#x, and the process has %d", calleeName(c.Core), mask, len(c.Process.Groups))
		c.Stop(cpe.Fault{Kind: cpe.Halted})
	}
	return groups
}

// spawnOn starts a kernel on several groups.
func (c call) spawnOn(groups []*cpe.Group, arg int) {
	for _, g := range groups {
		if !c.finishFirst(g, cpe.All) {
			return
		}
	}
	for _, g := range groups {
		c.spawn(g, nextCPEs(g), arg)
	}
}

func (c call) joinAll(groups []*cpe.Group) {
	if !slices.ContainsFunc(groups, func(g *cpe.Group) bool { return g.Started() != 0 }) {
		c.ReturnInt(errInvalid)
		return
	}
	// None is joined while another runs, since that may still count on it at a barrier.
	for _, g := range groups {
		if g.Running() != 0 {
			c.joined(g, g.Started())
			return
		}
	}
	for _, g := range groups {
		c.joined(g, g.Started())
	}
	c.Spend(cpe.LaunchCycles / 2)
}

// setQuietly sets an int of the vendor's library, which every thread may do.
func (c call) setQuietly(s exe.Static, value int64) {
	copy(c.Raw(s.Start, s.Global.Size), binary.LittleEndian.AppendUint32(nil, uint32(value)))
}

// ranksOnChip returns the ranks that share a chip with that of c.
func ranksOnChip(c *cpe.Core) []*cpe.Process {
	perChip := max(1, c.Job.Config.Chip.Groups/len(c.Process.Groups))
	first := c.Process.Rank / perChip * perChip
	return c.Job.Ranks[first:min(first+perChip, len(c.Job.Ranks))]
}
