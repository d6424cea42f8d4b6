package harness

import (
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// collectConstants finds the real numbers and strings that the code may compare its inputs with.
func (s *Subject) collectConstants(prog *ir.Program) {
	s.thresholds = []float64{0}
	for _, f := range prog.Funcs {
		ir.Walk(f.Body, func(stmt ir.Stmt) bool {
			for _, e := range ir.Operands(stmt) {
				ir.Inspect(e, func(e ir.Expr) bool {
					if test, ok := e.(*ir.Binary); ok && test.Op.IsComparison() {
						for _, side := range []ir.Expr{test.X, test.Y} {
							if x, ok := realConstant(side); ok && !slices.Contains(s.thresholds, x) {
								s.thresholds = append(s.thresholds, x)
							}
						}
					}
					return true
				})
			}
			return true
		})
	}
	s.words = map[string][]string{}
	ir.Walk(s.fn.Body, func(stmt ir.Stmt) bool {
		var names, literals []string
		ir.StmtRefs(stmt, func(r *ir.Ref, _ ir.Use) {
			switch v := r.Var; {
			case v == nil || v.Type.Kind != ir.Character:
			case v.Storage != ir.Static || !v.Global.ReadOnly:
				names = append(names, v.Name)
			case len(v.Global.Init) == 1:
				literals = append(literals, string(v.Global.Init[0].Data))
			}
		})
		for _, name := range append(names, "") {
			for _, literal := range literals {
				if !slices.Contains(s.words[name], literal) {
					s.words[name] = append(s.words[name], literal)
				}
			}
		}
		return true
	})
}

// survey gathers what the solver needs.
func (s *Subject) survey() {
	a := s.analysis
	s.chains = map[*depend.Node]bool{}
	s.indexes, s.roles, s.inRegion = map[*depend.Table]bool{}, map[poly.Atom]role{}, map[*depend.Loop]bool{}
	s.rankOf, s.ways, s.unmeasured, s.results = map[*depend.Hazard]int{}, map[reachKey][]depend.System{}, map[*depend.Node]bool{}, map[*depend.Node]use{}
	for _, r := range s.regions {
		r.findSpreadLoops()
		s.spreadLoops = append(s.spreadLoops, r.loops...)
		r.sortObstacles()
		s.findLosses(r)
		if slices.ContainsFunc(s.routine.fn.Args, func(arg *ir.Var) bool { return arg.Optional }) {
			r.optionals = r.optionalUses(s.routine.fn)
		}
		r.findExtents(s.options.Through != nil)
		for _, obstacle := range r.conflicts {
			if !s.followsData(obstacle) {
				s.raceHazards = append(s.raceHazards, obstacle.Hazards...)
				s.shifts = append(s.shifts, obstacle.Shifts...)
			}
		}
		byRoot := map[*depend.Node][]*depend.Access{}
		for _, access := range r.accesses {
			byRoot[access.Node.Root()] = append(byRoot[access.Node.Root()], access)
		}
		for root, list := range byRoot {
			s.results[root] = max(s.results[root], r.useOf(root, list))
		}
	}
	for _, loop := range a.Loops {
		s.inRegion[loop] = s.inRegion[loop.Outer] || slices.Contains(s.spreadLoops, loop)
		for _, term := range loop.Distance {
			for _, x := range term.Atoms() {
				if term.Coef > 0 && s.roles[x] != lowerLimit {
					s.roles[x] = upperLimit
				} else if _, rest := loop.Distance.SplitConst(); term.Coef < 0 && len(rest) > 1 && s.roles[x] == plain {
					s.roles[x] = lowerLimit
				}
			}
		}
	}
	for _, access := range a.Accesses {
		for _, extent := range a.Extents(access) {
			if !slices.ContainsFunc(s.extents, extent.Equal) {
				s.extents = append(s.extents, extent)
			}
		}
		for _, t := range a.Tables(access) {
			s.indexes[t] = true
		}
		if a.FollowsData(access) && len(a.Tables(access)) == 0 && !access.Write {
			s.chains[access.Node] = true
		}
		if access.IsHandedOver() {
			s.unmeasured[access.Node.Root()] = true
		}
		for _, h := range a.Bounds(access) {
			if _, known := s.rankOf[h]; !known {
				s.rankOf[h], s.boundsHazards = len(access.Ref.Index), append(s.boundsHazards, h)
			}
			s.unmeasured[access.Node.Root()] = s.unmeasured[access.Node.Root()] || len(h.Escapes()) == 0
		}
	}
	s.findProvisos()
	s.pinned = map[*depend.Symbol]int64{}
	for _, input := range a.Inputs {
		for _, t := range input.Node.Tables {
			if t.Least == input && t.Greatest != input {
				s.tables = append(s.tables, t)
			}
		}
		if _, initialised := initialValue(input); initialised && input.Kind != depend.Scalar {
			s.pinned[input], _ = initialValue(input)
		}
		if value, ok := parseInteger(s.settingFor(input)); ok {
			s.pinned[input] = value
		}
	}
}

// A use says whether the caller reads an array that a region has written.
type use uint8

const (
	scratch use = iota
	perhapsOutput
	output
)

// useOf judges an input by r's accesses to it.
func (r *region) useOf(root *depend.Node, accesses []*depend.Access) use {
	sameElements := slices.ContainsFunc(r.loops, func(loop *depend.Loop) bool {
		outcome := loop.Test()
		meets := func(o *depend.Obstacle) bool { return o.Kind == depend.Conflict && slices.Contains(accesses, o.Write) }
		return slices.Contains(outcome.Private, root) || slices.ContainsFunc(outcome.Obstacles, meets)
	})
	declared := root.Var != nil && (root.Var.Intent == ir.Out || root.Var.Intent == ir.InOut)
	switch {
	case !root.Written:
		return scratch
	case !r.analysis.IsScratch(accesses):
		return output
	case sameElements || !slices.ContainsFunc(accesses, (*depend.Access).IsElement):
		return scratch
	case declared || accesses[len(accesses)-1].Write:
		return output
	}
	return perhapsOutput
}

func (s *Subject) followsData(o *depend.Obstacle) bool {
	return followsData(s.analysis, o)
}

// realConstant returns the value of a real literal, which may have a sign or another precision.
func realConstant(e ir.Expr) (float64, bool) {
	switch e := e.(type) {
	case *ir.Const:
		return e.Float(), e.Scalar.IsFloat()
	case *ir.Convert:
		return realConstant(e.X)
	case *ir.Unary:
		x, ok := realConstant(e.X)
		return -x, ok && e.Op == ir.Neg
	}
	return 0, false
}
