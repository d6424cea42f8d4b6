// Package syntax parses Fortran, in fixed or free form, into a tree.
//
// It works in layers. Package cpp expands macros. The reader drops comments,
// joins continuation lines and splices INCLUDE files, giving one statement at a
// time with the position of each byte. The statement parser matches keywords
// against that text directly, since Fortran reserves no words and fixed form has
// no blanks to end them. The block parser nests constructs and program units.
//
// The tree records spelling, not meaning: a(i) is an Apply whether a is an
// array, a function or a string, and a statement function is an Assign. Names
// and keywords are in lower case. Declarations and executable statements share
// one list, in source order.
//
// A label on an END statement becomes a labelled Continue: the last statement of
// the body for END DO and the END of a program unit, and the statement after the
// construct otherwise. The terminal statement of a labelled DO is the last of its
// body; where loops share one, it is in the innermost.
//
// A statement that does not parse is reported and becomes a Bad. A construct
// whose first statement does not parse keeps its shape, with a BadExpr.
package syntax
