package libc

import "swsim/cpe"

var randomFunctions = functions{
	"rand": returning(random), "random": returning(random),
	"srand": srandom, "srandom": srandom,
	"rand_r":  returning(randR),
	"srand48": func(c *cpe.Core) { stateOf(c).random48 = uint64(uint32(c.Int(0)))<<16 | 0x330e },
	"drand48": func(c *cpe.Core) { c.ReturnFloat(float64(next48(&stateOf(c).random48)) / (1 << 48)) },
	"lrand48": func(c *cpe.Core) { c.ReturnInt(int64(next48(&stateOf(c).random48) >> 17)) },
	"mrand48": func(c *cpe.Core) { c.ReturnInt(int64(int32(next48(&stateOf(c).random48) >> 16))) },
	"erand48": erand48,
}

// An additiveGenerator gives the sequence of glibc's rand: each word is the sum
// of those 3 and 31 before it.
type additiveGenerator struct {
	words [31]uint32
	rear  int
}

func (g *additiveGenerator) seed(seed uint32) {
	word := int64(int32(max(seed, 1)))
	for i := range g.words {
		g.words[i] = uint32(word)
		if word = word * 16807 % (1<<31 - 1); word < 0 {
			word += 1<<31 - 1
		}
	}
	g.rear = 0
	for range 10 * len(g.words) {
		g.next()
	}
}

func (g *additiveGenerator) next() int64 {
	front := &g.words[(g.rear+3)%len(g.words)]
	*front += g.words[g.rear]
	g.rear = (g.rear + 1) % len(g.words)
	return int64(*front >> 1)
}

func random(c *cpe.Core) int64 { return stateOf(c).random.next() }
func srandom(c *cpe.Core)      { stateOf(c).random.seed(uint32(c.Int(0))) }

func randR(c *cpe.Core) (result int64) {
	seed := uint32(c.LoadInt(c.Ptr(0), 4))
	for _, bits := range []int{11, 10, 10} {
		seed = seed*1103515245 + 12345
		result = result<<bits | int64(seed>>16)&(1<<bits-1)
	}
	c.StoreInt(c.Ptr(0), 4, int64(seed))
	return result
}

func next48(x *uint64) uint64 {
	*x = (*x*0x5deece66d + 11) & (1<<48 - 1)
	return *x
}

func erand48(c *cpe.Core) {
	var x uint64
	for i := range int64(3) {
		x |= uint64(uint16(c.LoadInt(c.Ptr(0).Add(2*i), 2))) << (16 * i)
	}
	next48(&x)
	storeWords(c, c.Ptr(0), 2, int64(x), int64(x>>16), int64(x>>32))
	c.ReturnFloat(float64(x) / (1 << 48))
}
