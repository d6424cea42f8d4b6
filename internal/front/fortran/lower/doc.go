// Package lower writes the IR of Fortran program units.
//
// It walks the statements of each procedure, has package sema type their
// expressions, and lowers those in one of three forms:
//
//   - a value is one scalar: IR expressions, or the place of a string or structure;
//   - a view is storage: an ir.Ref, and an axis for each subscript that still varies;
//   - an array is any array expression: its extents, and a function that lowers
//     one element. Array statements become loop nests that call it, so a
//     temporary is needed only where the two sides overlap.
//
// Variables come into being when they are first named. The code that sets them
// up goes to the start of their frame, which is the procedure or a BLOCK.
//
// # Conventions
//
// Arguments go by address, and the lengths of strings follow them. Allocatables,
// pointers, assumed-shape arrays and polymorphic objects go as the address of a
// descriptor. A number is returned as a value. Any other result of constant size
// goes to a buffer that the caller passes first, and the rest to a descriptor.
// An internal procedure takes the host variables that it uses as extra arguments.
package lower
