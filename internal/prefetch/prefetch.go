// Package prefetch tells the host's processor which memory is about to be used.
//
// The processor takes only so many hints at once, and waits with any more. So they
// are queued, and given in even doses between other work.
package prefetch

const (
	line = 64
	// longRow is the bytes from which a row is cut, and maxDose those of one Drip.
	longRow = 4 * line
	maxDose = 128 * line
	// halfLife is the number of requests after which the older ones count half.
	halfLife = 16
)

// Rows is Count pieces of Size bytes, each Step after the last.
type Rows struct{ Start, Size, Step, Count int64 }

// A Queue holds the latest few requests.
type Queue struct {
	waiting     [4]request
	first, next uint
	// Of late: the dose is what would have kept up with them.
	bytes, drips uint32
}

type request struct {
	Rows
	perDose int64
}

// Add asks for some rows of a memory, at most a megabyte. They need not lie within it.
func (q *Queue) Add(r Rows) {
	if r.Size > longRow && r.Count == 1 {
		r = Rows{r.Start, longRow, longRow, (r.Size + longRow - 1) / longRow}
	}
	if q.next%halfLife == 0 {
		q.bytes, q.drips = q.bytes/2, q.drips/2
	}
	size := uint32(max(r.Size, line))
	q.bytes += size * uint32(r.Count)
	dose := min(q.bytes/max(q.drips, 1)*5/4, maxDose)
	q.waiting[q.next%uint(len(q.waiting))] = request{r, int64(dose/size + 1)}
	if q.next++; q.next-q.first > uint(len(q.waiting)) {
		q.first++
	}
}

// Drip passes on the next dose, if there is any.
func (q *Queue) Drip(memory *byte) {
	if q.drips++; q.first != q.next {
		q.pass(memory)
	}
}

func (q *Queue) pass(memory *byte) {
	r := &q.waiting[q.first%uint(len(q.waiting))]
	count := min(r.Count, r.perDose)
	hint(memory, r.Start, r.Size, r.Step, count)
	if r.Start, r.Count = r.Start+count*r.Step, r.Count-count; r.Count == 0 {
		q.first++
	}
}
