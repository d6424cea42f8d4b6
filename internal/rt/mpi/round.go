package mpi

import (
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A round is one collective call on a communicator.
type round struct {
	// The first member to arrive says what the call is.
	name      string
	root      int64
	firstRank int
	pos       source.Pos

	parts        [][]payload // by member: one for all the others, or one for each
	arrived      []bool
	missing      int
	latest       int64   // the cycle of the last arrival
	reduced      payload // the reduction over the first reducedCount members
	reducedCount int64
	created      map[int64]*communicator // by colour
	opened       *opening                // by MPI_File_open
}

const noRoot = -1

func noParts() []payload { return nil }

// meet joins the member's next round with what contribute returns. It blocks
// and returns nil until every member has joined.
func (k *call) meet(m *member, root int64, contribute func() []payload) *round {
	if k.Stage == 0 {
		k.Stage = 1
		m.round = k.join(m, root, contribute())
	}
	r := m.round
	if r.missing > 0 {
		k.block(func() string { return "for " + absent(m, r) })
		return nil
	}
	m.round = nil
	k.AdvanceTo(r.latest)
	return r
}

// join adds a member to the first round that it has not been in.
func (k *call) join(m *member, root int64, parts []payload) *round {
	if m.joined-m.closed == len(m.open) {
		size := len(m.ranks)
		m.open = append(m.open, &round{name: k.name, root: root, firstRank: k.Process.Rank, pos: k.Pos(),
			parts: make([][]payload, size), arrived: make([]bool, size), missing: size})
	}
	r := m.open[m.joined-m.closed]
	m.joined++
	switch {
	case r.name != k.name:
		k.disagree(r, diag.Deadlock, "rank %d calls %s while rank %d waits for it in %s", k.Process.Rank, k.name, r.firstRank, r.name)
	case r.root != root:
		k.disagree(r, diag.Runtime, "%s has the root %d on rank %d, and %d on rank %d", k.name, root, k.Process.Rank, r.root, r.firstRank)
	}
	bytes := 0
	for _, p := range parts {
		bytes += len(p.data)
	}
	r.parts[m.rank] = parts
	r.arrived[m.rank] = true
	r.latest = max(r.latest, k.Cycles()+k.transferCycles(bytes))
	r.missing--
	if r.missing == 0 {
		m.open = without(m.open, 0)
		m.closed++
	}
	k.Progress()
	return r
}

func (k *call) disagree(r *round, code diag.Code, format string, args ...any) {
	k.Trap(diag.Finding{Code: code, Message: fmt.Sprintf(format, args...),
		Related: []diag.Related{{Pos: r.pos, Message: fmt.Sprintf("rank %d calls %s here", r.firstRank, r.name)}},
		Fix:     "make every rank of the communicator call the same collectives, in the same order and with matching arguments"}, cpe.Fault{})
}

// absent names the ranks, in the world, that have not joined a round.
func absent(m *member, r *round) string {
	const most = 8
	var names []string
	for i, arrived := range r.arrived {
		if !arrived {
			names = append(names, fmt.Sprint(m.ranks[i]))
		}
	}
	switch {
	case len(names) == 1:
		return "rank " + names[0]
	case len(names) > most:
		return fmt.Sprintf("ranks %s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "ranks " + strings.Join(names, ", ")
}

// part returns what one member has contributed for another.
func (r *round) part(from, to int64) payload { return r.parts[from][int(to)%len(r.parts[from])] }

// isNext reports whether the members before m have joined its next round.
func (m *member) isNext() bool {
	i := m.joined - m.closed
	return m.rank == 0 || i < len(m.open) && m.open[i].arrived[m.rank-1]
}
