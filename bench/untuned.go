//go:build linux

package main

// untuned holds programs that swsim has not been tuned on.
var untuned = []program{
	{"neutrons", 30_000, 300_000},
	{"pictures", 128, 1280},
	{"kinetics.F90", 2000, 20_000},
	{"quarks.F90", 10, 100},
}
