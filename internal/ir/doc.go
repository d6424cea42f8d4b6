// Package ir is the kernel IR: the one form that Fortran and C are lowered to.
//
// A Unit is one source file; package link joins units into a Program. A
// function body is a tree of structured statements that may also hold labels
// and gotos. Expressions are pure: they read memory but never write or call, so
// a front end turns calls and side effects into statements with temporaries.
//
// Values are scalars (I32, I64, F32, F64, Ptr). Front ends split complex numbers
// and vectors into scalars, and move structures and strings with Copy. A truth
// value is an I32 that is 0 or 1; a condition is any I32, true when not 0.
//
// Every access goes through a Ref, which keeps the variable, the subscripts and
// the bounds as the user wrote them. That is what lets later stages privatise a
// variable, cut an array into pieces, hoist a check out of a loop and name the
// element in a finding. Front ends therefore fold no subscript into a pointer,
// emit no checks of their own, and do not decide what lives in a register.
//
// Expression nodes are immutable and may be shared. Statements are not shared.
//
// # Calls
//
// A call names its callee by link name. A name that no unit defines is looked
// up in the runtime libraries (package rt), whose functions take any
// argument types. The linker adapts each call to its callee, as old C needs:
// it converts between integer widths and pointers, supplies or drops surplus
// arguments, and packs the tail of a variadic call into 8-byte slots.
//
// Fortran follows gfortran: the link name is lower case with one underscore
// appended, arguments are pointers, and the I64 length of each CHARACTER
// argument follows them. The main program of either language is "main".
//
// # Pointers
//
// A Ptr is 8 bytes: a real Sunway address in the low 40 bits and the identity
// of its object above them. Converting to I64 yields the plain address, and
// comparisons ignore the identity. A pointer made from an integer has none, and
// is looked up by address when it is used.
package ir
