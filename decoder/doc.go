// Package decoder reads, explains and writes the crash output of Sunway jobs.
//
// Text passes through three stages, as a stream:
//
//	lines    a keyword sieve drops ordinary program output; the rest is cleaned
//	records  one for each message or dump, holding only what the text says
//	events   a record explained: what it proves, likely causes, the next step
//
// A Decoder merges equal events, attaches their aftermath (MPI_Abort, the
// scheduler's lines) and tells each job's first cause from its bystanders.
// Any part of a record may be absent, since pastes are cut off anywhere; a
// value that is absent or cut short is reported as missing, never guessed.
//
// In the other direction, a Crash is plain data that prints as a real dump.
// Symbols turn addresses into functions and lines. The package knows nothing
// of the simulator.
package decoder
