// Package machine is the simulated core group as generated code and the runtime
// libraries see it: cores, memory, objects, and the checks on each access.
//
// # Memory
//
// All memory is one linear array (layout.go). Main memory is shared. Each CPE
// also has local memory, which is its LDM and its private segment, with
// Flags for each byte (flags.go). Every variable and heap block is an
// Object, and a Pointer carries the identity of its object.
//
// Generated code checks the common case itself: the access is inside its
// object, no flag is set, and the object is quiet, meaning that no race on it is
// possible now. Everything else comes here, to Core.Host.
//
// # Runtime functions
//
// A Library maps link names to Functions. A Function reads its arguments from
// the Core, touches memory through Read and Write, and sets its results. To
// wait, it calls Block and returns: it is then called again, with the same
// arguments, whenever something else has happened. Functions never keep a Go
// stack, closure or goroutine across calls, and keep their state in a Slot, so
// the whole state of a job is data that can be copied.
//
// # Order
//
// Cores take turns in a fixed order (rota.go), so a Function needs no lock unless
// its Scope is Private. Where the order cannot matter they run on several host cores
// (parallel.go): by a proof, or in a transaction that can be undone (speculate.go).
//
// # Unset values
//
// Unset local memory holds a NaN whose payload names its Origin. Arithmetic and
// transfers carry it along for free, and it is reported where it decides
// something. Unset integers are followed by the Unset flag instead.
package machine
