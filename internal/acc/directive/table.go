// Package directive parses OpenACC directives, Sunway's and the standard's, for
// both front ends.
//
// A front end joins continuation lines and removes the sentinel and comments.
// Classify then tells it what the line governs, before any name is known, and
// Parse resolves the clauses through a Scope. The front end fills in the Body.
//
//	directive = name [ "(" arguments ")" ] { [ "," ] clause }
//	clause    = name [ "(" argument { "," argument } ")" ]
//	variable  = name [ "(" range { "," range } ")" | { "[" range "]" } ]
//	range     = "*" | expression | [ expression ] ":" [ expression ]
//
// A range is first:last in Fortran and start:length in C. An item that names a
// constant, a COMMON block or a component has only its Text, and no Var.
package directive

import (
	"slices"
	"strings"

	"swsim/internal/ir"
)

// The directives.
const (
	Parallel      ir.DirectiveKind = "parallel"
	ParallelLoop  ir.DirectiveKind = "parallel loop"
	Kernels       ir.DirectiveKind = "kernels"
	KernelsLoop   ir.DirectiveKind = "kernels loop"
	Serial        ir.DirectiveKind = "serial"
	SerialLoop    ir.DirectiveKind = "serial loop"
	Loop          ir.DirectiveKind = "loop"
	Data          ir.DirectiveKind = "data"
	EnterData     ir.DirectiveKind = "enter data"
	ExitData      ir.DirectiveKind = "exit data"
	HostData      ir.DirectiveKind = "host_data"
	Update        ir.DirectiveKind = "update"
	Declare       ir.DirectiveKind = "declare"
	Routine       ir.DirectiveKind = "routine"
	Atomic        ir.DirectiveKind = "atomic"
	AtomicRead    ir.DirectiveKind = "atomic read"
	AtomicWrite   ir.DirectiveKind = "atomic write"
	AtomicUpdate  ir.DirectiveKind = "atomic update"
	AtomicCapture ir.DirectiveKind = "atomic capture"
	CacheHint     ir.DirectiveKind = "cache"
	Wait          ir.DirectiveKind = "wait"
	Init          ir.DirectiveKind = "init"
	Shutdown      ir.DirectiveKind = "shutdown"
	Set           ir.DirectiveKind = "set"
	SchedYield    ir.DirectiveKind = "schedyield"
)

// The clauses and hints that lowering acts on. Parse turns synonyms such as
// pcopy into these.
const (
	Copy         ir.ClauseKind = "copy"
	CopyIn       ir.ClauseKind = "copyin"
	CopyOut      ir.ClauseKind = "copyout"
	Pack         ir.ClauseKind = "pack"
	PackIn       ir.ClauseKind = "packin"
	PackOut      ir.ClauseKind = "packout"
	Swap         ir.ClauseKind = "swap"
	SwapIn       ir.ClauseKind = "swapin"
	SwapOut      ir.ClauseKind = "swapout"
	Local        ir.ClauseKind = "local"
	Private      ir.ClauseKind = "private"
	FirstPrivate ir.ClauseKind = "firstprivate"
	Reduction    ir.ClauseKind = "reduction"
	Cache        ir.ClauseKind = "cache"
	Collapse     ir.ClauseKind = "collapse"
	Tile         ir.ClauseKind = "tile"
	If           ir.ClauseKind = "if"
	Self         ir.ClauseKind = "self"
	Async        ir.ClauseKind = "async"
	NumGangs     ir.ClauseKind = "num_gangs"
	Gang         ir.ClauseKind = "gang"
	Worker       ir.ClauseKind = "worker"
	Vector       ir.ClauseKind = "vector"
	Seq          ir.ClauseKind = "seq"
	Auto         ir.ClauseKind = "auto"
	Independent  ir.ClauseKind = "independent"
	Index        ir.ClauseKind = "index"
	Entire       ir.ClauseKind = "entire"
	Dimension    ir.ClauseKind = "dimension"
	ReadOnly     ir.ClauseKind = "readonly"
	TileMask     ir.ClauseKind = "tilemask"
	CoCompute    ir.ClauseKind = "co_compute"
	Slice        ir.ClauseKind = "slice"
)

// An Extent is the code that a directive governs.
type Extent uint8

const (
	// Nothing: the directive stands alone, and has no Body.
	Nothing Extent = iota
	// NextLoop: the counted loop that follows. A Fortran end line is optional.
	NextLoop
	// NextStatement: one statement. A Fortran end line is optional.
	NextStatement
	// Block: in Fortran all up to the end line, in C the next statement.
	Block
)

type directiveSpec struct {
	governs  Extent
	argument form   // of the parentheses after the name
	clauses  string // the names that it takes
}

const (
	copyClauses    = "copy copyin copyout create present no_create deviceptr attach "
	sunwayClauses  = "pack packin packout swap swapin swapout local cache annotate "
	queueClauses   = "if async wait device_type "
	computeClauses = copyClauses + sunwayClauses + queueClauses + "self default num_gangs num_workers vector_length "
	privateClauses = "private firstprivate reduction "
	loopClauses    = "collapse tile gang worker vector seq auto independent private local reduction annotate device_type "
)

var directives = map[ir.DirectiveKind]directiveSpec{
	Parallel:      {Block, bare, computeClauses + privateClauses},
	ParallelLoop:  {NextLoop, bare, computeClauses + privateClauses + loopClauses},
	Kernels:       {Block, bare, computeClauses},
	KernelsLoop:   {NextLoop, bare, computeClauses + loopClauses},
	Serial:        {Block, bare, computeClauses + privateClauses},
	SerialLoop:    {NextLoop, bare, computeClauses + privateClauses + loopClauses},
	Loop:          {NextLoop, bare, loopClauses},
	Data:          {Block, bare, copyClauses + sunwayClauses + queueClauses + "default index"},
	EnterData:     {Nothing, bare, queueClauses + "copyin create attach"},
	ExitData:      {Nothing, bare, queueClauses + "copyout delete detach finalize"},
	HostData:      {Block, bare, "use_device if if_present"},
	Update:        {Nothing, bare, queueClauses + "host self device if_present"},
	Declare:       {Nothing, bare, copyClauses + "device_resident link"},
	Routine:       {Nothing, optionalText, "gang worker vector seq bind nohost device_type memstack reuseldm"},
	Atomic:        {NextStatement, bare, "if"},
	AtomicRead:    {NextStatement, bare, "if"},
	AtomicWrite:   {NextStatement, bare, "if"},
	AtomicUpdate:  {NextStatement, bare, "if"},
	AtomicCapture: {Block, bare, "if"},
	CacheHint:     {Nothing, variables, ""},
	Wait:          {Nothing, optionalIntegers, "async if"},
	Init:          {Nothing, bare, "device_type device_num if"},
	Shutdown:      {Nothing, bare, "device_type device_num if"},
	Set:           {Nothing, bare, "device_type device_num default_async if"},
	SchedYield:    {Nothing, bare, ""},
}

// A form is the syntax of a clause's arguments.
type form uint8

const (
	bare form = iota
	text      // words that mean nothing on a Sunway
	optionalText
	integers // expressions, each perhaps after a keyword and a colon
	optionalIntegers
	count // a positive constant
	condition
	variables
	reduced   // operator : variables
	cached    // variable [ : size ]
	swapped   // name ( dimension order : numbers )
	tileSizes // [ index : ] size
	masked    // [ index : ] name
	shaped    // name ( bounds )
	hintList  // hints, separated by semicolons
)

var clauses = map[ir.ClauseKind]form{
	Copy: variables, CopyIn: variables, CopyOut: variables, Pack: variables, PackIn: variables, PackOut: variables,
	Swap: swapped, SwapIn: swapped, SwapOut: swapped, Local: variables, Private: variables, FirstPrivate: variables,
	Reduction: reduced, Cache: cached, Collapse: count, Tile: tileSizes, If: condition, Self: condition,
	Async: optionalIntegers, NumGangs: integers, Gang: optionalIntegers, Worker: optionalIntegers, Vector: optionalIntegers,
	Seq: bare, Auto: bare, Independent: bare, Index: text, "annotate": hintList,
	"create": variables, "present": variables, "no_create": variables, "deviceptr": variables, "attach": variables,
	"detach": variables, "delete": variables, "use_device": variables, "host": variables, "device": variables,
	"device_resident": variables, "link": variables, "wait": optionalIntegers, "num_workers": integers,
	"vector_length": integers, "device_num": integers, "default_async": integers, "default": text, "device_type": text,
	"bind": text, "memstack": text, "reuseldm": text, "finalize": bare, "if_present": bare, "nohost": bare,
}

var hints = map[ir.ClauseKind]form{
	Entire: variables, Dimension: shaped, ReadOnly: variables, TileMask: masked, CoCompute: optionalText, Slice: optionalText,
}

var synonyms = map[string]ir.ClauseKind{
	"pcopy": Copy, "present_or_copy": Copy, "pcopyin": CopyIn, "present_or_copyin": CopyIn,
	"pcopyout": CopyOut, "present_or_copyout": CopyOut, "pcreate": "create", "present_or_create": "create",
	"dtype": "device_type",
}

// operators maps each language's reduction operators to Clause.Operator, which
// is C's spelling where C has one.
var operators = map[ir.Language]map[string]string{
	ir.C: {"+": "+", "-": "+", "*": "*", "max": "max", "min": "min", "&": "&", "|": "|", "^": "^", "&&": "&&", "||": "||"},
	ir.Fortran: {"+": "+", "-": "+", "*": "*", "max": "max", "min": "min", "iand": "&", "ior": "|", "ieor": "^",
		".and.": "&&", ".or.": "||", ".eqv.": ".eqv.", ".neqv.": ".neqv."},
}

// Spelling returns how a language writes the operator of a reduction.
func Spelling(operator string, language ir.Language) string {
	for _, spelling := range names(operators[language]) {
		if operators[language][spelling] == operator {
			return spelling
		}
	}
	return operator
}

func (s directiveSpec) takes(clause ir.ClauseKind) bool {
	return slices.Contains(strings.Fields(s.clauses), string(clause))
}

// Governs returns the code that a directive applies to.
func Governs(kind ir.DirectiveKind) Extent { return directives[kind].governs }

// Closes reports whether the Fortran line "end <end>" closes the directive open.
func Closes(end, open ir.DirectiveKind) bool {
	return end == open || strings.HasPrefix(string(open), string(end)+" ")
}

// IsCompute reports whether a directive starts a region that runs on the CPEs.
func IsCompute(kind ir.DirectiveKind) bool { return directives[kind].takes(NumGangs) }

// IsAtomic reports whether kind is one of the forms of atomic.
func IsAtomic(kind ir.DirectiveKind) bool { return Closes(Atomic, kind) }

// LoopName returns the index that an item of tile or tilemask names, or "". It
// is matched by name because C may declare the index after the directive.
func LoopName(item ir.Item) string {
	name, _, found := strings.Cut(item.Text, ":")
	if name = strings.TrimSpace(name); found && isName(name) {
		return name
	}
	return ""
}
