// Package testprogs holds Fortran and C programs with what they must print and
// what swsim must find in them. They are also the examples.
//
// A program is GROUP/NAME.f90 (or .f, .F90, .c), with its standard output in
// NAME.out; or a folder GROUP/NAME of several files, with expected.out. Without
// such a file the output is not compared. NAME.in, or input.in, is its standard
// input. A kernel opencl/NAME.cl is run by opencl/host. Comments say the rest:
//
//	want: error race "regexp"   a finding on this line; the regexp is optional
//	flags: --chip sw26010-pro   flags of `swsim run`; arguments follow --
//	status: 3                   the program's own exit status
//
// A missing finding fails the test, and so does an extra one.
package testprogs
