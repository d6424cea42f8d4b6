package effects

import (
	"slices"

	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// RuntimeUse returns what a function of the runtime does with an argument, in a READ or in any other statement.
func RuntimeUse(f catalog.Function, number int, isInput bool) Use {
	param := f.Param(number)
	switch {
	case f.Kind == catalog.Unknown:
		return unknownUse
	case param == catalog.Updated:
		return Use{Reads: true, Writes: true, Roams: true}
	case param == catalog.Address:
		return Use{Roams: true}
	}
	isWritten := param == catalog.Written || param == catalog.Item && isInput || param == catalog.Unit && !isInput
	return Use{Reads: !isWritten, Writes: isWritten, Roams: true}
}

// IsInput reports whether a call is a part of a READ statement.
func (a *Analysis) IsInput(call *ir.Call) bool {
	params := catalog.Lookup(call.Func).Params
	return (slices.Contains(params, catalog.Item) || slices.Contains(params, catalog.Unit)) && a.inputs()[call.At]
}

// MayKeepOldValue reports whether s stores an item of a READ, which a null value or an
// end of file leaves as it was.
func (a *Analysis) MayKeepOldValue(s ir.Stmt) bool {
	assign, ok := s.(*ir.Assign)
	return ok && a.inputs()[assign.At]
}

func inputStatements(funcs []*ir.Func) map[ir.At]bool {
	inputs := map[ir.At]bool{}
	for _, f := range funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok && catalog.Lookup(call.Func).Has(catalog.BeginsInput) {
				inputs[call.At] = true
			}
			return true
		})
	}
	return inputs
}
