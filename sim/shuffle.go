package sim

import (
	"math/rand/v2"

	"swsim/cpe"
)

// FirstShuffledSeed is the least seed that varies the whole schedule. A smaller one only chooses the first CPE.
const FirstShuffledSeed = cpe.CPEs

// A shuffle makes cores miss turns, so that others come first at flags, locks, atomics and receives.
// Each choice is a function of the seed and the round, so the debugger can go back through them.
type shuffle struct {
	hasDelayed bool // a core has missed its turn in this round
	isFair     bool // none may, since nothing has happened in the last
}

// roundsPerEpoch is how long the same cores are slow.
const roundsPerEpoch = 24

// choose returns a random number for some facts.
func (s *Scheduler) choose(facts ...uint64) uint64 {
	state := s.job.Config.Seed
	for _, fact := range facts {
		state = rand.NewPCG(state, fact).Uint64()
	}
	return state
}

func (s *Scheduler) firstCPE() int {
	if s.job.Config.Seed < FirstShuffledSeed {
		return int(s.job.Config.Seed)
	}
	return int(s.choose(s.rounds) % cpe.CPEs)
}

// unlessDelayed returns c, or nil if it misses this turn. In each epoch some cores are slow: single
// ones, all the CPEs of a rank, or an MPE. Any other misses a turn now and then.
func (s *Scheduler) unlessDelayed(c *cpe.Core) *cpe.Core {
	if s.job.Config.Seed < FirstShuffledSeed || s.shuffle.isFair || c.State == cpe.Idle {
		return c
	}
	epoch, rank, id := s.rounds/roundsPerEpoch, uint64(c.Process.Rank), uint64(c.Number)
	isSlow := s.choose(epoch, rank, id)%4 == 0 || s.choose(epoch, rank, id/cpe.MPE, 0)%4 == 0
	if isSlow || s.choose(s.rounds, rank, id, 0, 0)%4 == 0 {
		s.shuffle.hasDelayed = true
		return nil
	}
	return c
}

// endShuffledRound keeps a round in which a core was delayed from counting as a deadlock.
func (s *Scheduler) endShuffledRound() {
	s.shuffle = shuffle{isFair: s.shuffle.hasDelayed && !s.job.Progressed}
	s.job.Progressed = s.job.Progressed || s.shuffle.isFair
}
