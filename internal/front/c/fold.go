package c

import "swsim/internal/front/fold"

// Short names for the builders of expressions, which fold every constant one.
var (
	isZero     = fold.IsZero
	binary     = fold.Apply
	unary      = fold.ApplyUnary
	choose     = fold.Choose
	resize     = fold.Resize
	toBits     = fold.ToBits
	fromBits   = fold.FromBits
	lowBits    = fold.LowBits
	extendBits = fold.ExtendBits
	shiftBits  = fold.ShiftBits
)
