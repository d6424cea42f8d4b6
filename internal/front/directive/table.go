// Package directive parses OpenACC directives, Sunway's and the standard's, for
// both front ends. It parses OpenMP's too, and Offload puts those into the same terms.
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

	// Only Offload makes these two. The first CPE alone runs the body of Single.
	Barrier ir.DirectiveKind = "barrier"
	Single  ir.DirectiveKind = "single"
)

// The clauses that only Offload makes.
const (
	// OpenMP marks a compute construct, and has the directive as written. In it, all that no
	// clause makes private is shared, and NumGangs is the number of threads in all teams.
	OpenMP ir.ClauseKind = "openmp"
	Teams  ir.ClauseKind = "teams"
	// NoWait takes the barrier from the end of a loop.
	NoWait ir.ClauseKind = "nowait"
	// Unmapped has a scalar of the host, and the copy that the construct uses in its place.
	Unmapped ir.ClauseKind = "unmapped"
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
	argument form // of the parentheses after the name
}

var directives = map[ir.DirectiveKind]directiveSpec{
	Parallel: {Block, bare}, Kernels: {Block, bare}, Serial: {Block, bare},
	ParallelLoop: {NextLoop, bare}, KernelsLoop: {NextLoop, bare}, SerialLoop: {NextLoop, bare}, Loop: {NextLoop, bare},
	Data: {Block, bare}, HostData: {Block, bare},
	EnterData: {Nothing, bare}, ExitData: {Nothing, bare}, Update: {Nothing, bare}, Declare: {Nothing, bare},
	Atomic: {NextStatement, bare}, AtomicRead: {NextStatement, bare}, AtomicWrite: {NextStatement, bare}, AtomicUpdate: {NextStatement, bare},
	AtomicCapture: {Block, bare},
	Routine:       {Nothing, optionalText}, CacheHint: {Nothing, variables}, Wait: {Nothing, optionalIntegers},
	Init: {Nothing, bare}, Shutdown: {Nothing, bare}, Set: {Nothing, bare}, SchedYield: {Nothing, bare},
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
	reduced      // operator : variables
	cached       // variable [ : size ]
	swapped      // name ( dimension order : numbers )
	tileSizes    // [ index : ] size
	indexedNames // [ index : ] name
	shaped       // name ( bounds )
	hintList     // hints, separated by semicolons
)

// A kinds is a set of directives.
type kinds []ir.DirectiveKind

func (k kinds) and(more ...ir.DirectiveKind) kinds { return slices.Concat(k, more) }

var (
	compute   = kinds{Parallel, ParallelLoop, Kernels, KernelsLoop, Serial, SerialLoop}
	loopKinds = kinds{Loop, ParallelLoop, KernelsLoop, SerialLoop}
	private   = kinds{Parallel, ParallelLoop, Serial, SerialLoop}
	data      = compute.and(Data)
	queued    = data.and(EnterData, ExitData, Update)
	devices   = kinds{Init, Shutdown, Set}
)

// clauses gives the form of each clause, and the directives that take it.
var clauses = map[ir.ClauseKind]struct {
	form form
	on   kinds
}{
	Copy:         {variables, data.and(Declare)},
	CopyIn:       {variables, data.and(Declare, EnterData)},
	CopyOut:      {variables, data.and(Declare, ExitData)},
	Pack:         {variables, data},
	PackIn:       {variables, data},
	PackOut:      {variables, data},
	Swap:         {swapped, data},
	SwapIn:       {swapped, data},
	SwapOut:      {swapped, data},
	Cache:        {cached, data},
	Local:        {variables, data.and(Loop)},
	Private:      {variables, private.and(loopKinds...)},
	FirstPrivate: {variables, private},
	Reduction:    {reduced, private.and(loopKinds...)},
	Collapse:     {count, loopKinds},
	Tile:         {tileSizes, loopKinds},
	Gang:         {optionalIntegers, loopKinds.and(Routine)},
	Worker:       {optionalIntegers, loopKinds.and(Routine)},
	Vector:       {optionalIntegers, loopKinds.and(Routine)},
	Seq:          {bare, loopKinds.and(Routine)},
	Auto:         {bare, loopKinds},
	Independent:  {bare, loopKinds},
	If:           {condition, queued.and(devices...).and(HostData, Wait, Atomic, AtomicRead, AtomicWrite, AtomicUpdate, AtomicCapture)},
	Self:         {condition, compute.and(Update)},
	Async:        {optionalIntegers, queued.and(Wait)},
	NumGangs:     {integers, compute},
	Index:        {text, kinds{Data}},

	"annotate":        {hintList, data.and(Loop)},
	"create":          {variables, data.and(Declare, EnterData)},
	"present":         {variables, data.and(Declare)},
	"no_create":       {variables, data.and(Declare)},
	"deviceptr":       {variables, data.and(Declare)},
	"attach":          {variables, data.and(Declare, EnterData)},
	"detach":          {variables, kinds{ExitData}},
	"delete":          {variables, kinds{ExitData}},
	"finalize":        {bare, kinds{ExitData}},
	"use_device":      {variables, kinds{HostData}},
	"if_present":      {bare, kinds{HostData, Update}},
	"host":            {variables, kinds{Update}},
	"device":          {variables, kinds{Update}},
	"device_resident": {variables, kinds{Declare}},
	"link":            {variables, kinds{Declare}},
	"wait":            {optionalIntegers, queued},
	"num_workers":     {integers, compute},
	"vector_length":   {integers, compute},
	"default":         {text, data},
	"device_type":     {text, queued.and(devices...).and(Loop, Routine)},
	"device_num":      {integers, devices},
	"default_async":   {integers, kinds{Set}},
	"bind":            {text, kinds{Routine}},
	"nohost":          {bare, kinds{Routine}},
	"memstack":        {text, kinds{Routine}},
	"reuseldm":        {text, kinds{Routine}},
}

var hints = map[ir.ClauseKind]form{
	Entire: variables, Dimension: shaped, ReadOnly: variables, TileMask: indexedNames, CoCompute: optionalText, Slice: optionalText,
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

func takes(kind ir.DirectiveKind, clause ir.ClauseKind) bool {
	return slices.Contains(clauses[clause].on, kind)
}

// Governs returns the code that a directive applies to.
func Governs(kind ir.DirectiveKind) Extent {
	if name, isOpenMP := strings.CutPrefix(string(kind), ompPrefix); isOpenMP {
		return ompDirectives[name]
	}
	return directives[kind].governs
}

// Closes reports whether the Fortran line "end <end>" closes the directive open.
func Closes(end, open ir.DirectiveKind) bool {
	return end == open || !strings.HasPrefix(string(end), ompPrefix) && strings.HasPrefix(string(open), string(end)+" ")
}

// IsCompute reports whether a directive starts a region that runs on the CPEs.
func IsCompute(kind ir.DirectiveKind) bool { return slices.Contains(compute, kind) }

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

// MovesData reports whether a clause moves arrays between main memory and LDM.
func MovesData(kind ir.ClauseKind) bool {
	return slices.Contains([]ir.ClauseKind{Copy, CopyIn, CopyOut, Swap, SwapIn, SwapOut, Pack, PackIn, PackOut}, kind)
}

// MakesPrivate reports whether a clause gives each CPE its own copy of a variable.
func MakesPrivate(kind ir.ClauseKind) bool {
	return kind == Private || kind == Local || kind == FirstPrivate || kind == Reduction
}
