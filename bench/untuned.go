//go:build linux

package main

// untuned holds programs that swsim has not been tuned on.
var untuned = []program{
	{"soil", 1000, 10_000},
	{"migrate", 400, 4000},
	{"shallow.F90", 220, 700},
	{"pagerank.c", 20_000, 200_000},
}
