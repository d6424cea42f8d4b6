package athread

import (
	"strings"

	"swsim/cpe"
)

// These are the barriers and locks that reach beyond the CPEs of one group.

// meetings is their state in a group. That which is for a whole process is in its first.
type meetings struct {
	withCPE   [cpe.CPEs]cpe.Gathering
	withArray cpe.Gathering
	node      cpe.Gathering
	masters   cpe.Gathering
	mutexes   map[mutexKey]*cpe.Mutex
	// chipArrivals counts this rank's calls of the barrier of its chip's MPEs.
	chipArrivals int64
	// customLocks counts the locks that each CPE has made for each scope.
	customLocks map[mutexKey]int64
}

// A mutexKey tells apart the locks of a group.
type mutexKey struct {
	scope   string
	members uint64
	number  int64
}

func mutexOf(g *cpe.Group, key mutexKey) *cpe.Mutex {
	s := threadsOf(g)
	if s.mutexes == nil {
		s.mutexes = map[mutexKey]*cpe.Mutex{}
	}
	if s.mutexes[key] == nil {
		s.mutexes[key] = new(cpe.Mutex)
	}
	return s.mutexes[key]
}

func (t table) addMeetings() {
	const proMPE = onMPE | onPro
	withCPE := func(c call, g *cpe.Group, id int) bool {
		return threadsOf(g).withCPE[id].Wait(c.Core, 2, "at a barrier of the MPE and one CPE")
	}
	withArray := func(c call, g *cpe.Group) bool {
		return threadsOf(g).withArray.Wait(c.Core, cpe.CPEs+1, "at a barrier of the MPE and the CPEs")
	}
	for _, suffix := range []string{"", "_share"} {
		t.addCRTS("ssync_master_spe"+suffix, proCPE, func(c call) { withCPE(c, c.Group, c.ID) })
	}
	t.addCRTS("sync_master_spe", proMPE, func(c call) { withCPE(c, c.Group, cpe.InArray(c.Core, c.integer(0))) })
	t.addCRTS("sync_master_spe_share", proMPE, func(c call) {
		c.inTurn(func(g *cpe.Group) bool { return withCPE(c, g, cpe.InArray(c.Core, c.integer(1))) })
	})
	t.addCRTS("ssync_master_array_share", proCPE, func(c call) { c.afterOwnBarrier(func() { withArray(c, c.Group) }) })
	t.addCRTS("sync_master_array_share", proMPE, func(c call) { c.inTurn(func(g *cpe.Group) bool { return withArray(c, g) }) })
	t.addCRTS("ssync_node", proCPE, synchronizeNode)
	t.addCRTS("sync_node", proMPE, synchronizeMasters)
	t.add("athread_master_sync", mpeOnly, synchronizeMasters)

	ofProcess := func(scope string) func(call) *cpe.Mutex {
		return func(c call) *cpe.Mutex { return mutexOf(c.Process.Group, mutexKey{scope: scope}) }
	}
	withMaster := func(c call) *cpe.Mutex { return mutexOf(c.Group, mutexKey{scope: "master"}) }
	t.addMutex("mutex_*_node", proMPE, ofProcess("MPEs"))
	t.addMutex("smutex_*_node", proCPE, ofProcess("CPEs"))
	t.addMutex("mutex_*_node_all", proMPE, ofProcess("all"))
	t.addMutex("smutex_*_node_all", proCPE, ofProcess("all"))
	t.addMutex("mutex_*_master_array", proMPE, withMaster)
	t.addMutex("smutex_*_master_array", proCPE, withMaster)
	t.addCRTS("mutex_lock", proMPE, func(c call) { cpe.LockWord(c.Core, c.Ptr(0)) })
	t.addCRTS("mutex_unlock", proMPE, func(c call) { cpe.UnlockWord(c.Core, c.Ptr(0)) })
	t.addCRTS("mutex_trylock", proMPE, func(c call) { c.tried(cpe.TryLockWord(c.Core, c.Ptr(0))) })
	for name, g := range groups {
		t.addCustomMutexes(name, g.rows, g.columns)
	}
}

// addMutex adds the calls of a lock. Their names have lock, trylock or unlock for the *.
func (t table) addMutex(name string, u use, mutex func(call) *cpe.Mutex) {
	named := func(verb string) string { return strings.Replace(name, "*", verb, 1) }
	t.addCRTS(named("lock"), u, func(c call) { mutex(c).Lock(c.Core) })
	t.addCRTS(named("trylock"), u, func(c call) { c.tried(mutex(c).TryLock(c.Core)) })
	t.addCRTS(named("unlock"), u, func(c call) { mutex(c).Release(c.Core) })
}

func (c call) tried(succeeded bool) {
	if !succeeded {
		c.NoProgress()
		c.Yield()
		c.ReturnInt(errBusy)
	}
}

// addCustomMutexes adds the locks that a program makes. Every CPE of the scope makes each, and gets the same number.
func (t table) addCustomMutexes(scope string, rows, columns int) {
	made := func(c call) mutexKey { return mutexKey{scope: scope, members: c.Mask()} }
	t.add("CRTS_smutex_init_"+scope+"_custom", proCPE, func(c call) {
		s := threadsOf(c.Group)
		if s.customLocks == nil {
			s.customLocks = map[mutexKey]int64{}
		}
		c.ReturnInt(s.customLocks[made(c)])
		s.customLocks[made(c)]++
	})
	t.add("CRTS_smutex_free_"+scope+"_custom", proCPE, func(call) {})
	t.addMutex("smutex_*_"+scope+"_custom", proCPE, func(c call) *cpe.Mutex {
		return mutexOf(c.Group, mutexKey{scope, cpe.Block(c.Core, rows, columns), c.integer(0)})
	})
}

// inTurn meets each group of the mask in the first argument, one after another. It uses c.Stage.
func (c call) inTurn(meet func(*cpe.Group) bool) {
	groups := c.groupsIn(c.integer(0))
	for c.Stage < len(groups) && meet(groups[c.Stage]) {
		c.Stage++
	}
}

// afterOwnBarrier first meets the other CPEs of the group, and so learns of their transfers. It uses c.Stage.
func (c call) afterOwnBarrier(then func()) {
	if c.Stage == 0 && !cpe.Rendezvous(c.Core, cpe.All) {
		return
	}
	c.Stage = 1
	then()
}

// synchronizeNode is the barrier of the CPEs of all the groups that run. Where threads
// start them, that is every group.
func synchronizeNode(c call) {
	c.afterOwnBarrier(func() {
		count := 0
		for _, g := range c.Process.Groups {
			if g.Started() != 0 || c.Process.HasThreads() && g.Cores[cpe.MPE] != c.Group.Cores[cpe.MPE] {
				count += cpe.CPEs
			}
		}
		threadsOf(c.Process.Group).node.Wait(c.Core, count, "at a barrier of all core groups")
	})
}

// synchronizeMasters is the barrier of the MPEs of a chip: the threads of its groups, or else its ranks.
func synchronizeMasters(c call) {
	const what = "at a barrier of the MPEs of its chip"
	s := threadsOf(c.Process.Group)
	if groups := len(c.Process.Groups); groups > 1 && c.Process.HasThreads() {
		s.masters.Wait(c.Core, groups, what)
		return
	}
	if c.Stage == 0 {
		c.Stage++
		s.chipArrivals++
	}
	for _, p := range ranksOnChip(c.Core) {
		if threadsOf(p.Group).chipArrivals < s.chipArrivals {
			c.Block(cpe.Wait{What: what})
		}
	}
}
