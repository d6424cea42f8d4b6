// Package toolchain stands in for the Sunway compilers and for bsub, so that a
// project builds with its own Makefile and runs with its own script.
//
// Each stand-in is a shell script that calls swsim. An object holds the text of a
// file's IR, with the source inside for findings to quote. A linked program is
// the same text for all its files, after two lines of shell that hand it to
// `swsim run`; it is linked again each time, so that flags can still change how
// directives are lowered.
package toolchain

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag/report"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/native"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
)

// The hidden subcommands of swsim that the stand-ins call.
const (
	CompileCommand = "__compile" // [SystemMPIFlag] DEFAULT-CHIP NAME ARG...
	SubmitCommand  = "__bsub"    // ARG...
)

// SystemMPIFlag makes a stand-in use the system's MPI.
const SystemMPIFlag = "--mpi=system"

// FlagsVariable names the environment variable whose words are added to the
// flags of `swsim run` when a linked program starts.
const FlagsVariable = "SWSIM_FLAGS"

// A compiler is what a driver's name says about it.
type compiler struct {
	chip     string // "" for a name that both machines have
	openACC  bool
	isLinker bool
	side     ir.Side
}

var compilers = func() map[string]compiler {
	old, pro := cpe.SW26010.Name, cpe.SW26010Pro.Name
	all := map[string]compiler{"sw5gcc": {chip: old, side: ir.CPE}}
	for names, c := range map[string]compiler{
		"sw5cc sw5cc.old sw5cc.new sw5CC sw5f90 sw5f90.old sw5f90.new": {chip: old},
		"sw5g++ sw5gfortran swgcc453 swg++453 swgfortran453":           {chip: old},
		"swld sw5ld sw9ld swld453":                                     {isLinker: true},
		"swacc swaCC swafort":                                          {openACC: true},
		"swgcc swg++ swgfortran sw9gcc sw9g++ sw9gfortran":             {chip: pro},
		"mpicc mpiCC mpicxx mpic++ mpif77 mpif90 mpifort":              {},
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = c
		}
	}
	return all
}()

// marker tells a stand-in from a file that must not be replaced.
const marker = native.StandInMarker

// Install writes the stand-ins into dir, and returns their names. swsim is the
// absolute path of the command, and chip is for names that do not imply one.
func Install(dir, swsim, chip string, systemMPI bool) ([]string, error) {
	if strings.Contains(swsim, "\n") {
		return nil, errors.New("the path of swsim has a line break in it")
	}
	commands := map[string]string{"bsub": report.ShellWords(swsim, SubmitCommand)}
	compile := []string{swsim, CompileCommand}
	if systemMPI {
		compile = append(compile, SystemMPIFlag)
	}
	for name := range compilers {
		commands[name] = report.ShellWords(slices.Concat(compile, []string{chip, name})...)
	}
	for _, prefix := range []string{"sw", "sw5", "sw9"} {
		commands[prefix+"ar"], commands[prefix+"ranlib"] = "ar", "true" // the linker needs no index
		commands[prefix+"nm"] = "nm"
	}
	names := slices.Sorted(maps.Keys(commands))
	for _, name := range names {
		if old, err := os.ReadFile(ospath.Join(dir, name)); err == nil && !strings.Contains(string(old), marker) {
			return nil, fmt.Errorf("%s exists and is not a stand-in: choose an empty folder", ospath.Join(dir, name))
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for _, name := range names {
		script := fmt.Sprintf("#!/bin/sh\n%s\nexec %s \"$@\"\n", marker, commands[name])
		if err := atomicfile.Replace(ospath.Join(dir, name), []byte(script), 0o777); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// preamble returns the two lines that make a linked program executable.
func preamble(swsim string) string {
	return fmt.Sprintf("#!/bin/sh\nset -f; exec %s run $%s \"$0\" -- \"$@\"\n", report.ShellWords(swsim), FlagsVariable)
}
