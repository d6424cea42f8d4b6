// Package cpe is the simulated cores, as generated code and the runtime libraries see them.
//
// A Job has a Process for each rank. A process has an address space (package memory) and a
// Group of 65 Cores: the MPE and the 8×8 CPEs, each with its local memory (package ldm).
// Sets of CPEs are masks in which bit n is the CPE in row n/8 and column n%8.
//
// # Checks
//
// Generated code checks the common case itself: the access is inside its object, no flag
// is set, and the object is untracked, meaning that no race on it is possible now.
// Everything else comes here, to Core.Host. The two share the core's control block.
//
// # Runtime functions
//
// A Library maps link names to Functions. A Function reads its arguments from
// the Core, touches memory through Read and Write, and sets its results. To
// wait, it calls Block and returns: it is then called again, with the same
// arguments, whenever something else has happened. Barriers, locks and messages work
// so, and return whether they are complete. Functions keep their state in a Slot, and
// no Go stack, closure or goroutine across calls, so the debugger can copy a job.
//
// # Order
//
// Package sim gives the cores turns in a fixed order, so a Function needs no lock unless
// its Scope is Private. Where the order cannot matter they run on several host cores
// (parallel.go): by a proof, or in a transaction that can be undone (speculate.go).
package cpe
