package sema

import (
	"slices"
	"strings"

	"swsim/internal/front/fortran/syntax"
)

// collectUnit notes the declarations of a unit and of those that it contains.
func (s *Scope) collectUnit() {
	unit := s.Unit
	if unit.BadHeader {
		s.textGap = SyntaxFailure(unit.Pos)
	}
	if s.IsProcedure() && unit.Name != nil && s.Entries == nil {
		s.addEntry(unit.Name, unit.Signature, nil)
		if result := s.Entries[0].Result; result != nil {
			result.typeSpec = unit.Type
		}
	}
	s.collect(unit.Body)
	for _, inner := range unit.Contains {
		child := s.program.newScope(s, inner)
		s.Children = append(s.Children, child)
		if s.hasDeclared(inner) {
			child.collectSeparate()
			continue
		}
		child.collectUnit()
		for _, entry := range child.Entries {
			s.try(func() { s.declareProcedure(entry) })
		}
	}
}

func (s *Scope) declareProcedure(proc *Procedure) *Symbol {
	sym := s.declare(proc.name)
	if sym.Procedure != nil || sym.typeSpec != nil || sym.Class != VariableName && sym.Class != ProcedureName {
		Fail(proc.name.Pos, "%s is already declared, at line %d", sym.Name, sym.Pos.Line)
	}
	sym.Class, sym.Procedure = ProcedureName, proc
	return sym
}

func (s *Scope) addEntry(name *syntax.Name, signature syntax.Signature, entry *syntax.Entry) {
	proc := &Procedure{Name: name.Name, Scope: s, Entry: entry, name: name, bind: signature.Bind}
	s.Entries = append(s.Entries, proc)
	for _, param := range signature.Params {
		var dummy *Symbol
		if param.Name != "*" {
			dummy = s.declare(param)
			dummy.Dummy = true
		}
		proc.Dummies = append(proc.Dummies, dummy)
	}
	if s.Unit.Kind == syntax.Function {
		result := signature.Result
		if result == nil {
			result = name
		}
		proc.Result = s.declare(result)
		proc.Result.resultOf = proc
	}
	if s.names[name.Name] == nil && (s.Parent == nil || s.isInterface) {
		s.declareProcedure(proc)
	}
}

// collect notes what the statements of a body declare.
func (s *Scope) collect(body []syntax.Stmt) {
	executing := false
	s.noteRenames(body)
	for _, stmt := range body {
		switch stmt := stmt.(type) {
		case *syntax.Bad:
			s.noteGap(stmt, executing)
		case *syntax.Directive, *syntax.Format:
		case *syntax.Assign:
			executing = executing || !s.collectStatementFunction(stmt)
		default:
			if !IsDeclaration(stmt) {
				executing = true
				s.collectNestedData(stmt)
				break
			}
			s.try(func() { s.collectDeclaration(stmt, executing) })
		}
	}
}

func (s *Scope) noteGap(bad *syntax.Bad, executing bool) {
	if !executing {
		s.unreadable = append(s.unreadable, bad)
	}
	switch {
	case executing || s.textGap != nil:
	case bad.MissingInclude != "":
		s.textGap = &Failure{Reason: "the include file " + bad.MissingInclude + " is missing"}
	default:
		s.textGap = SyntaxFailure(bad.Pos)
	}
}

// IsDeclaration reports whether a statement only declares.
func IsDeclaration(stmt syntax.Stmt) bool {
	switch stmt.(type) {
	case *syntax.TypeDecl, *syntax.AttrDecl, *syntax.ProcDecl, *syntax.TypeDef, *syntax.Interface, *syntax.Enum,
		*syntax.Use, *syntax.Import, *syntax.Implicit, *syntax.Common, *syntax.Namelist, *syntax.Equivalence,
		*syntax.Data, *syntax.CrayPointer, *syntax.Entry, *syntax.ThreadPrivate, *syntax.Format:
		return true
	}
	return false
}

// Bodies returns the statement lists that are directly inside a construct.
func Bodies(stmt syntax.Stmt) (bodies [][]syntax.Stmt) {
	var branches []syntax.Branch
	switch stmt := stmt.(type) {
	case *syntax.If:
		branches = stmt.Branches
	case *syntax.Where:
		branches = stmt.Branches
	case *syntax.Do:
		bodies = append(bodies, stmt.Body)
	case *syntax.Forall:
		bodies = append(bodies, stmt.Body)
	case *syntax.Associate:
		bodies = append(bodies, stmt.Body)
	case *syntax.Block:
		bodies = append(bodies, stmt.Body)
	case *syntax.SelectCase:
		for _, c := range stmt.Cases {
			bodies = append(bodies, c.Body)
		}
	case *syntax.SelectRank:
		for _, c := range stmt.Cases {
			bodies = append(bodies, c.Body)
		}
	case *syntax.SelectType:
		for _, g := range stmt.Guards {
			bodies = append(bodies, g.Body)
		}
	}
	for _, b := range branches {
		bodies = append(bodies, b.Body)
	}
	return bodies
}

// collectNestedData finds the DATA statements inside a construct.
func (s *Scope) collectNestedData(construct syntax.Stmt) {
	if _, hasOwnScope := construct.(*syntax.Block); hasOwnScope {
		return
	}
	for _, body := range Bodies(construct) {
		for _, stmt := range body {
			if IsDeclaration(stmt) {
				s.try(func() { s.collectDeclaration(stmt, true) })
			}
			s.collectNestedData(stmt)
		}
	}
}

func (s *Scope) collectDeclaration(stmt syntax.Stmt, executing bool) {
	switch stmt := stmt.(type) {
	case *syntax.Format:
		return
	case *syntax.Data:
		s.dataSets = append(s.dataSets, stmt.Sets...)
		return
	case *syntax.Entry:
		if !s.IsProcedure() {
			Fail(stmt.Pos, "an entry statement belongs in a function or subroutine")
		}
		s.addEntry(stmt.Name, stmt.Signature, stmt)
		return
	case *syntax.Namelist:
		for _, group := range stmt.Groups {
			sym := s.declare(group.Name)
			sym.Class, sym.Members = NamelistName, append(sym.Members, group.Entities...)
			for _, member := range group.Entities {
				s.mentioned = append(s.mentioned, member.Name)
			}
		}
		return
	case *syntax.Use:
		s.use(stmt)
	case *syntax.Implicit:
		s.collectImplicit(stmt)
	case *syntax.TypeDecl:
		for _, entity := range stmt.Entities {
			s.try(func() { s.declareEntity(entity, stmt.Attrs).setType(stmt.Type, entity.Name) })
		}
	case *syntax.AttrDecl:
		s.collectAttributes(stmt)
	case *syntax.ProcDecl:
		for _, entity := range stmt.Entities {
			s.declareEntity(entity, stmt.Attrs).setInterface(stmt)
		}
	case *syntax.TypeDef:
		sym := s.declareEntity(&syntax.Entity{Name: stmt.Name}, syntax.Attrs{Flags: stmt.Attrs.Flags})
		sym.Class, sym.Derived = TypeName, &DerivedType{Name: sym.Name, Scope: s, definition: stmt}
	case *syntax.Interface:
		s.collectInterface(stmt)
	case *syntax.Enum:
		var previous *Symbol
		for _, entity := range stmt.Entities {
			sym := s.declareEntity(entity, syntax.Attrs{Flags: syntax.Parameter})
			sym.enumerator, sym.previous, previous = true, previous, sym
		}
	case *syntax.Common:
		s.collectCommon(stmt)
	case *syntax.Equivalence:
		s.equivalences = append(s.equivalences, stmt.Sets...)
		for _, object := range slices.Concat(stmt.Sets...) {
			if name, ok := LeadingName(object).(*syntax.Name); ok {
				s.declare(name)
			}
		}
	case *syntax.CrayPointer:
		s.collectCrayPointers(stmt)
	case *syntax.ThreadPrivate:
		s.threadPrivate = append(s.threadPrivate, stmt.Names...)
	}
	if executing {
		Fail(stmt.Position(), "a declaration must come before the first executable statement")
	}
}

func (s *Scope) collectImplicit(stmt *syntax.Implicit) {
	if s.implicit == nil {
		s.implicit = &implicitRules{}
	}
	s.implicit.none = s.implicit.none || stmt.None
	for _, rule := range stmt.Rules {
		for letter := max(rule.From, 'a'); letter <= min(rule.To, 'z'); letter++ {
			s.implicit.types[letter-'a'] = rule.Type
		}
	}
}

func (s *Scope) collectAttributes(stmt *syntax.AttrDecl) {
	attrs := stmt.Attrs
	if len(stmt.Entities) == 0 {
		s.saveAll = s.saveAll || attrs.Has(syntax.Save)
		s.private = s.private || attrs.Has(syntax.Private)
	}
	for _, entity := range stmt.Entities {
		name := entity.Name.Name
		switch outer := s.Lookup(name); {
		case strings.HasPrefix(name, "/"):
			if attrs.Bind != nil {
				s.commonBlock(strings.Trim(name, "/"), entity.Name.Pos).bind = attrs.Bind
			}
		case attrs.Has(syntax.Public | syntax.Private):
			s.setAccess(name, attrs)
			s.mentioned = append(s.mentioned, entity.Name)
		case attrs.Has(syntax.Volatile|syntax.Asynchronous) && outer != nil:
			outer.Attrs |= attrs.Flags
		default:
			s.try(func() { s.declareEntity(entity, attrs) })
		}
	}
}

func (s *Scope) setAccess(name string, attrs syntax.Attrs) {
	if attrs.Has(syntax.Public | syntax.Private) {
		if s.access == nil {
			s.access = map[string]bool{}
		}
		s.access[name] = attrs.Has(syntax.Public)
	}
}

func (s *Scope) declareEntity(entity *syntax.Entity, attrs syntax.Attrs) *Symbol {
	sym := s.declare(entity.Name)
	s.setAccess(sym.Name, attrs)
	sym.note(entity, attrs)
	if entity.Data != nil {
		s.dataSets = append(s.dataSets, syntax.DataSet{Objects: []syntax.Expr{entity.Name}, Values: entity.Data})
	}
	return sym
}

// note records what one statement says about a symbol.
func (sym *Symbol) note(entity *syntax.Entity, attrs syntax.Attrs) {
	sym.Attrs |= attrs.Flags
	dims := entity.Dims
	if dims == nil {
		dims = attrs.Dims
	}
	if dims != nil && sym.dims != nil {
		Fail(entity.Name.Pos, "the dimensions of %s are already declared", sym.Name)
	}
	if dims != nil {
		sym.dims = dims
	}
	if entity.Len != nil {
		sym.length = entity.Len
	}
	if entity.Init != nil {
		sym.init = entity.Init
	}
	if attrs.Bind != nil {
		sym.bind = attrs.Bind
	}
	switch {
	case attrs.Has(syntax.Parameter):
		sym.Class = ConstantName
	case attrs.Has(syntax.External):
		sym.Class = ProcedureName
	case attrs.Has(syntax.Intrinsic):
		sym.Class = IntrinsicName
	}
}

func (sym *Symbol) setType(spec *syntax.TypeSpec, name *syntax.Name) {
	if sym.typeSpec != nil || sym.Procedure != nil || sym.Class == TypeName {
		Fail(name.Pos, "%s is already declared, at line %d", sym.Name, sym.Pos.Line)
	}
	sym.typeSpec, sym.Pos = spec, name.Pos
}

func (sym *Symbol) setInterface(decl *syntax.ProcDecl) {
	sym.Class, sym.interfaceName, sym.passName = ProcedureName, decl.Interface, decl.Attrs.PassName
	sym.Attrs |= syntax.External
	if decl.Type != nil {
		sym.typeSpec = decl.Type
	}
}

func (s *Scope) collectInterface(block *syntax.Interface) {
	var specifics []specific
	for _, name := range block.Procedures {
		specifics = append(specifics, specific{s, name})
	}
	for _, unit := range block.Bodies {
		body := s.program.newScope(s, unit)
		body.isInterface = true
		if body.collectUnit(); len(body.Entries) > 0 {
			s.try(func() { s.declareProcedure(body.Entries[0]).Attrs |= syntax.External })
			specifics = append(specifics, specific{s, unit.Name})
		}
	}
	if block.Name != nil {
		s.addSpecifics(block.Name.Name, specifics...)
	}
}

var crayPointerType = &syntax.TypeSpec{Base: syntax.Integer, Size: 8}

func (s *Scope) collectCrayPointers(stmt *syntax.CrayPointer) {
	for _, pair := range stmt.Pairs {
		pointer := s.declare(pair.Pointer)
		if pointer.isCrayPointer = true; pointer.Class != VariableName {
			Fail(pair.Pointer.Pos, "%s is not a variable, so it cannot be a Cray pointer", pointer.Name)
		}
		s.declareEntity(pair.Pointee, syntax.Attrs{}).CrayPointer = pointer
	}
}

// collectStatementFunction reports whether an assignment among the declarations
// defines a statement function, and declares it if so.
func (s *Scope) collectStatementFunction(stmt *syntax.Assign) bool {
	apply, ok := stmt.Target.(*syntax.Apply)
	if !ok || stmt.Pointer || s.Unit == nil {
		return false
	}
	name, ok := apply.X.(*syntax.Name)
	if !ok {
		return false
	}
	for _, arg := range apply.Args {
		if _, ok := arg.Value.(*syntax.Name); !ok || arg.Keyword != nil {
			return false
		}
	}
	if Try(func() { s.find(name) }) != nil {
		return false
	}
	known := s.Lookup(name.Name)
	if known != nil && (known.dims != nil || known.Dummy || known.IsResult() || known.Class != VariableName || known.failure != nil ||
		known.Scope != s && s.names[name.Name] != nil || known.Scope == s && s.textGap != nil) {
		return false
	}
	sym := s.declare(name)
	sym.Class, sym.definition = StatementFunctionName, stmt
	if s.statementFunctions == nil {
		s.statementFunctions = map[syntax.Stmt]bool{}
	}
	s.statementFunctions[stmt] = true
	return true
}

// IsGap reports whether a statement that could not be read is among the declarations.
func (s *Scope) IsGap(bad *syntax.Bad) bool { return slices.Contains(s.unreadable, bad) }
