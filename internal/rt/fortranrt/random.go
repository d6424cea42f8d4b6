package fortranrt

import (
	"math"
	"math/bits"

	"swsim/cpe"
)

// generators holds the state of RANDOM_NUMBER, which is xoshiro256**, and of RAND,
// which is Park and Miller's. Given the same seed, both yield gfortran's numbers.
type generators struct {
	state  [4]uint64
	legacy int64
}

var generatorSlot = cpe.NewSlot[generators]()

// seedMask is mixed into a seed, so that a poor one such as all zeros works too.
var seedMask = [4]uint64{0xbd0c5b6e50c2df49, 0xd46061cd46e1df38, 0xbb4f4d4ed6103544, 0x114a583d0756ad39}

const seedWords = 8

func generatorsOf(c *cpe.Core) *generators {
	g := generatorSlot.Of(&c.Process.Slots)
	if g.state == [4]uint64{} {
		g.state, g.legacy = seedMask, max(g.legacy, 1)
		g.state[1] += uint64(c.Process.Rank) * seedMask[0]
	}
	return g
}

func randomFunctions() functions {
	return functions{
		"_f_random":            func(c *cpe.Core) { c.ReturnFloat(fraction(generatorsOf(c).next(), c.Int(0))) },
		"_f_random_seed_put":   putSeed,
		"_f_random_seed_get":   getSeed,
		"_f_random_seed_reset": func(c *cpe.Core) { generatorsOf(c).reseed() },
		"_f_srand":             func(c *cpe.Core) { generatorsOf(c).seedLegacy(c.Int(0)) },
		"_f_irand":             func(c *cpe.Core) { c.ReturnInt(generatorsOf(c).nextLegacy(c.Int(0))) },
		"_f_rand":              func(c *cpe.Core) { c.ReturnFloat(legacyFraction(generatorsOf(c).nextLegacy(c.Int(0)))) },
	}
}

// fraction returns as many of the top bits as a real of this size holds, as a number below 1.
func fraction(random uint64, size int64) float64 {
	precision := 53
	if size == 4 {
		precision = 24
	}
	return math.Ldexp(float64(random>>(64-precision)), -precision)
}

func (g *generators) next() uint64 {
	s := &g.state
	result, shifted := bits.RotateLeft64(s[1]*5, 7)*9, s[1]<<17
	s[2] ^= s[0]
	s[3] ^= s[1]
	s[1] ^= s[2]
	s[0] ^= s[3]
	s[2] ^= shifted
	s[3] = bits.RotateLeft64(s[3], 45)
	return result
}

// reseed stands in for a seed from the system: the numbers change, but alike in every run.
func (g *generators) reseed() {
	g.state = [4]uint64{g.next(), g.next(), g.next(), g.next()}
}

// seedPlace returns where word i of a seed array lies in the state.
func seedPlace(i int64) (index, shift int64) {
	i = seedWords - 1 - i
	return i / 2, i % 2 * 32
}

func putSeed(c *cpe.Core) {
	generatorsOf(c).seed(func(i int64) int64 { return c.LoadInt(c.Ptr(0).Add(4*i), 4) })
}

func (g *generators) seed(word func(i int64) int64) {
	g.state = seedMask
	for i := range int64(seedWords) {
		index, shift := seedPlace(i)
		g.state[index] ^= uint64(uint32(word(i))) << shift
	}
}

func getSeed(c *cpe.Core) {
	g := generatorsOf(c)
	for i := range int64(seedWords) {
		index, shift := seedPlace(i)
		c.StoreInt(c.Ptr(0).Add(4*i), 4, int64((g.state[index]^seedMask[index])>>shift))
	}
}

func (g *generators) seedLegacy(seed int64) {
	if g.legacy = seed; seed == 0 {
		g.legacy = 123459876
	}
}

// nextLegacy goes on if flag is 0, restarts if it is 1, and else takes it as a seed.
func (g *generators) nextLegacy(flag int64) int64 {
	if flag == 1 {
		g.seedLegacy(0)
	} else if flag != 0 {
		g.seedLegacy(flag)
	}
	g.legacy = int64(uint64(g.legacy) * 16807 % math.MaxInt32)
	return g.legacy
}

// legacyFraction keeps the top 23 of the 31 bits of a number from irand, as gfortran's rand does.
func legacyFraction(n int64) float64 { return math.Ldexp(float64((n-1)>>8), -23) }
