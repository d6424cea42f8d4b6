package syntax

import (
	"maps"
	"slices"

	"swsim/internal/diag"
)

// plainAttrs are the attributes that are one word.
var plainAttrs = map[string]Attr{
	"allocatable": Allocatable, "asynchronous": Asynchronous, "contiguous": Contiguous, "deferred": Deferred,
	"external": External, "intrinsic": Intrinsic, "nopass": NoPass, "non_overridable": NonOverridable,
	"optional": Optional, "parameter": Parameter, "pass": Pass, "pointer": Pointer, "private": Private,
	"protected": Protected, "public": Public, "save": Save, "static": Save, "target": Target, "value": Value,
	"volatile": Volatile, "abstract": Abstract, "automatic": Automatic,
}

func declarationForms() []form {
	forms := []form{
		{"bind", func(p *parser) Stmt { return p.attrDecl(Attrs{Bind: p.bind()}) }},
		{"common", func(p *parser) Stmt { return &Common{p.head, p.groups()} }},
		{"data", (*parser).data},
		{"dimension", func(p *parser) Stmt { return p.attrDecl(Attrs{}) }},
		{"enumerator", func(p *parser) Stmt { return &enumerators{p.head, p.entities()} }},
		{"equivalence", (*parser).equivalence},
		{"final", func(p *parser) Stmt { return &Final{p.head, p.names()} }},
		{"generic", (*parser).generic},
		{"implicit", (*parser).implicit},
		{"import", (*parser).importStmt},
		{"intent", func(p *parser) Stmt { return p.attrDecl(Attrs{Flags: p.intent()}) }},
		{"namelist", (*parser).namelist},
		{"parameter", (*parser).parameter},
		{"pointer (", (*parser).crayPointer},
		{"procedure", (*parser).procDecl},
		{"sequence", func(p *parser) Stmt { return &sequence{p.head} }},
		{"use", (*parser).use},
	}
	for word, flag := range plainAttrs {
		if flag&(Parameter|Deferred|NoPass|NonOverridable|Pass|Abstract) == 0 {
			forms = append(forms, form{word, func(p *parser) Stmt { return p.attrDecl(Attrs{Flags: flag}) }})
		}
	}
	return forms
}

// These markers are statements that the nester folds into the block around them.
type (
	sequence    struct{ Head }
	enumerators struct {
		Head
		entities []*Entity
	}
	procedureList struct {
		Head
		names []*Name
	}
)

// typeDecl = typeSpec attributes entities
func (p *parser) typeDecl() Stmt {
	s := &TypeDecl{Head: p.head, Type: p.typeSpec()}
	if s.Type.Base == Character && p.find(p.i, ':') < 0 {
		p.accept(",") // as in "character*8, name"
	}
	s.Attrs = p.attributes()
	s.Entities = p.entities()
	return s
}

// attributes = [ "," attribute { "," attribute } before "::" ]
func (p *parser) attributes() (attrs Attrs) {
	if p.peek() != ',' {
		return attrs
	}
	for p.accept(",") {
		start := p.i
		switch word := p.name().Name; word {
		case "dimension":
			attrs.Dims = p.dims()
		case "intent":
			attrs.Flags |= p.intent()
		case "bind":
			attrs.Bind = p.bind()
		case "extends":
			attrs.Extends = inParens(p, p.name)
		case "codimension":
			p.unsupported(start, "coarrays are")
		default:
			if plainAttrs[word] == 0 {
				p.checkCharacters()
				f := p.report(diag.Compile, start, "%s is not an attribute", word)
				f.Fix = didYouMean(word, append(slices.Sorted(maps.Keys(plainAttrs)), "dimension", "intent"))
				p.explain(f)
			}
			if attrs.Flags |= plainAttrs[word]; word == "pass" && p.peek() == '(' {
				attrs.PassName = inParens(p, p.name)
			}
		}
	}
	if !p.sees("::") {
		p.expected(`"::"`)
	}
	return attrs
}

func (p *parser) intent() Attr {
	return inParens(p, func() Attr {
		switch {
		case p.accept("in out"):
			return IntentIn | IntentOut
		case p.accept("in"):
			return IntentIn
		case !p.accept("out"):
			p.expected("IN, OUT or INOUT")
		}
		return IntentOut
	})
}

// bind = "(" "c" [ "," "name" "=" expr ] ")"
func (p *parser) bind() *Bind {
	b := &Bind{}
	p.expect("(")
	p.expect("c")
	if p.accept(", name =") {
		b.Name = p.expr()
	}
	p.expect(")")
	return b
}

// dims = "(" dim { "," dim } ")"
func (p *parser) dims() []Dim {
	if p.accept("( .. )") {
		return []Dim{{AnyRank: true}}
	}
	return group(p, func() Dim {
		if p.accept(":") {
			return Dim{}
		}
		first := p.exprOrStar()
		if _, isStar := first.(*Star); isStar || !p.accept(":") {
			return Dim{Hi: first}
		}
		if c := p.peek(); c == ',' || c == ')' {
			return Dim{Lo: first}
		}
		return Dim{Lo: first, Hi: p.exprOrStar()}
	})
}

// shaped = [ dims ]
func (p *parser) shaped(name *Name) *Entity {
	e := &Entity{Name: name}
	if p.peek() == '(' {
		e.Dims = p.dims()
	}
	if p.peek() == '[' {
		p.unsupported(p.i, "coarrays are")
	}
	return e
}

// entities = [ "::" ] entity { "," entity }
func (p *parser) entities() []*Entity {
	p.accept("::")
	return list(p, p.entity)
}

// entity = name [ dims ] [ "*" length ] [ ( "=" | "=>" ) expr | "/" values "/" ]
func (p *parser) entity() *Entity {
	e := p.shaped(p.name())
	if p.accept("*") {
		if e.Len = p.starLength(); e.Dims == nil && p.peek() == '(' {
			e.Dims = p.dims()
		}
	}
	if e.PointerInit = p.accept("=>"); e.PointerInit || p.accept("=") {
		e.Init = p.expr()
	} else if p.peek() == '/' {
		e.Data = p.dataValues()
	}
	return e
}

func (p *parser) names() []*Name {
	p.accept("::")
	return list(p, p.name)
}

// attrDecl = attribute [ [ "::" ] name [ dims ] { "," name [ dims ] } ]
func (p *parser) attrDecl(attrs Attrs) Stmt {
	s := &AttrDecl{Head: p.head, Attrs: attrs}
	if p.atEnd() && attrs.Has(Save|Public|Private) {
		return s
	}
	p.accept("::")
	s.Entities = list(p, func() *Entity {
		if attrs.Has(Public | Private) {
			return &Entity{Name: p.genericName()}
		}
		e := p.shaped(p.nameOrBlock())
		if attrs.Flags == 0 && attrs.Bind == nil && e.Dims == nil {
			p.expected("the bounds of the array")
		}
		return e
	})
	return s
}

// nameOrBlock = name | "/" name "/"
func (p *parser) nameOrBlock() *Name {
	if !p.accept("/") {
		return p.name()
	}
	name := p.name()
	p.expect("/")
	return &Name{name.At, "/" + name.Name + "/", "/" + name.Spelling + "/"}
}

// genericName = name | "operator" "(" operator ")" | "assignment" "(" "=" ")" | ( "read" | "write" ) "(" name ")"
func (p *parser) genericName() *Name {
	name := p.name()
	if p.peek() != '(' {
		return name
	}
	inner := inParens(p, func() string {
		if name.Name == "assignment" {
			p.expect("=")
			return "="
		} else if name.Name == "read" || name.Name == "write" {
			return p.name().Name
		}
		op, spelling := p.peekOperator()
		if name.Name != "operator" || spelling == "" {
			p.expected("an operator, as in operator(+)")
		}
		if p.moveTo(p.i + len(spelling)); op == Defined {
			return spelling
		}
		return op.String()
	})
	full := name.Name + "(" + inner + ")"
	return &Name{name.At, full, full}
}

// parameter = "parameter" "(" name "=" expr { "," name "=" expr } ")"
func (p *parser) parameter() Stmt {
	return &AttrDecl{p.head, Attrs{Flags: Parameter}, group(p, func() *Entity {
		name := p.name()
		p.expect("=")
		return &Entity{Name: name, Init: p.expr()}
	})}
}

// crayPointer = "pointer" "(" name "," name [ dims ] ")" { "," "(" name "," name [ dims ] ")" }
func (p *parser) crayPointer() Stmt {
	s := &CrayPointer{Head: p.head}
	for more := true; more; more = p.accept(", (") {
		pointer := p.name()
		p.expect(",")
		s.Pairs = append(s.Pairs, CrayPair{pointer, p.shaped(p.name())})
		p.expect(")")
	}
	return s
}

// groups = [ "/" [ name ] "/" ] name [ dims ] { [ "," ] [ "/" [ name ] "/" ] name [ dims ] }
func (p *parser) groups() (groups []Group) {
	for more := true; more; more = p.accept(",") || p.peek() == '/' {
		if groups == nil || p.peek() == '/' {
			g := Group{Name: &Name{At: p.at()}}
			if p.accept("/") && !p.accept("/") {
				g.Name = p.name()
				p.expect("/")
			}
			groups = append(groups, g)
		}
		last := &groups[len(groups)-1]
		last.Entities = append(last.Entities, p.shaped(p.name()))
	}
	return groups
}

func (p *parser) namelist() Stmt {
	s := &Namelist{p.head, p.groups()}
	if slices.ContainsFunc(s.Groups, func(g Group) bool { return g.Name.Name == "" }) {
		p.failAt(p.start, "a namelist group needs a /name/")
	}
	return s
}

func (p *parser) equivalence() Stmt {
	return &Equivalence{p.head, list(p, func() []Expr { return group(p, p.designator) })}
}

// data = "data" objects "/" values "/" { [ "," ] objects "/" values "/" }
func (p *parser) data() Stmt {
	s := &Data{Head: p.head}
	for more := true; more; more = p.accept(",") || !p.atEnd() {
		objects := list(p, func() Expr {
			if p.seesImpliedDo() {
				return p.item()
			}
			return p.designator()
		})
		s.Sets = append(s.Sets, DataSet{objects, p.dataValues()})
	}
	return s
}

// dataValues = "/" [ repeat "*" ] value { "," [ repeat "*" ] value } "/"
func (p *parser) dataValues() []DataValue {
	p.expect("/")
	values := list(p, func() DataValue {
		first := p.unary(precPow + 1)
		if p.accept("*") {
			return DataValue{first, p.unary(precPow + 1)}
		}
		return DataValue{Value: first}
	})
	p.expect("/")
	return values
}

// procDecl = "procedure" [ "(" [ name | type ] ")" ] attributes entities
func (p *parser) procDecl() Stmt {
	if p.place == inInterface {
		return &procedureList{p.head, p.names()}
	}
	s := &ProcDecl{Head: p.head}
	if p.peek() == '(' && !p.accept("( )") {
		p.expect("(")
		if p.typeEnd(p.i) >= p.nameEnd(p.i) {
			s.Type = p.typeSpec()
		} else {
			s.Interface = p.name()
		}
		p.expect(")")
	}
	s.Attrs = p.attributes()
	s.Entities = p.entities()
	return s
}

// generic = "generic" attributes "::" genericName "=>" names
func (p *parser) generic() Stmt {
	s := &Generic{Head: p.head, Attrs: p.attributes()}
	p.expect("::")
	s.Name = p.genericName()
	p.expect("=>")
	s.Specifics = list(p, p.name)
	return s
}

func (p *parser) importStmt() Stmt {
	if p.atEnd() {
		return &Import{Head: p.head}
	}
	return &Import{p.head, p.names()}
}

// use = "use" [ "," nature ] [ "::" ] name [ "," [ "only" ":" ] [ rename { "," rename } ] ]
func (p *parser) use() Stmt {
	s := &Use{Head: p.head}
	for _, nature := range []string{"intrinsic", "non_intrinsic"} {
		if p.accept(", " + nature) {
			s.Nature = nature
		}
	}
	p.accept("::")
	if s.Module = p.name(); !p.accept(",") {
		return s
	}
	if s.Only = p.accept("only :"); s.Only && p.atEnd() {
		return s
	}
	s.Names = list(p, func() Rename {
		local := p.genericName()
		if s.Only && !p.sees("=>") {
			return Rename{local, local}
		}
		p.expect("=>")
		return Rename{local, p.genericName()}
	})
	return s
}
