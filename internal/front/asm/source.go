package asm

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/cpp"
	"swsim/internal/host/lazy"
)

var (
	// In assembly, a line that starts with # and is no directive is a comment.
	directivePattern = lazy.Regexp(`^\s*#\s*(if|ifdef|ifndef|elif|else|endif|define|undef|include|error)\b`)
	// The names that regdef.h defines are built in.
	registerHeaderPattern = lazy.Regexp(`^\s*#\s*include\s*["<].*regdef\.h[">]`)
	parameterPattern      = lazy.Regexp(`\\(\w+|\(\)|@)`)
)

// read returns the statements of a file. One that ends in .S is preprocessed.
func read(file *source.File, options Options, diags *diag.List) []*statement {
	var sc scanner
	if !strings.HasSuffix(file.Name, ".S") {
		for i, line := range file.Lines() {
			sc.line(string(line), func(offset int) source.Pos { return file.Pos(i+1, offset+1) })
		}
		return sc.statements
	}
	originals := map[*source.File]*source.File{}
	prepare := func(original *source.File) *source.File {
		prepared := withoutCommentLines(original)
		originals[prepared] = original
		return prepared
	}
	include := func(path string) (*source.File, error) {
		included, err := options.Sources.Read(path)
		if err != nil {
			return nil, err
		}
		return prepare(included), nil
	}
	defines := append([]string{"__ASSEMBLER__"}, options.Defines...)
	reader := cpp.NewReader(prepare(file), cpp.Options{IncludeDirs: options.IncludeDirs, Sources: include, Defines: defines, Always: true}, diags)
	for line, more := reader.Next(); more; line, more = reader.Next() {
		sc.line(string(line.Text), func(offset int) source.Pos {
			pos := line.Pos(offset)
			if original := originals[pos.File]; original != nil {
				pos.File = original
			}
			return pos
		})
	}
	return sc.statements
}

func withoutCommentLines(file *source.File) *source.File {
	var text []byte
	for _, line := range file.Lines() {
		isComment := bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) && !directivePattern().Match(line)
		if !isComment && !registerHeaderPattern().Match(line) {
			text = append(text, line...)
		}
		text = append(text, '\n')
	}
	return source.NewFile(file.Name, text)
}

// maxExpansion bounds the bytes of the statements that macros and repetitions make.
const maxExpansion = 16 << 20

type macro struct {
	params   []string
	defaults map[string]string
	body     []*statement
}

// An expander carries out macros, repetitions, conditions and the definitions of constants.
type expander struct {
	macros    map[string]*macro
	constants map[string]int64
	result    []*statement
	uses      int // of macros
	size      int
}

// expand returns the labels, instructions and other directives that statements come to.
func expand(statements []*statement) []*statement {
	e := &expander{macros: map[string]*macro{}, constants: map[string]int64{}}
	e.run(statements, 0)
	return e.result
}

func (e *expander) run(statements []*statement, depth int) {
	for len(statements) > 0 {
		s := statements[0]
		statements = statements[1:]
		if depth > maxNesting {
			panic(s.errorf("macros are nested more than %d deep", maxNesting))
		}
		var body []*statement
		switch name := strings.ToLower(s.name); {
		case name == ".macro":
			body, statements = block(s, statements, ".endm", ".macro")
			e.define(s, body)
		case name == ".rept":
			body, statements = block(s, statements, ".endr", ".rept", ".irp")
			for range s.number(s.arg(0), e.constants) {
				e.run(e.substitute(s, body, nil), depth+1)
			}
		case name == ".irp":
			body, statements = block(s, statements, ".endr", ".rept", ".irp")
			parameter := s.arg(0)
			for _, item := range s.args[1:] {
				e.run(e.substitute(s, body, map[string]string{parameter: item}), depth+1)
			}
		case name == ".if":
			body, statements = block(s, statements, ".endif", ".if")
			e.run(branch(body, s.number(s.arg(0), e.constants) != 0), depth+1)
		case name == ".equ", name == ".set" && len(s.args) == 2:
			e.constants[s.arg(0)] = s.number(s.arg(1), e.constants)
		case e.macros[name] != nil:
			e.use(s, e.macros[name], depth)
		default:
			e.result = append(e.result, e.withConstants(s))
		}
	}
}

// block splits statements at the directive that ends the one which opener begins.
func block(opener *statement, statements []*statement, end string, openers ...string) (body, rest []*statement) {
	depth := 0
	for i, s := range statements {
		switch name := strings.ToLower(s.name); {
		case slices.Contains(openers, name):
			depth++
		case name == end && depth == 0:
			return statements[:i], statements[i+1:]
		case name == end:
			depth--
		}
	}
	panic(opener.errorf("%s has no %s", opener.name, end))
}

// branch returns the part of the body of an .if that counts.
func branch(body []*statement, holds bool) []*statement {
	depth := 0
	for i, s := range body {
		switch name := strings.ToLower(s.name); {
		case name == ".if":
			depth++
		case name == ".endif":
			depth--
		case name == ".else" && depth == 0 && holds:
			return body[:i]
		case name == ".else" && depth == 0:
			return body[i+1:]
		}
	}
	if holds {
		return body
	}
	return nil
}

func (e *expander) define(s *statement, body []*statement) {
	words := strings.Fields(strings.Join(s.args, " "))
	if len(words) == 0 {
		panic(s.errorf(".macro lacks a name"))
	}
	m := &macro{defaults: map[string]string{}, body: body}
	for _, word := range words[1:] {
		name, standard, _ := strings.Cut(word, "=")
		m.params = append(m.params, name)
		m.defaults[name] = standard
	}
	e.macros[strings.ToLower(words[0])] = m
}

func (e *expander) use(s *statement, m *macro, depth int) {
	args := s.args
	if len(args) == 1 && len(m.params) > 1 {
		args = strings.Fields(args[0])
	}
	if len(args) > len(m.params) {
		panic(s.errorf("the macro %s takes %d operands, not %d", s.name, len(m.params), len(args)))
	}
	values := map[string]string{"@": strconv.Itoa(e.uses)}
	e.uses++
	for i, name := range m.params {
		values[name] = m.defaults[name]
		if i < len(args) && args[i] != "" {
			values[name] = args[i]
		}
	}
	body := e.substitute(s, m.body, values)
	for _, made := range body {
		made.pos = s.pos // findings and steps stand at the use
	}
	e.run(body, depth+1)
}

// substitute returns a copy of a body in which values stand for their parameters.
func (e *expander) substitute(user *statement, body []*statement, values map[string]string) (result []*statement) {
	spend := func(bytes int) {
		e.size += bytes + 1
		if e.size > maxExpansion {
			panic(user.errorf("macros and repetitions make more than %d MB of text", maxExpansion>>20))
		}
	}
	spend(0)
	for _, s := range body {
		spend(len(s.text))
		text := parameterPattern().ReplaceAllStringFunc(s.text, func(use string) string {
			text, isParameter := values[use[1:]]
			if !isParameter && use != `\()` {
				return use
			}
			spend(len(text))
			return text
		})
		result = append(result, scanText(text, s.pos)...)
	}
	return result
}

// withConstants replaces the names of constants by the values that they have now.
func (e *expander) withConstants(s *statement) *statement {
	for i, arg := range s.args {
		if len(e.constants) == 0 || strings.HasPrefix(arg, `"`) {
			continue
		}
		s.args[i] = tokenPattern().ReplaceAllStringFunc(arg, func(token string) string {
			if number, isConstant := e.constants[token]; isConstant {
				return strconv.FormatInt(number, 10)
			}
			return token
		})
	}
	return s
}
