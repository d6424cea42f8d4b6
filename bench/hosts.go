//go:build linux

package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

// crossings is the number of calls that work.cpp makes of an empty routine.
const crossings = 1_000_000

// compareHosts prints what a native host costs: in its own code, in kernels, and for each call.
// The programs are linked beforehand, by the stand-ins.
func compareHosts(swsim, scratch string) error {
	source := func(name string) string { return filepath.Join("bench", "programs", "hosts", name) }
	built := func(name string) string { return filepath.Join(scratch, name) }
	if err := build(swsim, "toolchain", scratch); err != nil {
		return err
	}
	kernels, slave, work := source("kernels.f90"), source("slave.c"), source("work.cpp")
	err := errors.Join(
		build("g++", "-O2", work, kernels, "-o", built("plain")),
		build(built("swaCC"), "-O2", work, kernels, "-o", built("regions")),
		build(built("swaCC"), "-O2", "-DOVERLAPS=0", work, kernels, slave, "-o", built("spawns")),
		build(built("swaCC"), "-O2", "-DOVERLAPS=1", work, kernels, slave, "-o", built("overlaps")),
		build(built("swacc"), source("host.c"), kernels, slave, "-o", built("simulated")),
		build(built("swaCC"), source("host.cpp"), kernels, slave, "-o", built("native")))
	if err != nil {
		return err
	}
	fmt.Println("| C++ code | g++ -O2, s | with regions | with spawns | with work before a join |\n|---|--:|--:|--:|--:|")
	for _, name := range []string{"loops", "sorting", "containers"} {
		var seconds [4]float64
		for i, program := range []string{"plain", "regions", "spawns", "overlaps"} {
			seconds[i], err = timeWork(built(program), name)
			if err != nil {
				return err
			}
		}
		fmt.Printf("| %s | %.3f | %.2fx | %.2fx | %.2fx |\n", name, seconds[0], seconds[1]/seconds[0], seconds[2]/seconds[0], seconds[3]/seconds[0])
	}

	fmt.Println("\n| kernel | C host, s | C++ host |\n|---|--:|--:|")
	for _, args := range [][]string{{"smooth", "1000"}, {"sweep", "300"}, {"gather", "300"}} {
		var times [2]measurement
		for i, program := range []string{"simulated", "native"} {
			times[i], err = timeSwsim(append([]string{built(program)}, args...), scratch)
			if err != nil {
				return err
			}
		}
		if !times[0].agreesWith(times[1]) {
			return fmt.Errorf("%s gives %g under a C host, and %g under a C++ one", args[0], times[0].result, times[1].result)
		}
		fmt.Printf("| %s | %.3f | %.2fx |\n", args[0], times[0].seconds, times[1].seconds/times[0].seconds)
	}

	calls, err := timeSwsim([]string{built("regions"), "crossings"}, scratch)
	if err != nil {
		return err
	}
	fmt.Printf("\nA call of Fortran from C++ and its return take %.2f µs.\n", calls.seconds/crossings*1e6)
	return nil
}

// timeWork returns the least time that work.cpp reports.
func timeWork(command ...string) (float64, error) {
	best, err := fastest(func() (measurement, error) {
		m, err := measure(command)
		m.seconds = m.result
		return m, err
	})
	return best.seconds, err
}
