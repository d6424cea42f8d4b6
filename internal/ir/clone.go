package ir

// A Cloner copies code, and substitutes as it goes. The zero Cloner makes a
// plain copy that uses the same variables.
type Cloner struct {
	// MapVar, if set, returns the variable that stands for v in the copy.
	MapVar func(v *Var) *Var
	// MapRef, if set, may replace a copied place. It gets the original too.
	MapRef func(original, copied *Ref, use Use) *Ref
	// MapExpr, if set, may replace an expression before it is copied, or return nil.
	MapExpr func(e Expr) Expr

	labels map[*Label]*Label
	bounds map[Expr]Expr // see bound
}

// Body copies statements. Labels defined in them are renewed; jumps to other
// labels are kept.
func (c *Cloner) Body(body []Stmt) []Stmt {
	c.labels = map[*Label]*Label{}
	Walk(body, func(s Stmt) bool {
		if label, ok := s.(*Label); ok {
			c.labels[label] = &Label{label.At, label.Name}
		}
		return true
	})
	return c.block(body)
}

func (c *Cloner) block(body []Stmt) []Stmt { return mapSlice(body, c.stmt) }

func (c *Cloner) label(l *Label) *Label {
	if renewed := c.labels[l]; renewed != nil {
		return renewed
	}
	return l
}

func (c *Cloner) variable(v *Var) *Var {
	if v == nil || c.MapVar == nil {
		return v
	}
	return c.MapVar(v)
}

func (c *Cloner) stmt(s Stmt) Stmt {
	switch s := s.(type) {
	case *Assign:
		return &Assign{At: s.At, Value: c.Expr(s.Value), Dst: c.Ref(s.Dst, Write)}
	case *Call:
		return &Call{s.At, mapSlice(s.Results, c.variable), s.Func, c.Expr(s.Target), mapSlice(s.Args, c.Expr), s.ByValue, s.Lanes}
	case *Copy:
		return &Copy{At: s.At, Src: c.Ref(s.Src, Read), Dst: c.Ref(s.Dst, Write), Size: c.Expr(s.Size)}
	case *Fill:
		return &Fill{s.At, c.Ref(s.Dst, Write), c.Expr(s.Byte), c.Expr(s.Size)}
	case *Alloca:
		return &Alloca{s.At, c.variable(s.Result), c.Expr(s.Size), s.Align, c.variable(s.For), s.Space}
	case *If:
		return &If{s.At, c.Expr(s.Cond), c.block(s.Then), c.block(s.Else)}
	case *For:
		return &For{s.At, c.variable(s.Var), c.Expr(s.Lo), c.Expr(s.Hi), c.Expr(s.Step), s.Retest, s.Down, c.block(s.Body), s.Cycles}
	case *Loop:
		return &Loop{s.At, c.block(s.Body)}
	case *Label:
		return c.label(s)
	case *Goto:
		return &Goto{s.At, c.label(s.To)}
	case *Switch:
		cases := mapSlice(s.Cases, func(k Case) Case { return Case{k.Lo, k.Hi, c.label(k.To)} })
		return &Switch{s.At, c.Expr(s.Value), cases, c.label(s.Default)}
	case *Return:
		return &Return{s.At, mapSlice(s.Values, c.Expr)}
	case *Invalid:
		return &Invalid{s.At, s.Reason}
	case *Touch:
		use := Read
		if s.Write {
			use = Write
		}
		return &Touch{s.At, c.Ref(s.Ref, use), s.Size, s.Write}
	case *Iteration:
		return &Iteration{s.At, c.Expr(s.Number)}
	case *Unset:
		return &Unset{s.At, c.variable(s.Var)}
	case *Point:
		return &Point{s.At, s.Number}
	case *Directive:
		return &Directive{s.At, s.Kind, mapSlice(s.Clauses, c.clause), c.block(s.Body)}
	}
	panic("ir: cannot clone statement")
}

func (c *Cloner) clause(clause Clause) Clause {
	clause.Items = mapSlice(clause.Items, func(item Item) Item {
		item.Var, item.Loop, item.Value = c.variable(item.Var), c.variable(item.Loop), c.Expr(item.Value)
		item.Section = mapSlice(item.Section, func(r Range) Range { return Range{c.Expr(r.Lo), c.Expr(r.Hi), r.Single} })
		return item
	})
	return clause
}

// Expr copies an expression, which may be nil.
func (c *Cloner) Expr(e Expr) Expr {
	if e == nil {
		return nil
	}
	if c.MapExpr != nil {
		if replaced := c.MapExpr(e); replaced != nil {
			return replaced
		}
	}
	switch e := e.(type) {
	case *Load:
		return &Load{c.Ref(e.Ref, Read)}
	case *Addr:
		return &Addr{c.Ref(e.Ref, Address)}
	}
	return MapOperands(e, c.Expr)
}

// Dim copies a dimension.
func (c *Cloner) Dim(d Dim) Dim { return Dim{c.bound(d.Lower), c.bound(d.Extent), c.bound(d.Stride)} }

// bound copies a part of a dimension. All the accesses to an array share those, and
// if they read only temporaries, so do their copies, which halves their size.
func (c *Cloner) bound(e Expr) Expr {
	if _, isConst := e.(*Const); isConst || e == nil || c.MapExpr != nil || c.MapRef != nil {
		return c.Expr(e)
	}
	if copied := c.bounds[e]; copied != nil {
		return copied
	}
	copied, onlyTemporaries := c.Expr(e), true
	ExprRefs(e, func(r *Ref, _ Use) {
		onlyTemporaries = onlyTemporaries && r.WholeScalar() != nil && r.Var.Role == Temporary && r.Var.Storage == Auto
	})
	if onlyTemporaries {
		if c.bounds == nil {
			c.bounds = map[Expr]Expr{}
		}
		c.bounds[e] = copied
	}
	return copied
}

// Ref copies a place.
func (c *Cloner) Ref(r *Ref, use Use) *Ref {
	copied := *r
	copied.Var, copied.Ptr = c.variable(r.Var), c.Expr(r.Ptr)
	copied.Index = mapSlice(r.Index, func(x Index) Index { return Index{c.Expr(x.Sub), c.Dim(x.Dim)} })
	if c.MapRef != nil {
		return c.MapRef(r, &copied, use)
	}
	return &copied
}

// Redeclare makes dst a copy of v whose address and bounds are cloned too.
func (c *Cloner) Redeclare(dst, v *Var) {
	*dst = *v
	dst.Addr, dst.Length, dst.Descriptor = c.Expr(v.Addr), c.Expr(v.Length), c.variable(v.Descriptor)
	dst.Dims = mapSlice(v.Dims, c.Dim)
}

// Clone returns a copy of f that shares only its Static variables.
func (f *Func) Clone() *Func {
	renewed := map[*Var]*Var{}
	var c Cloner
	c.MapVar = func(v *Var) *Var {
		if v.Storage == Static {
			return v
		}
		if renewed[v] == nil {
			renewed[v] = new(Var)
			c.Redeclare(renewed[v], v)
		}
		return renewed[v]
	}
	clone := *f
	clone.Params, clone.Args, clone.Vars = mapSlice(f.Params, c.MapVar), mapSlice(f.Args, c.MapVar), mapSlice(f.Vars, c.MapVar)
	clone.ArgExtents, clone.Body = mapSlice(f.ArgExtents, c.Expr), c.Body(f.Body)
	return &clone
}
