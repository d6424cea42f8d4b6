package syntax

// file = { unit }
func (n *nester) file() (units []*Unit) {
	for {
		s := n.peek(betweenUnits)
		switch s := s.(type) {
		case nil:
			return n.settle(units)
		case *Directive:
			n.shelter(s)
			continue
		case *Bad:
			// This may well be a mistyped header, and is no reason to start a main program.
			n.shelter(s)
			continue
		case *opening:
			if s.unit != nil {
				n.take()
				units = append(units, n.unit(s))
				continue
			}
		}
		main := &Unit{At: s.Header().At, Kind: Program}
		units = append(units, n.unit(&opening{Head: *s.Header(), kind: "program", unit: main}))
	}
}

// shelter takes a statement that is in no body, and keeps it for the next.
func (n *nester) shelter(s Stmt) {
	n.take()
	n.homeless = append(n.homeless, s)
}

func (n *nester) adopt() []Stmt {
	adopted := n.homeless
	n.homeless = nil
	return adopted
}

// settle gives the statements after the last unit to that unit.
func (n *nester) settle(units []*Unit) []*Unit {
	if len(units) > 0 {
		last := units[len(units)-1]
		last.Body = append(last.Body, n.adopt()...)
	}
	for _, s := range n.adopt() {
		n.misplaced(s, "this directive is in no program unit")
	}
	return units
}

// unit = header body [ "contains" { unit } ] "end"
func (n *nester) unit(o *opening) *Unit {
	u := o.unit
	n.push(o)
	u.Body = append(n.adopt(), n.body()...)
	if _, contains := n.peek(inBody).(*divider); contains {
		n.take()
		u.Contains = n.procedures(afterContains, func(s Stmt) {
			n.homeless = append(n.homeless, n.misplaced(s, "only subroutines and functions can follow CONTAINS"))
		})
	}
	end, labelled := n.finish()
	u.End, u.Body = end, append(append(u.Body, n.adopt()...), labelled...)
	return u
}

// procedures reads subroutines and functions, and hands whatever else it meets to other.
func (n *nester) procedures(where place, other func(Stmt)) (units []*Unit) {
	for {
		s := n.peek(where)
		o, _ := s.(*opening)
		_, isDirective := s.(*Directive)
		switch {
		case o != nil && (o.kind == "subroutine" || o.kind == "function" || o.kind == "procedure"):
			n.take()
			units = append(units, n.unit(o))
		case isDirective:
			n.shelter(s)
		case n.leaves(s):
			return units
		default:
			n.take()
			other(s)
		}
	}
}

func (n *nester) interfaceBlock(block *Interface) {
	block.Bodies = n.procedures(inInterface, func(s Stmt) {
		if list, ok := s.(*procedureList); ok {
			block.Procedures = append(block.Procedures, list.names...)
		} else {
			n.homeless = append(n.homeless, n.misplaced(s, "an INTERFACE holds only subroutines, functions and lists of procedures"))
		}
	})
}

func (n *nester) enum(enum *Enum) {
	for s := n.peek(inBody); !n.leaves(s); s = n.peek(inBody) {
		n.take()
		if list, ok := s.(*enumerators); ok {
			enum.Entities = append(enum.Entities, list.entities...)
		} else {
			n.homeless = append(n.homeless, n.misplaced(s, "an ENUM holds only ENUMERATOR statements"))
		}
	}
}

func (n *nester) typeDef(def *TypeDef) {
	def.Components = n.members(def, false)
	if d, ok := n.peek(inBody).(*divider); ok && d.kind == "" {
		n.take()
		def.Bindings = n.members(def, true)
	}
}

// members reads the components of a type, or its bindings.
func (n *nester) members(def *TypeDef, bindings bool) (members []Stmt) {
	for s := n.peek(inBody); !n.leaves(s); s = n.peek(inBody) {
		n.take()
		fits := false
		switch s := s.(type) {
		case *sequence:
			def.Sequence = true
			continue
		case *ProcDecl:
			fits = true
		case *TypeDecl:
			fits = !bindings
		case *Generic, *Final:
			fits = bindings
		case *AttrDecl:
			fits = s.Attrs.Flags == Private && s.Entities == nil
		}
		if !fits {
			s = n.misplaced(s, "this statement cannot stand here in the definition of a type")
		}
		members = append(members, s)
	}
	return members
}
