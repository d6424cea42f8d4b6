// Package prefetch tells the host's processor which memory is about to be used.
//
// The processor takes only so many hints at once, and waits with any more. So they
// are queued, and given in even batches between other work.
package prefetch

const (
	line = 64
	// longRow is the bytes from which a row is cut, and maxBatch those of one Step.
	longRow  = 4 * line
	maxBatch = 128 * line
	// halfLife is the number of requests after which the older ones count half.
	halfLife = 16
)

// Rows is Count pieces of Size bytes, each Step after the last.
type Rows struct{ Start, Size, Step, Count int64 }

// A Queue holds the latest few requests.
type Queue struct {
	waiting     [4]request
	first, next uint
	// Of late: the batch is what would have kept up with them.
	bytes, steps uint32
}

type request struct {
	Rows
	perBatch int64
}

// Add asks for some rows of a memory, at most a megabyte. They need not lie within it.
func (q *Queue) Add(r Rows) {
	if r.Size > longRow && r.Count == 1 {
		r = Rows{r.Start, longRow, longRow, (r.Size + longRow - 1) / longRow}
	}
	if q.next%halfLife == 0 {
		q.bytes = q.bytes / 2
		q.steps = q.steps / 2
	}
	size := uint32(max(r.Size, line))
	q.bytes += size * uint32(r.Count)
	batch := min(q.bytes/max(q.steps, 1)*5/4, maxBatch)
	q.waiting[q.next%uint(len(q.waiting))] = request{r, int64(batch/size + 1)}
	q.next++
	if q.next-q.first > uint(len(q.waiting)) {
		q.first++
	}
}

// Step passes on the next batch, if there is any.
func (q *Queue) Step(memory *byte) {
	q.steps++
	if q.first != q.next {
		q.pass(memory)
	}
}

func (q *Queue) pass(memory *byte) {
	r := &q.waiting[q.first%uint(len(q.waiting))]
	count := min(r.Count, r.perBatch)
	hint(memory, r.Start, r.Size, r.Step, count)
	r.Start = r.Start + count*r.Step
	r.Count = r.Count - count
	if r.Count == 0 {
		q.first++
	}
}
