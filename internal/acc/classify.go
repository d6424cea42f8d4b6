package acc

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/loops"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A classifier gives each variable of a region its class.
type classifier struct {
	*Region
	flow       *effects.Flow
	iterations map[*Loop]*effects.Flow  // of one iteration of each spread loop
	statics    map[*ir.Global][]*access // of the region and its callees
	hosted     map[source.Pos][]*access // of callees to variables that are not static, by declaration
	inCallee   map[*access]bool
	exposures  map[exposureKey][]*access // see exposed
	// indirect is set if the region may store through a pointer of unknown origin.
	indirect bool
}

type exposureKey struct {
	flow     *effects.Flow
	v        *Variable
	straight bool
}

func (r *Region) classify() {
	c := &classifier{Region: r, flow: effects.FlowOf(r.body()), iterations: map[*Loop]*effects.Flow{},
		statics: map[*ir.Global][]*access{}, hosted: map[source.Pos][]*access{}, inCallee: map[*access]bool{},
		exposures: map[exposureKey][]*access{}}
	c.collectUses()
	c.applyClauses()
	for _, v := range r.Variables {
		if v.Reason == "" {
			c.infer(v)
		}
		v.isLost = c.mayLose(v)
		v.persists = c.persists(v)
	}
	c.checkPromises()
	c.checkReductions()
	c.checkPrivateOriginals()
}

func (c *classifier) collectUses() {
	for _, a := range c.uses {
		if a.ref.Var != nil {
			v := c.variable(a.ref.Var)
			v.uses = append(v.uses, a)
		}
	}
	for _, loop := range c.spreadLoops {
		c.iterations[loop] = effects.FlowOf(loop.innermost().Body)
		for _, a := range c.accessesIn(loop.innermost().Body) {
			c.iterationOf[a] = loop
		}
	}
	all := slices.Clone(c.uses)
	for _, callee := range c.callees {
		for _, a := range c.accessesIn(callee.Body) {
			all, c.inCallee[a] = append(all, a), true
		}
	}
	for _, a := range all {
		v := a.ref.Var
		if v != nil && v.Storage == ir.Static {
			c.statics[v.Global] = append(c.statics[v.Global], a)
		} else if v != nil && c.inCallee[a] {
			c.hosted[v.Pos] = append(c.hosted[v.Pos], a)
		}
		c.indirect = c.indirect || a.mayWrite() && (v == nil || v.Storage == ir.Based && len(v.Dims) == 0 && (v.Role != ir.Argument || v.Descriptor != nil))
	}
}

func (r *Region) variable(v *ir.Var) *Variable {
	if r.variables[v] == nil {
		r.variables[v] = &Variable{Var: v}
		r.Variables = append(r.Variables, r.variables[v])
	}
	return r.variables[v]
}

func (v *Variable) set(class Class, reason string) { v.Class, v.Reason = class, reason }

func (v *Variable) is(test func(*access) bool) bool { return slices.ContainsFunc(v.uses, test) }

func writes(a *access) bool  { return a.writes }
func isVague(a *access) bool { return a.vague }
func reads(a *access) bool   { return a.reads }

func setsIndex(a *access) bool {
	f, isLoop := a.stmt.(*ir.For)
	return isLoop && a.writes && a.ref.Var == f.Var
}

func assigns(a *access) bool { return a.writes && !setsIndex(a) }

// applyClauses classes the variables that reductions and private clauses name.
func (c *classifier) applyClauses() {
	for _, d := range c.directives() {
		for clause, item := range itemsOf(d, directive.Reduction) {
			if v := c.named(clause, item); v != nil {
				c.applyReduction(d, clause, item, v)
			}
		}
	}
	for _, d := range c.directives() {
		for clause, item := range itemsOf(d, directive.Private, directive.Local, directive.FirstPrivate) {
			if v := c.named(clause, item); v != nil {
				c.applyPrivate(d, clause, item, v)
			}
		}
	}
}

// named returns the variable of an item, or nil if the region does not use it.
func (c *classifier) named(clause *ir.Clause, item ir.Item) *Variable {
	if item.Var == nil && isPart(item) {
		c.diags.Errorf(diag.Unsupported, item.Pos, "%s of a component or a COMMON block is not supported", clause.Kind).Fix =
			"name whole variables"
	}
	if item.Var == nil {
		return nil
	}
	descriptor := c.variables[item.Var.Descriptor]
	if descriptor == nil {
		return c.variables[item.Var]
	}
	// Each access to an element reads the descriptor's base once. Any more hand it on.
	baseUses := slices.DeleteFunc(slices.Clone(descriptor.uses), func(a *access) bool { return !a.covers(ir.DescriptorBase) })
	if len(baseUses) > countUses(c.uses, item.Var) {
		descriptor.set(FirstPrivate, "it describes a private array")
	}
	if descriptor.is(writes) {
		return nil // the region finds storage for it
	}
	return c.variable(item.Var)
}

func (c *classifier) applyPrivate(d *ir.Directive, clause *ir.Clause, item ir.Item, v *Variable) {
	if v.Class == Reduced {
		for _, reduced := range itemsOf(d, directive.Reduction) {
			if reduced.Var == v.Var {
				c.diags.Errorf(diag.Compile, item.Pos, "%s is in both %s and reduction", v.Var.Name, clause.Kind).Fix =
					"keep only the reduction, which makes it private too"
			}
		}
		return
	}
	if v.Clause != "" && v.Clause != directive.Reduction {
		return
	}
	v.Clause, v.Item = clause.Kind, item
	v.set(Private, "in "+string(clause.Kind))
	if clause.Kind == directive.FirstPrivate {
		v.Class = FirstPrivate
	} else if loop := c.loopAt[loops.First(d.Body)]; governsLoop(d) && loop != nil && loop.Dealing == Spread &&
		!v.is(func(a *access) bool { return setsIndex(a) && c.iterationOf[a] == nil }) {
		v.Renewed = loop.Nest[0]
	}
	c.checkExtent(clause, item)
}

// checkExtent reports an array whose private copy has no known size.
func (c *classifier) checkExtent(clause *ir.Clause, item ir.Item) {
	if _, _, known := byteRange(item); !known && clause.Kind != directive.Local {
		c.diags.Errorf(diag.Compile, item.Pos, "%s needs the size of %s, which is not known here", clause.Kind, item.Var.Name).Fix =
			"give a section with an upper limit"
	}
}

func countUses(list []*access, v *ir.Var) (n int) {
	for _, a := range list {
		if a.ref.Var == v {
			n++
		}
	}
	return n
}

// declaredInside reports whether v belongs to a block within the region. An
// implicitly typed scalar may have its position there without belonging to it.
func (r *Region) declaredInside(v *ir.Var) bool {
	return v.Storage == ir.Auto && (v.EndLine != 0 || len(v.Dims) > 0) && r.follows(v.Pos)
}

// follows reports whether pos comes after the directive.
func (r *Region) follows(pos source.Pos) bool {
	return pos.File == r.Pos().File && source.Compare(pos, r.Pos()) > 0
}

// infer classes a variable that no private or reduction clause names.
func (c *classifier) infer(v *Variable) {
	x := v.Var
	switch {
	case c.declaredInside(x):
		v.set(Private, "declared in the region")
	case x.Storage == ir.Static && x.Global.Space != ir.Default:
		v.set(Shared, "each CPE has its own by declaration")
	case x.Storage == ir.Static && x.EndLine != 0 && c.follows(x.Pos) && v.is((*access).mayWrite):
		v.set(Shared, "declared static in the region")
	case x.Type.Kind == ir.Descriptor && x.Storage != ir.Auto && !v.is(writes) && !c.isAlias(x):
		c.inferUnwritten(v)
	case x.Role == ir.Temporary && (x.Storage == ir.Auto || x.Type.Kind != ir.Descriptor):
		c.inferTemporary(v)
	case len(x.Dims) > 0:
		v.set(Shared, "an array")
	case x.Storage == ir.Auto && c.hostFacts.holdsOthers[x]:
		v.set(Shared, "other variables lie in it")
	case c.isAlias(x):
		v.set(Shared, "another name for other storage")
	case c.IsOpenMP && v.is(setsIndex) && (c.Host.Language == ir.Fortran || c.isSpreadIndex[x]):
		v.set(Private, "a loop index")
	case c.IsOpenMP && v.is((*access).mayWrite) && (x.Type.Kind != ir.Descriptor || v.is(writes)):
		c.shareWritten(v)
	case v.is(setsIndex) && !v.is(assigns) && !c.calleeUses(x) && len(c.exposed(c.flow, v, false)) == 0:
		v.set(Private, "a loop index")
	case !v.is((*access).mayWrite), x.Type.Kind == ir.Descriptor && !v.is(writes):
		c.inferUnwritten(v)
	default:
		c.inferWritten(v)
	}
}

func (c *classifier) inferTemporary(v *Variable) {
	x := v.Var
	handedOver := v.is(func(a *access) bool { return a.vague && a.passed })
	switch {
	case x.Storage != ir.Auto || c.hostFacts.holdsOthers[x]:
		v.set(Shared, "a temporary")
	case len(v.uses) == c.hostFacts.useCount[x] && !slices.Contains(c.Host.Params, x):
		v.set(Private, "a temporary")
	case v.is(writes) && len(c.exposed(c.flow, v, false)) == 0 && !handedOver:
		v.set(Private, "a temporary")
	case v.is(writes) || handedOver:
		v.set(FirstPrivate, "a temporary")
	default:
		v.set(ReadOnly, "a temporary")
	}
}

// isAlias reports whether a scalar is a pointer's target or shares storage.
func (c *classifier) isAlias(x *ir.Var) bool {
	if x.Storage == ir.Static {
		return slices.ContainsFunc(c.statics[x.Global], func(a *access) bool { return !c.inCallee[a] && a.ref.Var != x && effects.Overlap(x, a.ref.Var) })
	}
	alias := x.Descriptor != nil
	if x.Storage == ir.Based {
		ir.ExprRefs(x.Addr, func(r *ir.Ref, use ir.Use) {
			base := c.variables[r.Var]
			alias = alias || use == ir.Address || r.Var != nil && r.Var.Role != ir.Temporary || base != nil && base.is(writes)
		})
	}
	return alias
}

// calleeAccesses returns the accesses that callees make to x without its being passed.
func (c *classifier) calleeAccesses(x *ir.Var) (list []*access) {
	for _, a := range slices.Concat(c.statics[x.Global], c.hosted[x.Pos]) {
		if c.inCallee[a] && (effects.Overlap(x, a.ref.Var) || isHostAssociated(x, a.ref.Var)) {
			list = append(list, a)
		}
	}
	return list
}

func (c *classifier) calleeUses(x *ir.Var) bool { return len(c.calleeAccesses(x)) > 0 }

func (c *classifier) inferUnwritten(v *Variable) {
	x := v.Var
	isDescriptor := x.Type.Kind == ir.Descriptor
	changes := x.Volatile || slices.ContainsFunc(slices.Concat(c.statics[x.Global], c.hosted[x.Pos]), func(a *access) bool {
		return (a.writes || a.vague && !isDescriptor) && (effects.Overlap(x, a.ref.Var) || isHostAssociated(x, a.ref.Var))
	})
	if changes || c.indirect && !isDescriptor && c.mayBePointedAt(x) {
		v.set(Shared, "a callee or a pointer may change it")
	} else {
		v.set(ReadOnly, "only read")
	}
}

func (c *classifier) mayBePointedAt(x *ir.Var) bool {
	return x.Storage == ir.Based && x.Role != ir.Argument || c.effects.IsPointedAt(c.Host, x)
}

// exposed returns the reads in flow that may see a value from before it, in a
// part of v that the region writes. If straight, they certainly run.
func (c *classifier) exposed(flow *effects.Flow, v *Variable, straight bool) []*access {
	key := exposureKey{flow, v, straight}
	if _, known := c.exposures[key]; !known {
		c.exposures[key] = nil
		for _, offset := range writtenOffsets(v) {
			c.exposures[key] = append(c.exposures[key], c.exposedReads(flow, v.Var, offset, straight)...)
		}
	}
	return c.exposures[key]
}

func writtenOffsets(v *Variable) []int64 {
	var offsets []int64
	for _, a := range v.uses {
		if a.mayWrite() && !slices.Contains(offsets, a.ref.Offset) {
			offsets = append(offsets, a.ref.Offset)
		}
	}
	return offsets
}

func (c *classifier) inferWritten(v *Variable) {
	x := v.Var
	for clause, item := range itemsOf(c.Directive, copyClauses...) {
		if item.Var == x {
			v.Clause, v.Item = clause.Kind, item
		}
	}
	copiedIn := v.Clause != "" && !transfers[v.Clause].stores
	outlives := c.isReadAfter(v) || c.mayBeReadElsewhere(x)
	exposed := c.exposed(c.flow, v, false)
	switch {
	case c.atomic[x]:
		v.set(Shared, "the target of atomic")
	case c.calleeUses(x):
		v.set(Shared, "a callee uses it too")
	case x.Type.Kind != ir.Character && v.is(func(a *access) bool { return a.mayWrite() && len(a.ref.Index) > 0 }):
		v.set(Shared, "it holds arrays")
	case c.OneCPE != "" && len(c.iterations) == 0 && !copiedIn && (c.isKernels() || v.Clause != "" || c.hostFacts.mapped[x]):
		v.set(Returned, "one CPE runs the region")
	case v.Clause != "" && !copiedIn && (outlives || len(exposed) > 0):
		v.set(Shared, "in "+string(v.Clause))
	case copiedIn:
		v.set(FirstPrivate, "in "+string(v.Clause))
		if !c.isReadAfter(v) {
			v.Carried = c.carried(v, exposed)
		}
	case !v.is(writes) && outlives, x.Intent == ir.Out && len(x.Dims) == 0 && c.fate(v).Outlives, outlives && c.hostFacts.mapped[x],
		x.Type.Kind == ir.Struct && x.Role == ir.Argument, x.Type.Scalar() == ir.Void && c.isReadAfter(v) && x.Type.Kind != ir.Complex:
		v.set(Shared, "the host may use what the region leaves in it")
	case c.opts.SharedScalars && !c.isSpreadIndex[x]:
		v.set(Shared, "--assume shared-scalars")
		v.isAssumedShared = true
	case outlives && !v.is(func(a *access) bool { return a.reads || a.vague || setsIndex(a) }):
		v.set(Shared, "a result: assigned, and never read here")
		f := c.note(v.uses[0].stmt.Position(), x.Name, "%s is assigned here for use after the region; swsim keeps it in main memory, but a compiler may give each CPE its own and lose the value", x.Name)
		f.Fix = "use a reduction, or an element of an array"
	case c.certainlyCarried(v, exposed):
		v.set(Shared, "read before it is assigned")
	case len(exposed) > 0 || v.is(isVague) || x.Type.Scalar() == ir.Void && x.Type.Kind != ir.Complex:
		v.set(FirstPrivate, "assigned before it is read, as far as the run shows")
		v.Carried = c.carried(v, exposed)
	default:
		v.set(Private, "assigned before it is read")
	}
	if v.Class != Shared && v.Clause == "" && c.OneCPE == "" && v.is(setsIndex) && v.is(assigns) && c.Host.Language == ir.Fortran {
		at := v.uses[slices.IndexFunc(v.uses, assigns)].stmt.Position()
		f := c.note(at, x.Name, "%s is a loop index that is also assigned outside its loop; it is taken to be private to each CPE, which is correct", x.Name)
		f.Fix = fmt.Sprintf("local(%s) makes that explicit; --assume shared-scalars shows what would happen otherwise", x.Name)
	}
}

// carriers returns the spread loops that assign v, and may read a value that
// neither the iteration nor the region's code before the loop has given it.
func (c *classifier) carriers(v *Variable, exposed []*access) []*Loop {
	assigning := map[*Loop]bool{}
	for _, a := range v.uses {
		assigning[c.iterationOf[a]] = assigning[c.iterationOf[a]] || a.writes
	}
	var loops []*Loop
	for _, a := range exposed {
		if loop := c.iterationOf[a]; loop != nil && assigning[loop] {
			loops, assigning[loop] = append(loops, loop), false
		}
	}
	return loops
}

// certainlyCarried reports whether any iteration that assigns v conflicts with
// another. Where that depends on the path taken, the run decides instead: see
// Variable.Carried.
func (c *classifier) certainlyCarried(v *Variable, exposed []*access) bool {
	if c.isSpreadIndex[v.Var] {
		return false
	}
	return slices.ContainsFunc(c.carriers(v, exposed), func(loop *Loop) bool {
		setsAfresh := v.is(func(a *access) bool {
			return a.writes && c.iterationOf[a] == loop && !v.is(func(read *access) bool { return read.reads && read.stmt.Position() == a.stmt.Position() })
		})
		return !setsAfresh || len(c.exposed(c.iterations[loop], v, true)) > 0
	})
}

func (c *classifier) carried(v *Variable, exposed []*access) []ir.Stmt {
	var readers []ir.Stmt
	for _, loop := range c.carriers(v, exposed) {
		for _, a := range c.exposed(c.iterations[loop], v, false) {
			readers = append(readers, a.stmt)
		}
	}
	return readers
}

// fate returns what may become of the value that the region would leave in v.
func (c *classifier) fate(v *Variable) effects.Fate {
	isConfined := v.Var.Storage == ir.Auto && len(v.uses) == c.hostFacts.useCount[v.Var] && !v.is(isVague) && !c.hostFacts.holdsOthers[v.Var]
	if isConfined && !v.Named().IsPointerSection() && len(c.exposed(c.flow, v, false)) == 0 {
		return effects.Fate{} // which spares most variables a search
	}
	return c.after(v.Named())
}

// isReadAfter reports whether the function may read the value that v has after the region.
func (c *classifier) isReadAfter(v *Variable) bool { return c.fate(v).Within.Liveness != effects.Dead }

// mayBeReadElsewhere reports whether a compiler has to assume that another function,
// or another call of this one, reads what the region leaves in x.
func (c *classifier) mayBeReadElsewhere(x *ir.Var) bool {
	if x.Storage != ir.Static {
		return x.Storage == ir.Based
	}
	return c.mayBePointedAt(x) || c.effects.IsReadOnEntry(x)
}

func (c *classifier) persists(v *Variable) bool {
	if v.Class != Private && v.Class != FirstPrivate || v.Renewed != nil || v.Var.Role == ir.Temporary || !v.is((*access).mayWrite) {
		return false
	}
	return c.needsBuffer(v) || len(v.Var.Dims) > 0 || slices.ContainsFunc(c.spreadLoops, func(loop *Loop) bool {
		return !c.isSpreadIndex[v.Var] && len(c.exposed(c.iterations[loop], v, false)) > 0
	})
}

// checkPromises reports stores to what annotate calls read-only.
func (c *classifier) checkPromises() {
	for _, d := range c.directives() {
		for _, item := range itemsOf(d, directive.ReadOnly) {
			for _, a := range c.accessesIn(d.Body) {
				if a.writes && item.Var != nil && rootOf(a.ref) == item.Var {
					c.diags.Add(diag.Finding{Code: diag.Directive, Severity: diag.Warning, Pos: a.stmt.Position(), Variable: item.Var.Name,
						Message: item.Var.Name + " is declared readonly but is assigned here; swsim assumes that the store still happens",
						Related: []diag.Related{{Pos: item.Pos, Message: "the promise"}}, Routine: c.Host.Display, Region: c.Pos(),
						Fix: "take " + item.Var.Name + " out of readonly"})
					break
				}
			}
		}
	}
}

func (r *Region) note(pos source.Pos, variable, format string, args ...any) *diag.Finding {
	f := r.diags.Reportf(diag.Note, diag.Directive, pos, format, args...)
	f.Variable, f.Routine, f.Region = variable, r.Host.Display, r.Pos()
	return f
}
