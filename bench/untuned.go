//go:build linux

package main

// untuned holds programs that swsim has not been tuned on.
var untuned = []program{
	{"lines", 1024, 8192},
	{"springs", 200, 2000},
	{"attention", 200, 2000},
	{"joins", 150, 1500},
	{"departure.F90", 160, 500},
	{"pressure.F90", 40, 96},
	{"rays.c", 130, 400},
	{"spins.c", 320, 1024},
}
