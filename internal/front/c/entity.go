package c

import (
	_ "embed"
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// An entity is a function or a block of static storage. Like an optimising
// compiler, swsim keeps a static one only if something that is kept uses it.
type entity struct {
	name    string // link name
	linkage ir.Linkage
	global  *ir.Global
	fn      *ir.Func
	routine source.Pos
	defined bool
	// optional is set where the definition may be left out although it is not
	// static, and required where it may not although it is.
	optional, required bool
	define             func() // compiles a library function, once it is known to be used
	diags              diag.List
	uses               []*entity
	kept               bool
}

func (c *compiler) newEntity(name string, linkage ir.Linkage) *entity {
	e := &entity{name: name, linkage: linkage}
	c.entities = append(c.entities, e)
	return e
}

// uniqueName returns a link name that no identifier and no earlier result equals.
func (c *compiler) uniqueName(stem string) string {
	c.linkNames[stem]++
	return fmt.Sprintf("%s.%d", stem, c.linkNames[stem])
}

func (c *compiler) use(e *entity) { c.owner.uses = append(c.owner.uses, e) }

// forgetCalls drops the functions among the uses from first on, whose code was
// thrown away. Variables stay, as the function lists them.
func (c *compiler) forgetCalls(first int) {
	variables := slices.DeleteFunc(c.owner.uses[first:], func(e *entity) bool { return e.global == nil })
	c.owner.uses = c.owner.uses[:first+len(variables)]
}

// collect puts into unit the definitions that other units can reach.
func (c *compiler) collect(unit *ir.Unit) {
	var pending []*entity
	for _, e := range c.entities {
		if e.required || e.defined && e.linkage != ir.Internal && !e.optional {
			pending = append(pending, e)
		}
	}
	for len(pending) > 0 {
		e := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !e.kept {
			if e.kept = true; e.define != nil {
				e.define()
			}
			pending = append(pending, e.uses...)
		}
	}
	for _, e := range c.entities {
		for _, f := range e.diags.Findings {
			if e.kept || f.Code == diag.Compile {
				c.diags.Add(*f)
			}
		}
		switch {
		case !e.kept:
		case e.global != nil:
			e.global.Linkage = e.linkage
			unit.Globals = append(unit.Globals, e.global)
		case e.fn != nil:
			e.fn.Linkage, e.fn.Routine = e.linkage, e.routine
			unit.Funcs = append(unit.Funcs, e.fn)
		}
	}
}
