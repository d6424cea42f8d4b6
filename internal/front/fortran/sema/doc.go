// Package sema gives meaning to Fortran syntax: scopes, symbols, types, typed
// expressions and their constant values.
//
// Declarations are read in two steps. Collecting a scope only notes what each
// statement says about each name. A symbol is resolved (its type, bounds and
// value worked out) when it is first needed, so the order of declarations and of
// files does not matter. Executable statements stay syntax: package lower walks
// them and asks a Scope for the typed form of each expression.
//
// An error is a Failure, raised by panic and caught by Try around one statement
// or one symbol. A symbol that failed raises the same Failure at each use. So one
// cause is reported once, and poisons only the statements that depend on it. A
// missing module or include file works the same way, through the names that it
// may have declared.
package sema
