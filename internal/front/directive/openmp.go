package directive

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// This file names OpenMP's directives. openmp_clauses.go parses their clauses, and
// offload.go puts a target construct into the terms of OpenACC.

// OpenMPMacro is defined in a file that has OpenMP offload.
const OpenMPMacro = "_OPENMP=201511"

// ompPrefix starts the kind of an OpenMP directive as written, in C's spelling:
// "omp target parallel for". None of these is left in a unit.
const ompPrefix = "omp "

// The directives that stand for OpenMP outside any target construct.
const (
	// Ignored has no effect on one thread.
	Ignored ir.DirectiveKind = "ignored"
	// Orphan marks code that shares work with the other threads of whoever calls it.
	Orphan ir.DirectiveKind = "orphan"
)

// A leaf is one word of a combined directive.
type leaf string

const (
	target     leaf = "target"
	teams      leaf = "teams"
	distribute leaf = "distribute"
	parallel   leaf = "parallel"
	forLoop    leaf = "for"
	anyLoop    leaf = "loop"
	simd       leaf = "simd"
	taskloop   leaf = "taskloop"
	single     leaf = "single"
	master     leaf = "master"
	masked     leaf = "masked"
	sections   leaf = "sections"
	workshare  leaf = "workshare"
	critical   leaf = "critical"
	barrier    leaf = "barrier"
	ordered    leaf = "ordered"
	scan       leaf = "scan"
	task       leaf = "task"
	section    leaf = "section"
	compare    leaf = "atomic compare"
)

// ompDirectives gives what each directive governs.
var ompDirectives = func() map[string]Extent {
	table := map[string]Extent{}
	add := func(extent Extent, names string, prefixes ...string) {
		for name := range strings.SplitSeq(names, ", ") {
			for _, prefix := range append(prefixes, "") {
				table[prefix+name] = extent
			}
		}
	}
	add(NextLoop, "distribute, distribute simd, distribute parallel for, distribute parallel for simd, loop", "teams ", "target teams ")
	add(NextLoop, "for, for simd, loop", "parallel ", "target parallel ")
	add(NextLoop, "simd, loop", "target ")
	add(NextLoop, "taskloop, taskloop simd", "master ", "masked ", "parallel master ", "parallel masked ")
	add(Block, "teams, parallel", "target ")
	add(Block, "sections, workshare, master, masked", "parallel ", "target parallel ")
	add(Block, "target, single, critical, ordered, task, taskgroup")
	add(Nothing, "barrier, section, scan, taskwait, taskyield, flush, atomic compare")
	return table
}()

var ompAtomics = []ir.DirectiveKind{Atomic, AtomicRead, AtomicWrite, AtomicUpdate, AtomicCapture}

func leavesOf(kind ir.DirectiveKind) (leaves []leaf) {
	name, isOpenMP := strings.CutPrefix(string(kind), ompPrefix)
	switch {
	case !isOpenMP:
		return nil
	case leaf(name) == compare:
		return []leaf{compare}
	}
	for word := range strings.FieldsSeq(name) {
		leaves = append(leaves, leaf(word))
	}
	return leaves
}

func hasLeaf(kind ir.DirectiveKind, wanted ...leaf) bool {
	return slices.ContainsFunc(leavesOf(kind), func(l leaf) bool { return slices.Contains(wanted, l) })
}

// IsTarget reports whether kind is an OpenMP target construct as written, which Offload takes.
func IsTarget(kind ir.DirectiveKind) bool { return hasLeaf(kind, target) }

// Spelled returns the name of a directive as a language writes it.
func Spelled(kind ir.DirectiveKind, language ir.Language) string {
	name, isOpenMP := strings.CutPrefix(string(kind), ompPrefix)
	if isOpenMP && language == ir.Fortran {
		return strings.Replace(name, string(forLoop), "do", 1)
	}
	return name
}

var (
	targetLine  = lazy.Regexp(`(?im)(^[ \t]*[!c*]\$omp|#[ \t]*pragma[ \t]+omp|_Pragma *\( *" *omp)[ \t]+(begin[ \t]+)?(declare[ \t]*)?target`)
	inertText   = lazy.Regexp(`(?i)^\s*((begin|end)\s*)?(declare|requires|threadprivate|allocate|assume|nothing|target[\s_]*(data|enter|exit|update))`)
	variantText = lazy.Regexp(`(?i)^\s*(begin\s*)?(declare\s*variant|metadirective|dispatch)`)
	targetText  = lazy.Regexp(`(?i)^\s*target`)
)

// MentionsOffload reports whether the text of a file has a directive of OpenMP offload.
func MentionsOffload(text []byte) bool { return targetLine().Match(text) }

// IsInert reports whether an OpenMP directive does nothing where all cores share one
// memory, and any function can be called on a CPE.
func IsInert(text string) bool {
	return inertText().MatchString(text) && !variantText().MatchString(text)
}

// StartsTarget reports whether an OpenMP directive starts a target construct.
func StartsTarget(text string) bool { return targetText().MatchString(text) && !IsInert(text) }

// NotePassedOver says that an OpenMP directive is read as a comment. A target
// construct is, if OpenACC directives stand on the same loops.
func NotePassedOver(text string, pos source.Pos, diags *diag.List) {
	if StartsTarget(text) {
		diags.Add(diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: pos, Reason: diag.BothDialects,
			Message: "this file has both OpenMP offload and OpenACC on the same code, so only its OpenACC is run and checked",
			Fix:     "choose between the two with #ifdef"})
	} else if !IsInert(text) {
		diags.Add(diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: pos, Reason: diag.OneThread,
			Message: "OpenMP outside target constructs runs on one thread, so its races are not looked for"})
	}
}

// ompName sets p.kind to the longest name that s starts with. Fortran may leave out the blanks in it.
func (p *parser) ompName(s span) (rest span) {
	separator := " "
	if p.Language == ir.Fortran {
		separator = ""
	}
	var words []string
	rest = s
	for word, after := s.word(); !word.empty(); word, after = after.word() {
		words = append(words, p.keyword(word))
		kind, isKnown := ompNames[p.Language][strings.Join(words, separator)]
		if isKnown {
			p.kind, rest = kind, after
		}
	}
	if IsAtomic(p.kind) || hasLeaf(p.kind, compare) {
		p.kind = atomicKind(strings.ToLower(s.text))
		return s.from(len(s.text))
	}
	return rest
}

// ompNames finds a directive by its name in each language.
var ompNames = func() map[ir.Language]map[string]ir.DirectiveKind {
	byName := map[ir.Language]map[string]ir.DirectiveKind{ir.C: {}, ir.Fortran: {}}
	all := slices.Clone(ompAtomics)
	for name := range ompDirectives {
		all = append(all, ir.DirectiveKind(ompPrefix+name))
	}
	for _, kind := range all {
		byName[ir.C][Spelled(kind, ir.C)] = kind
		byName[ir.Fortran][strings.ReplaceAll(Spelled(kind, ir.Fortran), " ", "")] = kind
	}
	return byName
}()

// atomicKind returns the form of an atomic directive, whose words come in any order.
// Its memory order does not matter, as every atomic operation is sequentially consistent.
func atomicKind(text string) ir.DirectiveKind {
	if strings.Contains(text, "compare") {
		return ir.DirectiveKind(ompPrefix + compare)
	}
	for _, kind := range []ir.DirectiveKind{AtomicCapture, AtomicRead, AtomicWrite} {
		if strings.Contains(text, strings.TrimPrefix(string(kind), "atomic ")) {
			return kind
		}
	}
	return Atomic
}

// classifyOpenMP is Classify for OpenMP. It also returns what follows the name.
func (p *parser) classifyOpenMP() (isEnd bool, rest span) {
	all := span{text: p.Text}.trim()
	isEnd = p.Language == ir.Fortran && strings.HasPrefix(p.keyword(all), "end")
	if isEnd {
		all = all.from(len("end"))
	}
	rest = p.ompName(all)
	switch {
	case variantText().MatchString(all.text) && !isEnd:
		p.diags.Errorf(diag.Unsupported, p.pos(all), "OpenMP's variants are not supported: declare variant, dispatch and metadirective")
	case p.kind == "" && p.InTarget:
		first, _ := all.word()
		p.diags.Errorf(diag.Unsupported, p.pos(all), "the OpenMP directive %q is not supported in a target construct", first.text)
	case hasLeaf(p.kind, ordered) && strings.Contains(rest.text, "("): // with depend, it stands alone
		p.kind = ir.DirectiveKind(ompPrefix + scan)
	case p.InTarget, IsTarget(p.kind), IsAtomic(p.kind):
	case !isEnd && !hasLeaf(p.kind, parallel, teams) &&
		hasLeaf(p.kind, distribute, forLoop, anyLoop, single, master, masked, sections, workshare, critical, barrier, ordered, compare):
		p.kind = Orphan
	default:
		p.kind = Ignored
		return false, rest
	}
	return isEnd, rest
}
